"""Questions about the people and things around an entity."""
