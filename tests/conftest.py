from hypothesis import HealthCheck, settings

from tests.neo4j import database, shared_connection, shared_server  # noqa: F401

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
