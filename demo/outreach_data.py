"""One mailing that has gone out, one to try, and some follow-ups."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils import timezone

from organizations.models import Event, Organization
from organizations.models.outreach import Mailing, PartnerContact
from organizations.outreach import mailings, relationship, sending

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


def fill() -> None:
    user = User.objects.get(is_superuser=True)
    mailings.start(_mailing("Reuse centers, first offer", Organization.objects.filter(kind="reuse_center"), user))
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
