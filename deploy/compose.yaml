# Betfrika on one machine. Copy env.example to .env and fill it in; docs/deployment.md has the steps.
name: betfrika

x-service: &service
  restart: unless-stopped
  logging:
    driver: local  # rotates by itself

x-betfrika: &betfrika
  <<: *service
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  env_file: .env
  environment:
    DATABASE_URL: postgres://betfrika:${POSTGRES_PASSWORD:?fill in .env}@postgres/betfrika
    CELERY_BROKER_URL: redis://redis:6379/0
    PUBLIC_URL: https://${DOMAIN:?fill in .env}
    BEHIND_TLS_PROXY: "true"
    SECRET_KEY: ${SECRET_KEY:?fill in .env}
    HASH_KEY: ${HASH_KEY:?fill in .env}
  volumes:
    - data:/data
    - backups:/backups
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    migrate:
      condition: service_completed_successfully
    redis:
      condition: service_started

services:
  # The only service with an open port. The web server believes whoever reaches it about a visitor's address.
  proxy:
    <<: *service
    image: caddy:2
    ports: ["0.0.0.0:80:80", "0.0.0.0:443:443"]
    networks:
      default:
        aliases: ["${DOMAIN:?fill in .env}"]  # so that Betfrika can reach its own address
    environment:
      DOMAIN: ${DOMAIN:?fill in .env}
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *betfrika
    command: up --only web --host 0.0.0.0

  worker:
    <<: *betfrika
    command: up --only worker
    ulimits:
      nofile: 8192

  beat:
    <<: *betfrika
    command: up --only beat

  migrate:
    <<: *betfrika
    command: migrate
    restart: "no"
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    <<: *service
    image: postgres:17
    # By default a failed statement is logged with its values.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    shm_size: 256mb
    environment:
      POSTGRES_USER: betfrika
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?fill in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username betfrika
      interval: 5s
      retries: 12

  # Messages only wake a worker, so Redis keeps nothing on disk.
  redis:
    <<: *service
    image: redis:7
    command: ["redis-server", "--save", ""]

volumes:
  backups:
  certificates:
  data:
  database:
