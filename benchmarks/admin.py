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
    "home page's charts": f"{LIST}coverage/",
    "list": LIST,
    "list, page 100": f"{LIST}?p=100",
    "filter: kind, country": f"{LIST}?kind=church&country=BE",
    "filter: stage": f"{LIST}?stage=new",
    "filter: language": f"{LIST}?language=fr",
    "filter: has an e-mail address": f"{LIST}?reach=email",
    "filter: we may e-mail": f"{LIST}?may=mail",
    "filter: we may e-mail now": f"{LIST}?may=now",
    "filter: has not answered": f"{LIST}?answer=no",
    "filter: not approached yet": f"{LIST}?answer=unasked",
    "filter: interest": f"{LIST}?interest=books",
    "filter: follow-up, sorted by it": f"{LIST}?follow_up=week&owner=me&o=6",
    "filter: priority": f"{LIST}?priority=high&priority=medium",
    "filter: African diaspora": f"{LIST}?origins=africa&denomination=Baptist&denomination=Pentecostal",
    "filter: postcode area": f"{LIST}?postcode=36,40",
    "suggested order": f"{LIST}?order=suggested",
    "search: rare name": f"{LIST}?q=lumiere+4711",
    "search: town": f"{LIST}?q=münchen",
    "search: common word": f"{LIST}?q=books",
    "search: no match": f"{LIST}?q=zanzibar",
    "search: e-mail": f"{LIST}?q=info@site4711.example",
    "search: note": f"{LIST}?q=caretaker",
    "search: partner contact": f"{LIST}?q=mbarga",
    "search: phone": f"{LIST}?q=0661+404711",
    "record": f"{LIST}123/change/",
    "review queue": "/admin/organizations/contact/",
}


def measure(client: Client, url: str) -> tuple[float, float]:
    """The median of the elapsed and of the CPU milliseconds."""
    from django.db import connection

    elapsed, cpu = [], []
    for _ in range(ROUNDS):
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
    from organizations.models.reach import ReachCount
    from organizations.models.saved_view import SavedView
    from organizations.outreach import reach

    call_command("migrate", verbosity=0)
    client = Client(headers={"host": "localhost"})
    client.force_login(fill(count), "django.contrib.auth.backends.ModelBackend")
    print(f"{count:,} organizations; median of {ROUNDS}; target {TARGET_MS} ms\n{'':38}elapsed      CPU")
    for name in ("job: whom we may reach, first time", "job: the same, every 15 minutes"):
        ReachCount.objects.all().delete()
        started, cpu_started = time.perf_counter(), time.process_time()
        reach.refresh()
        elapsed, cpu = 1000 * (time.perf_counter() - started), 1000 * (time.process_time() - cpu_started)
        print(f"{name:36}{elapsed:6.0f} ms{cpu:6.0f} ms", flush=True)
    view = LIST + SavedView.objects.earliest("pk").link
    for name, url in {**PAGES, "saved view": view, "saved view, suggested order": f"{view}&order=suggested"}.items():
        elapsed, cpu = measure(client, url)
        print(f"{name:36}{elapsed:6.0f} ms{cpu:6.0f} ms{'  over' if elapsed > TARGET_MS else ''}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--organizations", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="a folder in which the data stay for the next run")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(prefix="betfrika-bench-") as scratch:
        main(options.organizations, options.keep or Path(scratch))
