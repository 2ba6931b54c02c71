"""Records: what their fields hold, whose profiles they are, and the facts that they state."""
