"""Random histories of import, merge, objection, restriction and erasure, with mailings in between.

`History` keeps its own account of who said no, and never asks the product's door. HISTORIES=500 runs a longer search.
"""

import os
import random
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from organizations import objections
from organizations.duplicates import merging
from organizations.imports import importing
from organizations.models import Contact, Organization
from organizations.models.outreach import Outgoing
from organizations.outreach import outgoing
from organizations.values.emails import email
from privacy.rights import restriction
from tests.helpers import erase
from tests.organizations.outreach.helpers import club, draft, send

WORDS = ["aubier", "bruyere", "cormier", "dahlia", "eglantine", "fusain"]
# Each club is listed in several ways, which an import may or may not recognize as one.
LISTINGS = [
    {"city": "Liège", "country": "BE", **listing}
    for word in WORDS
    for listing in [
        {"name": f"Club {word}", "website": f"{word}.example", "email": f"info@{word}.example"},
        {"name": f"Club {word}", "email": f"anne.dupuis@{word}.example"},
        {"name": f"Amis {word}", "city": "Huy", "website": f"amis-{word}.example", "email": f"INFO@{word}.example"},
        {"name": f"Cercle {word}", "city": "Spa", "email": f"contact@cercle-{word}.example"},
        {"name": f"Verein {word}", "city": "Fulda", "country": "DE", "email": f"info@verein-{word}.example"},
    ]
]
MAILBOXES = sorted({listing["email"].lower() for listing in LISTINGS})


class History:
    def __init__(self, seed, user, inbox, clock):
        self.pick, self.user, self.inbox, self.clock = random.Random(seed), user, inbox, clock
        self.silenced = {mailbox for mailbox in MAILBOXES if "anne" in mailbox}
        self.closed = set()  # ids of records
        self.merged_into, self.written, self.drafts = {}, {}, []

    def records(self, count):
        everyone = list(Organization.objects.order_by("pk"))
        return self.pick.sample(everyone, count) if len(everyone) >= count else []

    def mailboxes(self, **which):
        return set(Contact.objects.filter(kind="email", **which).values_list("key", flat=True))

    def now_called(self, pk):
        return self.now_called(self.merged_into[pk]) if pk in self.merged_into else pk

    def said_no(self, records):
        for record in records:
            self.closed.add(record.pk)
            self.silenced |= self.mailboxes(organization=record)

    def import_some(self):
        upload = importing.draft_from_rows(self.pick.sample(LISTINGS, 8), label="list")
        importing.start(upload, self.user)
        importing.run(upload)

    def merge(self):
        if pair := self.records(2):
            kept, absorbed = (record.pk for record in pair)
            merging.merge(*pair, self.user)
            self.merged_into[absorbed] = kept
            if absorbed in self.closed:
                self.closed.add(kept)

    def object_by_website(self):
        scope = f"{self.pick.choice(WORDS)}.example"
        self.said_no(Organization.objects.filter(scope=scope))
        objections.record("form", website=f"https://www.{scope}/")

    def object_by_mailbox(self):
        self.silenced.add(mailbox := self.pick.choice(MAILBOXES))
        if not (own_only := self.pick.random() < 0.5):
            self.said_no(Organization.objects.filter(contacts__key=mailbox))
        objections.record("form", values=[email(mailbox)], own_details_only=own_only)

    def unsubscribe(self):
        if self.written:
            token, (record, mailbox, _) = self.pick.choice(list(self.written.items()))
            self.silenced.add(mailbox)
            self.said_no(Organization.objects.filter(pk=self.now_called(record)))
            outgoing.unsubscribe(token)

    def restrict_record(self):
        for record in self.records(1):
            self.closed.add(record.pk)
            restriction.restrict(Organization.objects.filter(pk=record.pk))

    def restrict_mailbox(self):
        if known := sorted(self.mailboxes()):
            self.silenced.add(mailbox := self.pick.choice(known))
            restriction.restrict_value(email(mailbox))

    def erase_record(self):
        for record in self.records(1):
            own = self.mailboxes(organization=record)
            erase(record, self.user)
            self.silenced |= own - self.mailboxes()  # one that another record shares is that record's too

    def erase_mailbox(self):
        self.silenced.add(mailbox := self.pick.choice(MAILBOXES))
        erase(email(mailbox))

    def wait(self):
        self.clock.shift(timedelta(days=self.pick.choice([10, 31])))

    def prepare(self):
        self.drafts.append(draft())

    def send(self):
        self.inbox.messages.clear()
        send(self.drafts.pop(0) if self.drafts else None)
        for message in self.inbox.messages:
            token, mailbox = message["List-Unsubscribe"].strip(">").rpartition("/")[2], message["To"]
            record = Outgoing.objects.get(token=token).organization_id
            assert mailbox not in self.silenced | self.mailboxes(organization__in=self.closed)
            assert mailbox not in self.mailboxes(organization__country="DE")
            assert record not in self.closed
            for earlier_record, earlier_mailbox, at in self.written.values():
                if timezone.now() - at < timedelta(days=30):
                    assert record != self.now_called(earlier_record) and mailbox != earlier_mailbox
            self.written[token] = record, mailbox, timezone.now()


@pytest.mark.parametrize("seed", range(int(os.environ.get("HISTORIES", 4))))
def test_no_history_leads_to_mail_for_anyone_who_must_not_get_one(staff, smtp, seed):
    with time_machine.travel(timezone.now()) as clock:
        history = History(seed, staff, smtp, clock)
        refusals = [history.object_by_website, history.object_by_mailbox, history.unsubscribe]
        rights = [history.restrict_record, history.restrict_mailbox, history.erase_record, history.erase_mailbox]
        work = [history.import_some, history.merge, history.prepare, history.send, history.wait]
        history.import_some()
        for step in history.pick.choices([*refusals, *rights, *work * 2], k=24):
            print(step.__name__)
            step()
        history.drafts.clear()
        history.import_some()
        club("willing")
        history.send()
    assert "info@willing.example" in {mailbox for _, mailbox, _ in history.written.values()}
