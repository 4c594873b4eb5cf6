"""What came of a mailing. Each figure is one set of recipients, which its page counts and its list shows.

An answer belongs to the mailing whose message it answers, or else to the last one that wrote to them before it.
Replies and new partners are the same entries that the report counts.
"""

from collections import Counter
from collections.abc import Callable

from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Subquery, TextChoices
from django.utils.translation import gettext_lazy as _
from django.utils.translation import npgettext, pgettext_lazy

from organizations.models import Contact, Event, Objection, Organization
from organizations.models.event import TICKED_BY_STAFF, EventQuerySet
from organizations.models.message import Message
from organizations.models.outreach import Mailing, Outgoing, Reason, Recipient
from organizations.outreach import silence

State, Stage = Recipient.State, Organization.Stage
REFUSALS = [Reason.BOUNCED, Reason.NO_MAIL_DOMAIN, Reason.REFUSED, Reason.GAVE_UP]


class Result(TextChoices):
    SENT = "sent", _("sent")
    BOUNCED = "bounced", pgettext_lazy("result of a mailing", "bounced")
    REPLIED = "replied", _("replied")
    INTERESTED = "interested", _("interested")
    PARTNER = "partner", _("became a partner")
    OBJECTED = "objected", _("objected")

    def label_after(self, count: int) -> str:
        """Some languages let these words agree with the number before them."""
        return {
            Result.SENT: npgettext("after a number", "sent", "sent", count),
            Result.BOUNCED: npgettext("after a number", "bounced", "bounced", count),
            Result.REPLIED: npgettext("after a number", "replied", "replied", count),
            Result.INTERESTED: npgettext("after a number", "interested", "interested", count),
            Result.PARTNER: npgettext("after a number", "became a partner", "became partners", count),
            Result.OBJECTED: npgettext("after a number", "objected", "objected", count),
        }[self]


def rows(mailing: Mailing, result: Result) -> QuerySet[Recipient]:
    """One for each organization, even where a merge has left it two."""
    tried = mailing.recipients.exclude(outgoing=None, tried_digest="")
    firsts = tried.filter(CONDITIONS[result](mailing)).values("organization").annotate(first=Min("pk"))
    return Recipient.objects.filter(pk__in=firsts.values("first"))


def sent_by(mailing: Mailing) -> dict[str, int]:
    """What the figure "sent" is made of."""
    states = Counter(dict(rows(mailing, Result.SENT).values_list("state").annotate(Count("pk"))))
    others = {"letters": states[State.PRINTED], "by_hand": states[State.BY_HAND]}
    return {"mails": states.total() - sum(others.values()), **others}


def _sent(mailing: Mailing) -> Q:
    """With those that bounced, so that this figure does not shrink."""
    return Q(state__in=[State.SENT, State.PRINTED, State.BY_HAND]) | _bounced(mailing)


def _bounced(mailing: Mailing) -> Q:
    """An address that was known to be dead before was never tried."""
    dead = Contact.objects.filter(digest=OuterRef("tried_digest"), bounced_at__isnull=False)
    came_back = Message.objects.filter(kind__in=Message.UNDELIVERED, outgoing__mailing=mailing)
    return (
        ~Q(given_up="")
        | (~Q(state__in=[State.SENT, State.UNKNOWN, *Recipient.UNSENT]) & Q(Exists(dead)))
        | Q(organization__in=came_back.values("organization"))
        | Q(pk__in=mailing.reminders.filter(reason__in=REFUSALS).exclude(tried_digest="").values("recipient"))
    )


def _replied(mailing: Mailing) -> Q:
    return _belonging(mailing, Event.objects.answers())


def _interested(mailing: Mailing) -> Q:
    """They said so on our page, or staff ticked an offer and have not taken that back."""
    ticked = silence.OFFER_TICKED & ~Q(organization__stage=Stage.DECLINED)
    entries = Event.objects.filter(kind=Event.Kind.INTEREST).filter(~TICKED_BY_STAFF | ticked)
    return _belonging(mailing, entries)


def _partner(mailing: Mailing) -> Q:
    return _belonging(mailing, Event.objects.partnerships())


def _belonging(mailing: Mailing, entries: EventQuerySet) -> Q:
    return Q(organization__in=entries.with_mailing().filter(Q(mailing=mailing.pk)).values("organization"))


def _objected(mailing: Mailing) -> Q:
    """By this mailing's link, or in any other way after it. An objection that was lifted does not count."""
    in_force = Objection.objects.in_force().exclude(channel=Objection.Channel.RESTRICTION)
    by_link = Outgoing.objects.filter(objection__in=in_force)
    otherwise = Objection.organizations.through.objects.filter(
        objection__in=in_force.exclude(pk__in=by_link.values("objection"))
    )
    sent = Outgoing.objects.filter(organization=OuterRef("organization"), failed=False)
    last_before = sent.filter(at__lte=OuterRef("objection__created_at")).order_by("-at").values("mailing")[:1]
    after_it = otherwise.alias(last=Subquery(last_before)).filter(Q(last=mailing.pk))
    by_its_link = by_link.filter(mailing=mailing)
    return Q(organization__in=by_its_link.values("organization")) | Q(organization__in=after_it.values("organization"))


CONDITIONS: dict[Result, Callable[[Mailing], Q]] = {
    Result.SENT: _sent,
    Result.BOUNCED: _bounced,
    Result.REPLIED: _replied,
    Result.INTERESTED: _interested,
    Result.PARTNER: _partner,
    Result.OBJECTED: _objected,
}
