"""The record of what left the house, and the link by which its reader objects."""

import secrets
from datetime import timedelta
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from betfrika.lib import setting
from betfrika.lib.mail import smtp
from betfrika.models import Job
from organizations import covering, objections, timeline
from organizations.models import Event, Objection, Organization
from organizations.models.outreach import Mailing, Outgoing, Recipient, Step
from organizations.outreach.approach import Approach
from organizations.values.emails import email

TOKEN_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that a reader could take for another
TOKEN_LENGTHS = {Step.MAIL: 26, Step.LETTER: 12}  # a letter's is typed by hand, and still has 59 bits


def missing_for_letters() -> list[str]:
    """What must be set before anything may leave."""
    public = urlsplit(settings.PUBLIC_URL)
    needs = {
        _("our postal address (CONTROLLER_ADDRESS)"): setting.get("CONTROLLER_ADDRESS").strip(),
        _("a public https address for the links (PUBLIC_URL)"): public.scheme == "https" and public.hostname,
    }
    return [need for need, met in needs.items() if not met]


def missing_for_mail() -> list[str]:
    has_server = smtp.is_set_up()
    needs = {
        _("a mail server (EMAIL_URL)"): has_server,
        _("the address that we send from (EMAIL_FROM)"): email(smtp.sender()[1]),
    }
    return missing_for_letters() + [need for need, met in needs.items() if not met]


def take_turn() -> None:
    """Until the transaction ends, nobody else decides who is written to."""
    Job.objects.select_for_update().get_or_create(name=__name__)


def record(mailing: Mailing, approach: Approach) -> Outgoing:
    step = Step(approach.step)
    return Outgoing.objects.create(
        token="".join(secrets.choice(TOKEN_LETTERS) for _letter in range(TOKEN_LENGTHS[step])),
        step=step,
        address_digest=approach.ways[step].digest,
        fingerprints=covering.fingerprints(approach.organization),
        organization=approach.organization,
        mailing=mailing,
    )


def record_again(outgoing: Outgoing, batch: int | None) -> None:
    """One that left after the backup was made, and is known by its hashes alone."""
    known_by = outgoing.fingerprints
    same = Organization.objects.filter(name_digest__in=known_by, scope_digest__in=[*known_by, ""]).order_by("pk")
    rows = Recipient.objects.filter(mailing=outgoing.mailing_id or 0, organization__in=same, outgoing=None)
    row = rows.order_by("pk").first()
    outgoing.organization = row.organization if row else same.first()
    outgoing.save()
    if outgoing.failed:
        return
    same.filter(pk=outgoing.organization_id or 0, stage=Organization.Stage.NEW).update(
        stage=Organization.Stage.CONTACTED
    )
    if row:
        row.state = Recipient.State.SENT if outgoing.step == Step.MAIL else Recipient.State.PRINTED
        row.step, row.outgoing = outgoing.step, outgoing
        row.batch = (batch or 1) if outgoing.step == Step.LETTER else None
        row.save()


def note_contacted(outgoing: Outgoing, mailing: Mailing) -> None:
    """Put it on the timeline, and see that somebody follows it up."""
    sent_to = Outgoing.objects.filter(pk=outgoing.pk).values("organization")  # it may have been merged meanwhile
    organization = Organization.objects.select_for_update().filter(pk__in=sent_to).first()
    if not organization:
        return
    if organization.stage == Organization.Stage.NEW:
        organization.stage = Organization.Stage.CONTACTED
    organization.follow_up_on = organization.follow_up_on or timezone.localdate() + timedelta(mailing.follow_up_days)
    organization.owner_id = organization.owner_id or mailing.author_id
    organization.save(update_fields=["stage", "follow_up_on", "owner"])
    timeline.log(organization, Event.Kind(outgoing.step), mailing.author, text=mailing.name)


def has_objected(outgoing: Outgoing) -> bool:
    return bool(outgoing.objection and not outgoing.objection.lifted_at)


@transaction.atomic
def unsubscribe(token: str) -> None:
    outgoing = Outgoing.objects.select_for_update().get(token=token)
    if not has_objected(outgoing):
        outgoing.objection = objections.record(
            Objection.Channel.UNSUBSCRIBE,
            organizations=[outgoing.organization] if outgoing.organization else [],
            digests=outgoing.fingerprints,
        )
        if outgoing.step == Step.MAIL:
            objections.close_mailbox(outgoing.objection, outgoing.address_digest)
        outgoing.save(update_fields=["objection"])
