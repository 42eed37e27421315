# Taskproof with PostgreSQL. docs/containers.md says how to start it.
name: taskproof

services:
  server:
    image: ${TASKPROOF_IMAGE:-taskproof}
    command:
      - serve
      - --host=0.0.0.0
      - --public-url=${TASKPROOF_PUBLIC_URL:-http://localhost:8765}
    environment:
      DATABASE_URL: postgres://taskproof@database/taskproof
      # Apart from the URL, where some characters would need escaping.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
      # On a volume, so that agents stay signed in.
      HOME: /work/home
    # Agents' keys, and whatever else the server should have.
    env_file:
      - path: server.env
        required: false
    ports:
      - ${TASKPROOF_LISTEN:-127.0.0.1:8765}:8765
    volumes:
      - data:/data
      - work:/work
    networks: [default, database]
    depends_on:
      database:
        condition: service_healthy
    cap_drop: [ALL]
    security_opt: [no-new-privileges]
    # The server takes up to 20 seconds to close.
    stop_grace_period: 30s
    restart: unless-stopped

  database:
    image: ${POSTGRES_IMAGE:-postgres:17}
    environment:
      POSTGRES_USER: taskproof
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - database:/var/lib/postgresql/data
    networks: [database]
    healthcheck:
      # Over TCP, since the image first runs a server on a socket alone, to set the database up.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=taskproof]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

networks:
  database:
    internal: true

volumes:
  data:
  work:
  database:
