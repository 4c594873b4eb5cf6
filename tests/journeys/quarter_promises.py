"""What must hold of a quarter's work. The checks that open many pages run once, at the end of a journey."""

import io
import re
import zipfile
from collections import Counter
from datetime import date, timedelta
from decimal import Decimal
from unittest import mock
from urllib.parse import parse_qs, urlsplit

import lxml.html
from django.http import QueryDict
from django.utils import timezone

from organizations.models import Event, Organization
from organizations.models.outreach import PartnerContact
from organizations.models.reach import ReachCount
from organizations.outreach import reach
from tests.journeys import world
from tests.privacy.leftovers import tables_holding

LIST = "/admin/organizations/organization/"


def number_in(element):
    return Decimal(re.sub(r"[^\d.]", "", element.text_content()))


class QuarterPromises:
    def listed(self, query="", **more):
        page = self.client.get(LIST, dict(QueryDict(query).lists()) | more)
        return {one.pk for one in page.context["cl"].result_list}

    # After each step

    def each_entry_is_as_staff_left_it(self):
        typed = Event.objects.filter(text__startswith="Entry ")
        stored = [(one.text, one.organization_id, one.kind, timezone.localdate(one.at)) for one in typed]
        given = [(text, one.organization, one.kind, one.day) for text, one in self.given.entries.items()]
        assert sorted(stored) == sorted(given), "an entry was lost, or came back"

    def no_contact_person_is_in(self, export):
        surnames = [name.split()[-1].lower() for name, _mailbox in world.CONTACT_PERSONS]
        assert not [name for name in [*surnames, "winkler"] if name in export.lower()], "a contact person was exported"

    def no_erased_person_is_back(self):
        for (name, _mailbox), erased in self.erased_people.items():
            assert not PartnerContact.objects.filter(name=name).exists(), "an erased contact person came back"
            assert not tables_holding(erased), "an erased contact person came back"

    # With each mailing

    def no_partner_or_refuser_is_among(self, reached):
        assert not [pk for pk in reached if self.given.marked.get(pk)], "a partner or one who declined got a cold offer"

    def may_be_mailed_now(self, query):
        """A long list goes by what a job has noted, and must come to the same."""
        on_the_spot = self.listed(query, may="now")
        with mock.patch.object(reach, "LARGE", 1):
            ReachCount.objects.all().delete()
            reach.refresh()
            assert self.listed(query, may="now") == on_the_spot, "a long list would say otherwise"
        return on_the_spot

    # At the end

    def closing_promises_hold(self):
        self.client.force_login(self.user)
        self.no_erased_person_is_found()
        self.no_download_holds_a_contact_person()
        self.each_figure_is_its_list_and_what_was_entered()
        self.pass_time(31)  # so that nothing but their stage keeps a mailing from them
        self.client.force_login(self.user)
        self.mail_everyone("")

    def no_erased_person_is_found(self):
        for name, mailbox in self.erased_people:
            assert not self.listed(q=name, hidden="too") | self.listed(q=mailbox, hidden="too"), "found once erased"

    def no_download_holds_a_contact_person(self):
        if not (pks := list(Organization.objects.active().exclude(partner_contacts=None).values_list("pk", flat=True))):
            return
        csv, xlsx = (
            self.client.post(LIST, {"action": action, "_selected_action": pks}).getvalue()
            for action in ("export_csv", "export_xlsx")
        )
        if csv:  # there is no file if all of them are on hold
            with zipfile.ZipFile(io.BytesIO(xlsx)) as workbook:
                self.no_contact_person_is_in(b"".join([csv, *map(workbook.read, workbook.namelist())]).decode())

    def each_figure_is_its_list_and_what_was_entered(self):
        first, last = self.first_day - timedelta(days=10), timezone.localdate()
        page = lxml.html.fromstring(self.client.get("/admin/report/", {"first": first, "last": last}).text)
        shown = {(link.get("href"), number_in(link)) for link in page.xpath("//a[contains(@href, 'figure=')]")}
        totals, counted = {}, {"approached": set(), "replied": set()}
        for url, number in sorted(shown):
            what, its_first, _its_last, *row = parse_qs(urlsplit(url).query)["figure"][0].split(".")
            is_whole = not row and date.fromisoformat(its_first) == first
            if url.startswith(LIST):
                pks = self.listed(urlsplit(url).query)
                assert len(pks) == number, "a figure is not its list"
                counted |= {what: pks} if is_whole else {}
            else:
                *amounts, in_all = lxml.html.fromstring(self.client.get(url).text).xpath("//td[@class='number']")
                assert sum(map(number_in, amounts)) == number_in(in_all) == number, "a figure is not its list"
                totals |= {what: number} if is_whole else {}

        entries = [entry for entry in self.given.entries.values() if entry.day >= first]
        assert totals == sum((Counter(entry.totals) for entry in entries), Counter()), "not what was entered"
        for what, kinds in {"approached": ("call", "letter", "meeting"), "replied": ("meeting", "reply")}.items():
            assert {entry.organization for entry in entries if entry.kind in kinds} <= counted[what], "not counted"
