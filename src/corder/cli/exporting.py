"""The network in other tools."""
