"""The team's work of last quarter and of this one, done by the product's own functions with the clock set back."""

from contextlib import AbstractContextManager
from datetime import timedelta
from decimal import Decimal

import time_machine
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.utils import timezone

from betfrika.accounts.groups import OUTREACH
from organizations import contacts
from organizations.models import Event, Organization
from organizations.models.goods import Goods
from organizations.models.outreach import PartnerContact
from organizations.models.saved_view import SavedView
from organizations.outreach import handover, mailings, ready_texts, relationship, sending
from organizations.report.periods import QUARTER, Period
from organizations.values.normalize import normalize

Kind, Stage, Priority = Event.Kind, Organization.Stage, Organization.Priority
GIVEN, RECEIVED = Goods.Direction.GIVEN, Goods.Direction.RECEIVED

# By the word in their e-mail address: name, kind, town, country, origin
ORGANIZATIONS = {
    "rocher": ("Assemblée du Rocher Vivant", "church", "Bruxelles", "BE", "communauté congolaise"),
    "manne": ("Église La Manne du Matin", "church", "Charleroi", "BE", "communauté camerounaise"),
    "tanneurs": ("Paroisse des Tanneurs", "church", "Mons", "BE", ""),
    "quai": ("Bibliothèque du Quai Vert", "library", "Saint-Étienne", "FR", ""),
    "hirondelles": ("École des Trois Hirondelles", "school", "Tournai", "BE", ""),
    "grenier": ("Le Grenier Partagé", "reuse_center", "Lille", "FR", ""),
    "morningdew": ("Morning Dew Chapel", "church", "Antwerpen", "BE", "Ghanaian community"),
    "collines": ("Communauté des Mille Sources", "church", "Lyon", "FR", "communauté rwandaise et burundaise"),
    "leeslamp": ("Bibliotheek De Leeslamp", "library", "Gent", "BE", ""),
    "cedargate": ("Cedar Gate Gemeinde", "church", "Köln", "DE", "nigerianische Gemeinde"),
    "semeur": ("Église du Bon Semeur", "church", "Verviers", "BE", "communauté togolaise"),
    "filaos": ("École des Filaos", "school", "Thiès", "SN", ""),
}
SCHOOL_LIBRARY = "School library, Thiès"


def fill() -> None:
    amara, jonas = User.objects.get(is_superuser=True), _colleague()
    this = Period.around(timezone.localdate(), QUARTER)
    with _during(this.before, 0.05):
        _add_organizations(jonas)
    _last_quarter(this.before, amara, jonas)
    _this_quarter(this, amara, jonas)
    _next_steps(amara, jonas)
    _views(amara, jonas)


def _last_quarter(quarter: Period, amara: User, jonas: User) -> None:
    with _during(quarter, 0.1):
        _send("Books for churches and schools", "books", jonas, "rocher", "manne", "tanneurs", "hirondelles")
    with _during(quarter, 0.2):
        _log("rocher", jonas, Kind.REPLY, "They would like novels for their youth group.", offers=["books"])
        _log("tanneurs", jonas, Kind.REPLY, "They have no room for books.", stage=Stage.DECLINED)
        _log("quai", amara, Kind.CALL, "They clear their shelves twice a year.")
    with _during(quarter, 0.4):
        _log("rocher", jonas, Kind.MEETING, "We agreed on a delivery each quarter.", stage=Stage.PARTNER)
        _log("filaos", amara, Kind.CALL, "Their new reading room has shelves, but no books.")
    with _during(quarter, 0.7):
        _goods("rocher", jonas, GIVEN, "Youth group, Bruxelles", books=180, boxes=5)
        _goods("quai", amara, RECEIVED, "Our store", books=900, boxes=24)
        _goods("filaos", amara, GIVEN, SCHOOL_LIBRARY, books=600, boxes=16)
        _goods("rocher", jonas, RECEIVED, "Freight to Dakar", euros=Decimal(250))


def _this_quarter(quarter: Period, amara: User, jonas: User) -> None:
    with _during(quarter, 0.1):
        _send("Collections for Thiès", "collections", amara, "morningdew", "collines", "leeslamp", "grenier")
    with _during(quarter, 0.3):
        _log("morningdew", amara, Kind.REPLY, "They can collect after the Sunday service.", offers=["collections"])
        _log("leeslamp", amara, Kind.REPLY, "They ask whether we take books in Dutch.")
        _log("cedargate", jonas, Kind.CALL, "Their council will talk about a collection.")
    with _during(quarter, 0.5):
        _log("morningdew", amara, Kind.MEETING, "The first collection has a date.", stage=Stage.PARTNER)
        _log("quai", amara, Kind.MEETING, "From now on, all that they clear comes to us.", stage=Stage.PARTNER)
        relationship.save_partner_contact(
            PartnerContact(
                organization=named("morningdew").get(),
                name="Abena Quarshie-Lenaerts",
                role="Secretary",
                basis=PartnerContact.Basis.GAVE_DETAILS,
                recorded_by=amara,
            )
        )
    with _during(quarter, 0.8):
        _goods("morningdew", amara, RECEIVED, "Freight to Dakar", euros=Decimal("640.50"))
        _goods("quai", amara, RECEIVED, "Our store", books=1400, boxes=37)
        _goods("rocher", jonas, GIVEN, "Youth group, Bruxelles", books=220, boxes=6)
        _goods("filaos", amara, GIVEN, SCHOOL_LIBRARY, books=1250, boxes=33, euros=Decimal(300))


def _next_steps(amara: User, jonas: User) -> None:
    """Both have something overdue and something to come, and a handover waits on Amara's home page."""
    for word, user, days, task in [
        ("leeslamp", amara, -2, "Answer their question about books in Dutch"),
        ("morningdew", amara, 2, "Bring twenty empty boxes"),
        ("filaos", amara, 5, "Ask whether the shipment has arrived"),
        ("collines", amara, 12, "Call, since they have not answered"),
        ("grenier", amara, 20, "Ask about their next sale"),
        ("quai", amara, 45, "Book the van for their next clearing"),
        ("manne", jonas, -9, "Call, since they have not answered"),
        ("hirondelles", jonas, -4, "Send the list of children's books"),
        ("rocher", jonas, 30, "Plan the next delivery"),
        ("cedargate", jonas, 3, "Ask what their council has decided"),
    ]:
        day = timezone.localdate() + timedelta(days)
        relationship.update(named(word).get().pk, user, {"follow_up_on": day, "follow_up_task": task})
    for priority, words in {
        Priority.HIGH: ["cedargate", "semeur"],
        Priority.MEDIUM: ["leeslamp", "hirondelles"],
        Priority.LOW: ["grenier"],
    }.items():
        relationship.update_many(named(*words), amara, {"priority": priority})
    handover.hand_over(named("cedargate"), amara, jonas, "I am away next week. They prefer English, and mornings.")


def _views(amara: User, jonas: User) -> None:
    """Each query is in alphabetical order, as the list would save it."""
    for name, query, user in [
        ("Churches that we may e-mail", "country=BE&country=DE&kind=church&may=now", amara),
        ("African diaspora", "origins=africa", jonas),
    ]:
        SavedView.objects.create(name=name, query=query, user=user, is_shared=True)


def _during(quarter: Period, share: float) -> AbstractContextManager[object]:
    """Sets the clock to this share of the quarter, or of as much of it as has passed."""
    first, last = quarter.moments
    return time_machine.travel((first + (min(last, timezone.now()) - first) * share).timestamp())


def _colleague() -> User:
    jonas = User.objects.create_user(
        "jonas", "jonas@betfrika.example", first_name="Jonas", last_name="Weidner", is_staff=True
    )
    jonas.groups.add(Group.objects.get(name=OUTREACH))
    return jonas


def _add_organizations(user: User) -> None:
    for word, (name, kind, city, country, origin) in ORGANIZATIONS.items():
        organization = Organization.objects.create(name=name, kind=kind, city=city, country=country, origin=origin)
        mailbox = normalize("email", f"info@{word}.example", country)
        assert mailbox
        contacts.enter(organization, mailbox, user)


def named(*words: str) -> QuerySet[Organization]:
    return Organization.objects.filter(name__in=[ORGANIZATIONS[word][0] for word in words])


def _send(name: str, offer: str, user: User, *words: str) -> None:
    mailing = mailings.create(named(*words), user, name)
    mailing.texts, mailing.language = ready_texts.offer(offer), "en"
    mailing.save()
    mailings.start(mailing, at_once=True)
    sending.send_due()


def _log(word: str, user: User, happened: Event.Kind, text: str, **changes: object) -> None:
    relationship.update(named(word).get().pk, user, changes, happened, text)


def _goods(word: str, user: User, direction: str, destination: str, **amounts: int | Decimal) -> None:
    goods = Goods(direction=direction, destination=destination, **amounts)
    relationship.record_goods(goods, named(word).get().pk, user)
