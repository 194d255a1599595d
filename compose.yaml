# Two nodes on one PostgreSQL, at ports 7700 and 7701. Either takes any request.
#
#   export EVENMATCH_API_KEY=$(openssl rand -hex 32) POSTGRES_PASSWORD=$(openssl rand -hex 16)
#   docker compose up --build --wait

name: evenmatch

x-node: &node
  build: .
  environment:
    EVENMATCH_API_KEY: ${EVENMATCH_API_KEY:?set it to a long random secret}
    EVENMATCH_DATABASE: postgres://evenmatch:${POSTGRES_PASSWORD:?set it to letters and digits}@postgres/evenmatch
    EVENMATCH_CONFIG: /etc/evenmatch.toml
  configs:
    - source: evenmatch
      target: /etc/evenmatch.toml
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  # A node takes up to 10 s to finish its requests and hand its queues over.
  stop_grace_period: 15s

services:
  node-1:
    <<: *node
    ports: ["127.0.0.1:7700:7700"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:7701:7700"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: evenmatch
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it to letters and digits}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the server that sets up a new volume listens only on a socket.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "evenmatch"]
      interval: 2s
      retries: 30
    restart: unless-stopped

configs:
  # To use a config of your own, replace `content` with `file: ./evenmatch.toml`.
  evenmatch:
    content: |
      [queues.duel]
      teams = 2
      team_size = 1

volumes:
  postgres:
