"""What staff and the public have done in the demo, after its list was imported and crawled."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from betfrika import policy
from crawling.directories import searches
from crawling.models.checks import DirectorySearch
from crawling.visits import check, sources
from demo import inspection
from demo.services import WITHOUT_WEBSITE
from organizations import objections, records
from organizations.duplicates import suggesting
from organizations.exports import exporting
from organizations.imports import importing, reading
from organizations.models import Event, Objection, Organization, Tag
from organizations.models.outreach import Mailing, PartnerContact
from organizations.outreach import mailings, relationship, sending
from organizations.outreach.door import usable_contacts
from privacy import notices
from privacy.erasure.searches import begin as begin_search
from privacy.models import Correction, RightsRequest
from privacy.rights import cases

TEXTS = {
    "en": {
        "subject": "Books for {name}",
        "body": "Dear friends in {town},\n\nBetfrika collects good books and passes them on, in Europe and in Africa. "
        "Could {name} use some, or would you like to hold a collection with us?\n\n"
        "Just reply, and we will find a time to talk.\n\nKind regards,\n{sender}",
    },
    "fr": {
        "subject": "Des livres pour {name}",
        "body": "Bonjour,\n\nBetfrika récolte de bons livres et leur trouve de nouveaux lecteurs, en Europe et en "
        "Afrique. Souhaitez-vous en recevoir, ou organiser une collecte avec nous à {town} ?\n\n"
        "Il suffit de nous répondre.\n\nBien cordialement,\n{sender}",
    },
    "de": {
        "subject": "Bücher für {name}",
        "body": "Guten Tag,\n\nBetfrika sammelt gute Bücher und gibt sie in Europa und Afrika weiter. Können Sie "
        "welche gebrauchen, oder möchten Sie mit uns in {town} eine Sammlung veranstalten?\n\n"
        "Wir freuen uns auf Ihre Antwort.\n\nMit freundlichen Grüßen\n{sender}",
    },
    "nl": {
        "subject": "Boeken voor {name}",
        "body": "Beste,\n\nBetfrika zamelt goede boeken in en geeft ze door, in Europa en in Afrika. Kunt u er "
        "gebruiken, of wilt u samen met ons een inzameling houden in {town}?\n\n"
        "We horen graag van u.\n\nMet vriendelijke groeten,\n{sender}",
    },
}
BOOK_FAIR = """Name;Art;Ort;Land;Telefon
Lesebrüke Marburg;Verein;Marburg;Deutschland;
"""
DIRECTORY = """Annuaire du salon du livre

Nom;Type;Adresse;CP;Ville;Pays;Tél.;Courriel;Responsable
Boîte à livres du Parc ASBL;asbl;Rue des Tilleuls 3;5000;Namur;Belgique;081 99 04 17;info@boite-du-parc.example;
Ressourcerie La Malle Bleue;ressourcerie;;;Angers;France;;dons@malle-bleue.example;Odile Verchamp
Les Mots Voyageurs;association;2 rue du Lavoir;1500;Ambérieu-en-Bugey;France;;odile.verchamp@poste.example;
Librairie du Pont;entreprise;;;Tours;Frnace;;;
;;;;Mons;Belgique;;;
"""
Kind = RightsRequest.Kind


def fill() -> None:
    mailings_and_follow_ups()
    organizations_to_search_for()
    checks_and_directories()
    tags()
    lists()
    objection()
    rights_requests()


def mailings_and_follow_ups() -> None:
    """One mailing that has gone out, one to try, and some follow-ups."""
    user = User.objects.get(is_superuser=True)
    reuse_centers = Organization.objects.filter(kind="reuse_center")
    mailings.start(_mailing("Reuse centers, first offer", reuse_centers, user), at_once=True)
    sending.send_due()
    _mailing("Books for everyone (try this one)", Organization.objects.all(), user)

    answered = Organization.objects.get(scope="malle-bleue.example")
    relationship.update(answered.pk, user, {}, Event.Kind.REPLY, "They have forty boxes of children's books to spare.")
    PartnerContact.objects.create(
        organization=answered, name="Maëlle Tessandier", email="maelle@malle-bleue.example", recorded_by=user
    )
    relationship.update(answered.pk, user, {"offers": ["collections"], "follow_up_on": timezone.localdate()})


def _mailing(name: str, organizations: QuerySet[Organization], user: User) -> Mailing:
    mailing = mailings.create(organizations, user)
    mailing.name, mailing.texts, mailing.language = name, TEXTS, "en"
    mailing.save()
    return mailing


def organizations_to_search_for() -> None:
    """They are searched for as soon as the demo is up, so that one can watch."""
    for name, kind, city, country in WITHOUT_WEBSITE:
        Organization.objects.create(name=name, kind=kind, city=city, country=country)


def checks_and_directories() -> None:
    """The visits are put in line here, and made by the worker within a minute of the demo's start."""
    organization = Organization.objects.get(scope=inspection.CHECKED)
    check.request(organization.website, organization, full=True)
    sources.request(inspection.SOURCES, organization)
    searches.request_member_list(inspection.MEMBER_LIST, None, Organization.Kind.REUSE_CENTER, "FR")
    DirectorySearch.objects.create(kind=Organization.Kind.CHURCH, place="Liège", country="BE")
    DirectorySearch.objects.create(kind=Organization.Kind.REUSE_CENTER, place="Hesse", country="DE")
    searches.run_waiting()


def tags() -> None:
    """Two tags, so that the list has something to filter by."""
    records.tag(Organization.objects.filter(kind="church"), Tag.objects.create(name="Advent collection"))
    records.tag(Organization.objects.filter(country__in=["SN", "KE", "GH"]), Tag.objects.create(name="Book shipment"))


def lists() -> None:
    """A list that waits in its preview, a possible duplicate, and an export."""
    user = User.objects.filter(is_superuser=True).first()
    upload = importing.draft(reading.read(BOOK_FAIR), "Buchmesse.csv", user=user)
    importing.start(upload, user)
    importing.run(upload)
    suggesting.refresh()
    importing.draft(reading.read(DIRECTORY), "Salon du livre.csv", user=user)
    list(exporting.records(exporting.begin("xlsx", user, "admin"), Organization.objects.filter(kind="church")))


def objection() -> None:
    """Two new objections, as the public form records them. The second also closes a deanery, to be spared."""
    website = "https://tauschladen-eschbach.example/"
    Organization.objects.create(
        name="Tauschladen Eschbach", kind=Organization.Kind.REUSE_CENTER, city="Eschbach", country="DE", website=website
    )
    objections.record(Objection.Channel.FORM, website=website)

    host = "https://dekanat-oberau.example/"
    Organization.objects.create(
        name="Dekanat Oberau", kind=Organization.Kind.CHURCH, city="Oberau", country="DE", website=host
    )
    objections.record(Objection.Channel.FORM, website=f"{host}st-peter")


def rights_requests() -> None:
    """Two requests for the privacy officer, one that is answered, and a dormant organization."""
    office = usable_contacts().filter(kind="email").earliest("pk")
    correction = Correction(
        organization=office.organization, field="description", text="We lend and give away books, every Saturday."
    )
    requests = [
        cases.receive(Kind.ACCESS, office.key, "", "en"),
        cases.receive(Kind.RECTIFICATION, office.key, "", "en"),
        cases.receive(Kind.ERASURE, "maelle@post.example", "Please erase my name too: Maëlle Tessandier.", "fr"),
    ]
    notices.send_due()
    cases.confirm(requests[0])
    cases.confirm(requests[1], proposed=[correction])
    cases.confirm(requests[2])
    begin_search("Maëlle Tessandier", None, requests[2])  # the worker finishes it once the demo is up

    long_ago = timezone.now() - policy.DORMANT_AFTER - timedelta(days=30)
    Organization.objects.create(name="Lesekreis Altenau", city="Altenau", country="DE", created_at=long_ago)
