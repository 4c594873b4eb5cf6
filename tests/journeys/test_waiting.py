"""Parishes wait for their diocese's daily limit, while the rest of life goes on."""

from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from betfrika import clock
from organizations import objections, records
from organizations.models import FieldSource, Organization
from tests.helpers import exported
from tests.pages import html, small_site

pytestmark = pytest.mark.django_db(transaction=True)
DIOCESE = "bistum.example"


def test_those_who_wait_object_move_and_are_restored_and_each_is_read_once(web, load, tmp_path):
    web.serve(DIOCESE, {"*": lambda hit: html(f"<h1>{hit.path}</h1><p>Pfarrbüro</p>")})
    web.serve("anna.example", small_site("anna.example"))
    load("\n".join(["name,country,website", *(f"Pfarrei {n},DE,{DIOCESE}/pf{n:03}" for n in range(45))]))
    call_command("crawl")
    objector, mover, *others = Organization.objects.filter(website_reason="daily_limit").order_by("pk")
    assert others

    objections.record("form", website=objector.website)
    records.set_website(mover, "https://anna.example/", FieldSource.PERSON)
    call_command("backup", tmp_path / "backup.gz")
    call_command("restore", tmp_path / "backup.gz", replace=True)
    asked = len(web.hits(DIOCESE))
    with time_machine.travel(timezone.now() - timedelta(minutes=10)):
        clock.recover()
    call_command("crawl")
    assert len(web.hits(DIOCESE)) == asked
    assert web.paths("anna.example") == ["/robots.txt", "/", "/impressum"]

    for day in (1, 2, 3):
        with time_machine.travel(timezone.now() + timedelta(days=day, minutes=day)):
            call_command("crawl")
    assert [record["website_status"] for record in exported()] == ["read"] * 44
    homes = [hit.url for hit in web.hits(DIOCESE) if len(hit.path) == len("/pf000")]
    assert len(homes) == len(set(homes)) == 43
    assert objector.website not in homes
