"""How long the purge, the officer's search and an erasure take on SQLite, and whether the file keeps any trace."""

import argparse
import os
import random
import re
import subprocess
import tempfile
from datetime import timedelta

import django
from django.core.management import call_command

from benchmarks.lists import SYLLABLES, timed

PAGES = 4  # of each organization, each with 4 kB of text; a quarter of the organizations have 40 kB of HTML for each
EXPIRING = 10  # one personal mailbox in so many


def mailbox(number: int) -> str:
    return f"person{number}x@post.example"


def fill(count: int) -> None:
    from django.db import transaction
    from django.utils import timezone

    from crawling.models import Page
    from organizations.contacts import new_contact
    from organizations.models import Organization
    from organizations.values.types import Value, Verdict

    chance = random.Random(1)
    vocabulary = ["".join(chance.choices([*SYLLABLES, "ü", "é"], k=3)) for _ in range(3000)]
    with transaction.atomic():
        for number in chance.sample(range(count), count):
            organization = Organization.objects.create(name=f"Verein {number}", website=f"https://s{number}.example/")
            contact = new_contact(organization, Value("email", mailbox(number), mailbox(number)), Verdict(True))
            contact.first_seen = timezone.now() - timedelta(days=0 if number % EXPIRING else 80)
            contact.marked_personal_at = contact.first_seen if contact.is_personal else None
            contact.save()
            contact.sightings.create(source="page", snippet=f"Kasse: {contact.text}", spelling=contact.text)
            for page in range(PAGES):
                text = " ".join([*chance.choices(vocabulary, k=550), "" if page else contact.text])
                html = "" if number % 4 else f'<div class="a"><a href="/a?b=1&amp;c">{text}</a></div>' * 10
                Page(organization=organization, url=f"{organization.website}{page}", text=text, html=html).save()


def measure(count: int) -> None:
    from django.conf import settings

    from crawling.models import Page
    from crawling.visits.storing import redact_pages
    from organizations.values import spellings
    from organizations.values.types import Value
    from privacy.erasure import erasing, retention, search

    def blank_a_hundred_visits(when: str) -> None:
        pages = list(Page.objects.exclude(packed_html=None)[: 100 * PAGES])
        with timed(f"100 visits, {when}"):
            for first in range(0, len(pages), PAGES):
                redact_pages(pages[first : first + PAGES], "DE")

    with timed("purge, nothing due"):
        retention.purge()
    with timed("search everything"):
        list(search.everywhere(spellings.Finder([spellings.for_words("Erika Beispiel")])))
    blank_a_hundred_visits("nothing erased")
    with timed("erase one mailbox"):
        erasing.erase_value(Value("email", mailbox(1), mailbox(1)))
    blank_a_hundred_visits("a value erased")
    erasing.erase_name("Erika Beispiel")
    blank_a_hundred_visits("a name erased")
    settings.RETENTION_DAYS = 80
    with timed(f"purge {count // EXPIRING} personal values"):
        retention.purge()
    held = subprocess.run(["grep", "-aroh", "person[0-9]*x@", settings.DATA_DIR], capture_output=True, check=False)
    numbers = {int(number) for number in re.findall(rb"\d+", held.stdout)}
    print("erased values left in the files:", len({one for one in numbers if one == 1 or not one % EXPIRING}))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--organizations", type=int, default=10_000)
    count = parser.parse_args().organizations
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(BETFRIKA_DATA_DIR=folder, DATABASE_URL="", DJANGO_SETTINGS_MODULE="betfrika.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        fill(count)
        measure(count)


if __name__ == "__main__":
    main()
