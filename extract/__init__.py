"""From documents to entities, their mentions and the strength of their ties."""
