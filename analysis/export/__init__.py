"""The network as files for other tools."""
