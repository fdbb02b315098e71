# UNBUILT: this file has not been run with Docker. Check it before you rely on it.
# POSTGRES_PASSWORD=… docker compose up --build
x-surefoot: &surefoot
  build: .
  environment:
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
  depends_on:
    postgres:
      condition: service_healthy
  restart: unless-stopped
  stop_grace_period: 30s

services:
  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: surefoot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes: ["data:/var/lib/postgresql/data"]
    healthcheck:
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "surefoot"]
      interval: 2s
      retries: 30
    restart: unless-stopped

  server:
    <<: *surefoot
    command: ["serve", "--host", "0.0.0.0", "--port", "4747", "--db", "postgres://surefoot@postgres/surefoot"]
    ports: ["127.0.0.1:4747:4747"]

  worker:
    <<: *surefoot
    command: ["worker", "--db", "postgres://surefoot@postgres/surefoot"]
    deploy:
      replicas: 2

volumes:
  data:
