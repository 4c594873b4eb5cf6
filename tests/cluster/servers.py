"""Throw-away PostgreSQL and Redis servers on loopback.

`python -m tests.cluster.servers COMMAND...` runs a command with TEST_DATABASE_URL pointing at such a PostgreSQL.
"""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import psycopg
import redis

POSTGRES_USER = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return result


def postgres_program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob(f"*/bin/{name}"))
    return str(debian[-1]) if debian else name


class Postgres:
    def __enter__(self):
        self.folder, self.port = tempfile.mkdtemp(prefix="betfrika-postgres-"), free_port()
        if POSTGRES_USER:
            shutil.chown(self.folder, POSTGRES_USER)
        self._run("initdb", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C.UTF-8", "--no-sync")
        self.control("start")
        return self

    def __exit__(self, *_):
        self.control("stop")
        shutil.rmtree(self.folder)

    def control(self, verb):
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -F"
        self._run("pg_ctl", verb, "--wait", "--mode=fast", "--log", f"{self.folder}/log", "-o", options)

    def new_database(self):
        name, server = f"betfrika_{uuid.uuid4().hex[:8]}", f"postgres://postgres@127.0.0.1:{self.port}"
        with psycopg.connect(server, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"

    def _run(self, program, *arguments):
        command = [postgres_program(program), "-D", self.folder, *arguments]
        subprocess.run(command, user=POSTGRES_USER, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)


class Redis:
    def __enter__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"
        self.client = redis.Redis.from_url(self.url)
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        wait_for(self._answers)

    def stop(self):
        self.process.kill()
        self.process.wait()

    def _answers(self):
        try:
            return self.client.ping()
        except redis.ConnectionError:
            return False


if __name__ == "__main__":
    with Postgres() as postgres:
        status = subprocess.call(sys.argv[1:], env=os.environ | {"TEST_DATABASE_URL": postgres.new_database()})
    sys.exit(status)
