"""The project's Neo4j server: a real one that corder runs, or the user's own."""

from corder.graph.server.control import Server, ServerStatus

__all__ = ["Server", "ServerStatus"]
