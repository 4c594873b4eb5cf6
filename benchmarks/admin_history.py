"""Half a year of outreach to the invented organizations: two large mailings, and what came of them."""

import random
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from betfrika.lib import sql
from organizations.models import Contact, Event, Organization
from organizations.models.goods import Goods
from organizations.models.outreach import Mailing, Outgoing, PartnerContact, Recipient

Kind, Stage = Event.Kind, Organization.Stage
MAILINGS = {"Summer": timedelta(days=120), "Autumn": timedelta(days=12)}  # how long ago
SURNAMES = ["Mbarga", "Peeters", "Okafor", "Dubois", "Schmidt", "Diallo", "Jansen", "Taylor"]
NOTES = ["Spoke with the caretaker, who will ask the council.", "They have a cellar full of French novels."]


def add_history(batch: list[Organization], values: list[Contact]) -> None:
    """All were imported. Those past the stage "new" got a mailing, and those further on have answered it."""
    mailings = {
        Mailing.objects.get_or_create(name=name, state=Mailing.State.DONE)[0]: timezone.now() - ago
        for name, ago in MAILINGS.items()
    }
    mailboxes = {one.organization_id: one for one in values if one.kind == "email" and not one.doubtful}
    events = [Event(organization=one, kind=Kind.IMPORTED, text="list.xlsx") for one in batch]
    sent = []
    for one in batch:
        if one.stage != Stage.NEW and one.pk in mailboxes:
            mailing, at = random.Random(one.pk).choice(list(mailings.items()))
            to = {"organization": one, "address_digest": mailboxes[one.pk].digest, "fingerprints": [one.name_digest]}
            sent.append((one, Outgoing(token=str(one.pk), step="mail", at=at, mailing=mailing, **to)))
    sql.insert(outgoing for _one, outgoing in sent)
    sql.insert(
        Recipient(mailing=outgoing.mailing, organization=one, state="sent", step="mail", outgoing=outgoing)
        for one, outgoing in sent
    )
    for one, outgoing in sent:
        events.append(Event(organization=one, kind=Kind.MAIL, at=outgoing.at, user=one.owner, outgoing=outgoing))
        events.extend(_since(one, outgoing.at, one.owner))
    people = [_person(one) for one in batch if one.works_with_us]
    for row in (*events, *people):
        row.derive()
    sql.insert(events)
    sql.insert(people)
    sql.insert(Goods(event=one, direction="given", books=120, boxes=4) for one in events if one.kind == Kind.GOODS)


def _since(one: Organization, sent_at: datetime, user: User | None) -> Iterator[Event]:
    def entry(kind: str, days: int, **fields: object) -> Event:
        return Event(organization=one, kind=kind, at=sent_at + timedelta(days=days), user=user, **fields)

    if one.pk % 4 == 0:
        yield entry(Kind.CALL, 7, text=NOTES[0])
    if one.stage != Stage.CONTACTED:
        yield entry(Kind.REPLY, 2)
        yield entry(Kind.NOTE, 3, text=NOTES[1])
        yield entry(Kind.STAGE, 8, code=one.stage)
    if one.stage == Stage.PARTNER:
        yield entry(Kind.GOODS, 10)


def _person(one: Organization) -> PartnerContact:
    name = f"Odile {random.Random(one.pk).choice(SURNAMES)}"
    return PartnerContact(organization=one, name=name, email=f"odile@site{one.pk}.example")
