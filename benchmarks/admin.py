"""How fast the admin's main pages answer with many organizations on SQLite."""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

import django
from django.core.management import call_command
from django.test import Client

TARGET_MS = 300
ROUNDS = 7
LIST = "/admin/organizations/organization/"
PAGES = {
    "home page": "/admin/",
    "list": LIST,
    "list, page 100": f"{LIST}?p=100",
    "filter: kind, country": f"{LIST}?kind=church&country=BE",
    "filter: stage": f"{LIST}?stage=new",
    "filter: language": f"{LIST}?language=fr",
    "filter: has an e-mail address": f"{LIST}?reach=email",
    "filter: we may e-mail, kept": f"{LIST}?may=mail",
    "search: rare name": f"{LIST}?q=lumiere+4711",
    "search: town": f"{LIST}?q=münchen",
    "search: common word": f"{LIST}?q=books",
    "search: no match": f"{LIST}?q=zanzibar",
    "search: e-mail": f"{LIST}?q=info@site4711.example",
    "search: phone": f"{LIST}?q=0661+404711",
    "record": f"{LIST}123/change/",
    "review queue": "/admin/organizations/contact/",
}
CHARTS = f"{LIST}coverage/"


def measure(client: Client, url: str, rounds: int = ROUNDS) -> tuple[float, float]:
    """The median of the elapsed and of the CPU milliseconds."""
    from django.db import connection

    elapsed, cpu = [], []
    for _ in range(rounds):
        connection.close()  # as between two requests, so that SQLite's own cache starts empty
        started, cpu_started = time.perf_counter(), time.process_time()
        status = client.get(url).status_code
        elapsed.append(1000 * (time.perf_counter() - started))
        cpu.append(1000 * (time.process_time() - cpu_started))
        if status != 200:
            raise SystemExit(f"{url} answered {status}")
    return statistics.median(elapsed), statistics.median(cpu)


def main(count: int, folder: Path) -> None:
    os.environ.update(BETFRIKA_DATA_DIR=str(folder), DATABASE_URL="", DJANGO_SETTINGS_MODULE="betfrika.settings")
    django.setup()
    from benchmarks.admin_data import fill

    call_command("migrate", verbosity=0)
    client = Client(headers={"host": "localhost"})
    client.force_login(fill(count), "django.contrib.auth.backends.ModelBackend")
    print(f"{count:,} organizations; median of {ROUNDS}; target {TARGET_MS} ms\n{'':38}elapsed    CPU")
    rows = [("home page's charts, counted (once)", CHARTS, 1), ("home page's charts, kept", CHARTS, ROUNDS)]
    rows += [(name, url, ROUNDS) for name, url in PAGES.items()]
    for name, url, rounds in rows:
        elapsed, cpu = measure(client, url, rounds)
        print(f"{name:36}{elapsed:6.0f} ms{cpu:5.0f} ms{'  over' if elapsed > TARGET_MS else ''}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--organizations", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the data stay for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="betfrika-bench-") as scratch:
        main(options.organizations, options.keep or Path(scratch))
