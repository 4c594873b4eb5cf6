"""A mailing's life: its selection, who in it gets what, and whether it runs."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db import connection, transaction
from django.db.models import Count, Max, Min, Q, QuerySet
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from organizations.models import Organization
from organizations.models.outreach import Mailing, Reason, Recipient, Reminder, Step
from organizations.outreach import languages, outgoing
from organizations.outreach.approach import CHUNK, Approach, assess

State = Recipient.State
UNSERVED = [State.UNCHECKED, State.WAITING, State.LEFT_OUT]
SPARE_SAMPLES = 20
DOUBLE_CLICK = timedelta(seconds=10)
NO_TRIES = {"tried_at": None, "tried_digest": "", "times_put_off": 0, "server_reply": "", "given_up": ""}
NO_TROUBLE = {"trouble": "", "server_reply": "", "unclear_refusals": 0}


@transaction.atomic
def create(organizations: QuerySet[Organization], user: User, name: str = "") -> Mailing:
    name = name or _("Mailing of %(date)s") % {"date": date_format(timezone.localdate())}
    mailing = Mailing.objects.create(name=name, author=user)
    if organizations.exists():
        # In one statement: making an object for each of a long selection would keep other writers waiting for seconds.
        selection, parameters = organizations.order_by().values("id").query.sql_with_params()
        required = [field for field in Recipient._meta.fields if not (field.null or field.is_relation)]
        defaults = {str(field.column): field.get_default() for field in required if not field.primary_key}
        with connection.cursor() as cursor:
            cursor.execute(
                f"INSERT INTO {Recipient._meta.db_table} (organization_id, mailing_id, {', '.join(defaults)}) "
                f"SELECT id, %s{', %s' * len(defaults)} FROM ({selection}) AS selection GROUP BY id ORDER BY id",
                [mailing.pk, *defaults.values(), *parameters],
            )
    check_some(mailing)
    return mailing


@transaction.atomic
def create_once(organizations: QuerySet[Organization], user: User, name: str = "") -> Mailing:
    """A double click gives one mailing."""
    outgoing.take_turn()
    last = Mailing.objects.filter(author=user, created_at__gt=timezone.now() - DOUBLE_CLICK, texts={}).last()
    if last and {*last.recipients.values_list("organization")} == {*organizations.order_by().values_list("pk")}:
        return last
    return create(organizations, user, name)


@transaction.atomic
def check_some(mailing: Mailing) -> None:
    """Decide about the next chunk of the selection; the worker does the rest of a long one."""
    outgoing.take_turn()
    rows = list(mailing.recipients.filter(state=State.UNCHECKED).order_by("pk")[:CHUNK])
    approaches = assess([row.organization_id for row in rows], mailing)
    taken = _mailboxes_in_use(mailing, approaches.values())
    wanted = languages.wanted_by([approach.organization for approach in approaches.values()])
    placed = []
    for row in rows:
        if approach := approaches.get(row.organization_id):
            if approach.step == Step.MAIL:
                mailbox = approach.ways[Step.MAIL].digest
                if taken.setdefault(mailbox, row.organization_id) != row.organization_id:
                    approach.forgo_mail(Reason.SAME_MAILBOX)
            row.languages = wanted[row.organization_id]
            placed.append(place(row, approach))
    # An upsert, because bulk_update takes ten times as long.
    fields = ["state", "reason", "step", "contact", "languages", *NO_TRIES]
    Recipient.objects.bulk_create(placed, update_conflicts=True, update_fields=fields, unique_fields=["pk"])
    update_state(mailing)


def _mailboxes_in_use(mailing: Mailing, approaches: Iterable[Approach]) -> dict[str, int]:
    digests = [approach.ways[Step.MAIL].digest for approach in approaches if Step.MAIL in approach.ways]
    rows = Recipient.objects.filter(contact__digest__in=digests)  # by mailbox, so as not to read the whole mailing
    return {
        digest: organization
        for digest, organization, *place in rows.values_list("contact__digest", "organization", "mailing", "state")
        if place == [mailing.pk, State.WAITING]
    }


def place(row: Recipient, approach: Approach) -> Recipient:
    """Give the row what the organization may get today, short of a mailbox that this mailing has given up on."""
    if mailbox := approach.ways.get(Step.MAIL) if approach.step else None:
        if mailbox.digest != row.tried_digest:
            for name, value in NO_TRIES.items():
                setattr(row, name, value)
        elif row.given_up:
            approach.forgo_mail(row.given_up)
    row.state = State.WAITING if approach.step == Step.MAIL else State.LEFT_OUT
    row.reason, row.step, row.contact = approach.reason, approach.step, approach.contact
    return row


@transaction.atomic
def check_again(mailing: Mailing) -> None:
    """Take up new consents, rules and addresses. Whoever that adds is shown to staff before anything is sent."""
    outgoing.take_turn()
    pause_first_mails(mailing)
    mailing.recipients.filter(state__in=UNSERVED).exclude(reason=Reason.BY_STAFF).update(state=State.UNCHECKED)
    check_some(mailing)


def is_checked(mailing: Mailing) -> bool:
    return not mailing.recipients.filter(state=State.UNCHECKED).exists()


@transaction.atomic
def start(mailing: Mailing, *, at_once: bool = False) -> None:
    """`at_once`, its first e-mails do not wait for working hours."""
    this = Mailing.objects.filter(pk=mailing.pk)
    if this.filter(state=Mailing.State.PAUSED).exists():
        forget_releases(mailing)
    this.update(state=Mailing.State.SENDING, keeps_hours=not at_once, **NO_TROUBLE)


def forget_releases(mailing: Mailing) -> None:
    """Replies may have come during a pause, so staff are asked anew for the reminders that they had released."""
    mailing.reminders.filter(state__in=Recipient.UNSENT, released_at__isnull=False).update(released_at=None)


def doubt_silence(until: datetime) -> None:
    """A reply to an e-mail that had left by then may have escaped us. So each of its reminders needs a new release."""
    Recipient.objects.filter(outgoing__at__lte=until).exclude(read_inbox="").update(read_inbox="")
    released = Reminder.objects.filter(state__in=Recipient.UNSENT, released_at__isnull=False)
    released.filter(first__at__lte=until).update(released_at=None)


def running(mailing: Mailing) -> QuerySet[Mailing]:
    """The mailing as it stands now, if anything of it may be sent."""
    return Mailing.objects.filter(pk=mailing.pk, state__in=Mailing.RUNNING)


def pause(mailing: Mailing, trouble: str = "", server_reply: str = "") -> None:
    """Its reminders wait too."""
    running(mailing).update(state=Mailing.State.PAUSED, trouble=trouble, server_reply=server_reply)


def pause_first_mails(mailing: Mailing) -> None:
    """Before a change that staff must see first. A mailing that has only reminders left goes on."""
    if running(mailing).filter(state=Mailing.State.SENDING).exists():
        pause(mailing)


def has_first_mails(mailing: Mailing) -> bool:
    return mailing.recipients.filter(state__in=Recipient.UNSENT).exists()


def update_state(mailing: Mailing) -> None:
    """Make the state say what is left to send. A first e-mail that is new waits until staff press Send."""
    this = Mailing.objects.filter(pk=mailing.pk)
    if has_first_mails(mailing):
        this.filter(state__in=[Mailing.State.DONE, Mailing.State.REMINDING]).update(state=Mailing.State.PAUSED)
    elif not is_checked(mailing):
        return
    elif mailing.reminders.filter(state__in=Recipient.UNSENT).exists():
        this.exclude(state=Mailing.State.PAUSED).update(state=Mailing.State.REMINDING)
    else:
        has_begun = mailing.recipients.filter(~Q(state__in=UNSERVED) | ~Q(tried_digest="")).exists()
        this.update(state=Mailing.State.DONE if has_begun else Mailing.State.DRAFT, **NO_TROUBLE)


class Sample(NamedTuple):
    number: int  # of those who are to get this language
    row: Recipient
    approach: Approach


def samples(mailing: Mailing, step: str) -> dict[str, Sample]:
    """For each language in use, one of those who are to get it by this step."""
    rows = mailing.recipients.filter(state__in=[State.WAITING, State.LEFT_OUT], step=step)
    counts: Counter[str] = Counter()
    of_groups = []
    groups = rows.values_list("chosen_language", "languages").annotate(Count("pk"), Min("pk"), Max("pk"))
    for chosen, wanted, count, *ends in groups:
        counts[languages.choose(mailing, chosen, wanted)] += count
        of_groups += ends
    # More than one of each group, since some may have objected meanwhile.
    spare = rows.order_by("pk").values_list("pk", flat=True)[:SPARE_SAMPLES]
    candidates = list(rows.filter(pk__in=[*spare, *of_groups][:CHUNK]).order_by("pk"))
    approaches = assess([row.organization_id for row in candidates], mailing)
    found: dict[str, Sample] = {}
    for row in candidates:
        language, approach = languages.of(row), approaches.get(row.organization_id)
        if approach and approach.may_take(step) and language in mailing.texts:
            found.setdefault(language, Sample(counts[language], row, approach))
    return found
