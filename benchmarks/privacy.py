"""How long the officer's search, an erasure and the purge take on SQLite, and how long other writers wait meanwhile."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

import django
from django.core.management import call_command

from benchmarks.pages import PAGE_KILOBYTES, builder_page

PAGES = 4  # of each site
EXPIRING = 10  # one personal mailbox in so many
# Another process, which writes ten times a second until its input ends, and then prints its longest wait.
WRITER = """
import select, sqlite3, sys, time
database, longest = sqlite3.connect(sys.argv[1], timeout=600, isolation_level=None), 0
database.execute("PRAGMA synchronous=NORMAL")
while not select.select([sys.stdin], [], [], 0.1)[0]:
    began = time.monotonic()
    database.execute("REPLACE INTO betfrika_job (name, finished_at) VALUES ('benchmark', datetime())")
    longest = max(longest, time.monotonic() - began)
print(f"{longest:.2f}")
"""


def mailbox(number: int) -> str:
    return f"person{number}x@post.example"


def fill(count: int) -> None:
    """Each page is stored as a visit stores it. To save time, the sites share 24 designs."""
    from django.db import transaction
    from django.utils import timezone

    from crawling.extract.document import parse
    from crawling.models import Page
    from organizations.contacts import new_contact
    from organizations.models import Organization
    from organizations.values.types import Value, Verdict

    chance = random.Random(1)
    pages = (f"{builder_page(chance, size)}<p>Kasse: MAILBOX</p>" for size in PAGE_KILOBYTES * 4)
    designs = [parse(page, "https://a.example/") for page in pages]
    with transaction.atomic():
        for number in chance.sample(range(count), count):
            organization = Organization.objects.create(name=f"Verein {number}", website=f"https://s{number}.example/")
            contact = new_contact(organization, Value("email", mailbox(number), mailbox(number)), Verdict(True))
            contact.marked_personal_at = timezone.now() - timedelta(days=0 if number % EXPIRING else 80)
            contact.save()
            contact.sightings.create(source="page", snippet=f"Kasse: {contact.text}", spelling=contact.text)
            for page, design in enumerate(chance.sample(designs, PAGES)):
                text, html = (one.replace("MAILBOX", contact.text) for one in (design.text, design.markup))
                Page(organization=organization, url=f"{organization.website}{page}", text=text, html=html).save()


@contextmanager
def timed(step: str) -> Iterator[None]:
    from django.db import connection

    command = [sys.executable, "-c", WRITER, connection.settings_dict["NAME"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as writer:
        began = time.monotonic()
        yield
        took = time.monotonic() - began
        print(f"{step}: {took:.1f} s; another writer waited up to {writer.communicate()[0].strip() or 0} s")


def measure(count: int) -> None:
    import time_machine
    from django.conf import settings
    from django.utils import timezone

    from crawling.models import Page
    from crawling.visits.erased import redact_pages
    from organizations.models import Organization
    from organizations.values.types import Value
    from privacy.erasure import retention, searches
    from privacy.rights import cases

    database = settings.DATA_DIR / "betfrika.sqlite3"
    print(f"{count} sites, {database.stat().st_size / 1e6:.0f} MB")
    with timed("purge, nothing due"):
        retention.purge()
    wanted: dict[str, Value | str] = {
        "a name": "Erika Beispiel",
        "a mailbox": Value("email", mailbox(1), mailbox(1)),
        "a number": Value("phone", "+491705550123", "+491705550123"),
    }
    for label, what in wanted.items():
        with timed(f"search for {label}"):
            search = searches.begin(what, None)
            cases.erase_due()
        with timed(f"erase {label}"):
            searches.erase(search, None)
            cases.erase_due()
    with timed("erase an organization"):
        searches.erase_organization(Organization.objects.get(name="Verein 2"), None)
        cases.erase_due()
    pages = list(Page.objects.exclude(packed_html=None)[: 100 * PAGES])
    with timed("keep these out of 100 visits"):
        for first in range(0, len(pages), PAGES):
            redact_pages(pages[first : first + PAGES], None)

    settings.RETENTION_DAYS = 80
    command = [sys.executable, "-m", "betfrika", "backup", "--with-html", settings.DATA_DIR.parent / "backup.gz"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL):
        time.sleep(3)
        with timed(f"purge {count // EXPIRING} personal values during a backup"):
            retention.purge()
    with time_machine.travel(timezone.now() + timedelta(days=1, minutes=1)), timed("rebuild the file, a day later"):
        cases.erase_due()
    held = subprocess.run(["grep", "-aroh", "person[0-9]*x@", settings.DATA_DIR], capture_output=True, check=False)
    numbers = {int(number) for number in re.findall(rb"\d+", held.stdout)}
    print("erased values left in the files:", len({one for one in numbers if one in (1, 2) or not one % EXPIRING}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sites", type=int, default=2000)
    count = parser.parse_args().sites
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(
            BETFRIKA_DATA_DIR=f"{folder}/data", DATABASE_URL="", DJANGO_SETTINGS_MODULE="betfrika.settings"
        )
        django.setup()
        call_command("migrate", verbosity=0)
        fill(count)
        measure(count)


if __name__ == "__main__":
    main()
