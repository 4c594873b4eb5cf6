"""A mailing's life: its selection, who in it gets what, and what staff decide."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Count, Min, QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from organizations.models import Contact, Organization
from organizations.models.outreach import Mailing, Outgoing, Reason, Recipient, Step
from organizations.outreach import outgoing, wording
from organizations.outreach.approach import CHUNK, Approach, assess, assess_one

State = Recipient.State
UNSERVED = [State.UNCHECKED, State.WAITING, State.LEFT_OUT]


@transaction.atomic
def create(organizations: QuerySet[Organization], user: User) -> Mailing:
    name = _("Mailing of %(date)s") % {"date": date_format(timezone.localdate())}
    mailing = Mailing.objects.create(name=name, author=user)
    if organizations.exists():
        # In one statement: making an object for each of a long selection would keep other writers waiting for seconds.
        selection, parameters = organizations.order_by().values("id").query.sql_with_params()
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Recipient._meta.db_table} (mailing_id, organization_id, state, reason, step) "
                f"SELECT %s, id, %s, '', '' FROM ({selection}) AS selection GROUP BY id ORDER BY id",
                [mailing.pk, State.UNCHECKED.value, *parameters],
            )
    check_some(mailing)
    return mailing


@transaction.atomic
def check_some(mailing: Mailing) -> None:
    """Decide about the next chunk of the selection; the worker does the rest of a long one."""
    outgoing.take_turn()
    rows = list(mailing.recipients.filter(state=State.UNCHECKED).order_by("pk")[:CHUNK])
    approaches = assess([row.organization_id for row in rows], mailing)
    taken = _mailboxes_in_use(mailing, approaches.values())
    placed = []
    for row in rows:
        if approach := approaches.get(row.organization_id):
            if approach.step == Step.MAIL:
                mailbox = approach.ways[Step.MAIL].digest
                if taken.setdefault(mailbox, row.organization_id) != row.organization_id:
                    approach.forgo_mail(Reason.SAME_MAILBOX)
            placed.append(place(row, approach))
    # An upsert, because bulk_update takes ten times as long.
    fields = ["state", "reason", "step", "contact"]
    Recipient.objects.bulk_create(placed, update_conflicts=True, update_fields=fields, unique_fields=["pk"])


def _mailboxes_in_use(mailing: Mailing, approaches: Iterable[Approach]) -> dict[str, int]:
    digests = [approach.ways[Step.MAIL].digest for approach in approaches if Step.MAIL in approach.ways]
    rows = Recipient.objects.filter(contact__digest__in=digests)  # by mailbox, so as not to read the whole mailing
    return {
        digest: organization
        for digest, organization, *place in rows.values_list("contact__digest", "organization", "mailing", "state")
        if place == [mailing.pk, State.WAITING]
    }


def place(row: Recipient, approach: Approach) -> Recipient:
    row.state = State.WAITING if approach.step == Step.MAIL else State.LEFT_OUT
    row.reason, row.step, row.contact = approach.reason, approach.step, approach.contact
    return row


@transaction.atomic
def check_again(mailing: Mailing) -> None:
    """Take up new consents, rules and addresses. Whoever that adds is shown to staff before anything is sent."""
    outgoing.take_turn()
    pause(mailing)
    mailing.recipients.filter(state__in=UNSERVED).exclude(reason=Reason.BY_STAFF).update(state=State.UNCHECKED)
    check_some(mailing)


def is_checked(mailing: Mailing) -> bool:
    return not mailing.recipients.filter(state=State.UNCHECKED).exists()


def start(mailing: Mailing) -> None:
    Mailing.objects.filter(pk=mailing.pk).update(state=Mailing.State.SENDING, trouble="", server_reply="")


def pause(mailing: Mailing, trouble: str = "", server_reply: str = "") -> None:
    sending = Mailing.objects.filter(pk=mailing.pk, state=Mailing.State.SENDING)
    sending.update(state=Mailing.State.PAUSED, trouble=trouble, server_reply=server_reply)


@transaction.atomic
def leave_out(rows: QuerySet[Recipient]) -> int:
    outgoing.take_turn()
    return rows.filter(state__in=UNSERVED).update(state=State.LEFT_OUT, reason=Reason.BY_STAFF, step="", contact=None)


@transaction.atomic
def mark_bounced(row: Recipient) -> None:
    """The mailbox does not exist: never use it again, and give the organization its next step."""
    sent = Outgoing.objects.filter(pk=row.outgoing_id or 0)
    Contact.objects.filter(digest__in=sent.values("address_digest")).update(bounced_at=timezone.now())
    sent.update(failed=True)
    if approach := assess_one(row.organization_id, row.mailing):
        approach.forgo_mail(
            Reason.BOUNCED if approach.ways or approach.reason == Reason.NO_MAILBOX else approach.reason
        )
        place(row, approach).save()


def samples(mailing: Mailing, step: str) -> dict[str, tuple[int, Approach]]:
    """For each language in use, how many are to get it by this step, and one of them."""
    rows = mailing.recipients.filter(state__in=[State.WAITING, State.LEFT_OUT], step=step)
    groups = rows.values_list("organization__languages", "organization__country")
    counts: dict[str, int] = {}
    candidates = []
    for site_languages, country, count, first in groups.annotate(Count("pk"), Min("organization")):
        language = wording.language_for(mailing, site_languages, country)
        counts[language] = counts.get(language, 0) + count
        candidates.append((first, language))
    approaches = assess([pk for pk, _language in candidates[:CHUNK]], mailing)
    return {
        language: (counts[language], approaches[pk])
        for pk, language in sorted(candidates, reverse=True)
        if pk in approaches and approaches[pk].step == step and language in mailing.texts
    }
