FROM python:3.13-slim AS build
WORKDIR /source
COPY . .
RUN python -m venv /opt/betfrika && /opt/betfrika/bin/pip install --no-cache-dir . -c requirements.txt

FROM python:3.13-slim
COPY --from=build /opt/betfrika /opt/betfrika
RUN useradd --system --uid 999 betfrika && install -d -o betfrika -m 700 /data /backups
ENV PATH=/opt/betfrika/bin:$PATH BETFRIKA_DATA_DIR=/data PYTHONUNBUFFERED=1
USER betfrika
WORKDIR /data
EXPOSE 8000
ENTRYPOINT ["betfrika"]
CMD ["up", "--host", "0.0.0.0"]
