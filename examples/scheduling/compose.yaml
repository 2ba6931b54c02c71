# Neo4j's image wants a password of 8 or more characters, with no "/". Keep it for later runs:
# (umask 077; echo "NEO4J_PASSWORD=$(openssl rand -hex 16)" > .env)
# docker compose run --rm corder build https://lab.example/ --own-server
# docker compose up -d
services:
  neo4j:
    image: neo4j:5.26
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD to 8 or more characters, with no slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
    ports: ["127.0.0.1:7474:7474", "127.0.0.1:7687:7687"]
    volumes: ["graph:/data"]
    healthcheck:
      test: ["CMD", "wget", "-q", "--spider", "http://localhost:7474"]
      interval: 5s
      retries: 30
    restart: unless-stopped
  corder:
    build: {context: ../.., dockerfile: examples/scheduling/Dockerfile}
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD}
    volumes: ["project:/project", "downloads:/root/.cache"]
    depends_on: {neo4j: {condition: service_healthy}}
    init: true
    restart: unless-stopped
volumes: {graph: {}, project: {}, downloads: {}}
