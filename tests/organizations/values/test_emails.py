import pytest

from organizations.values.emails import email, is_free_mail, is_placeholder
from organizations.values.normalize import classify
from organizations.values.types import Subject

CLUB = Subject("Lesefreunde Kassel e.V.", "Kassel", "DE", "association", "lesefreunde.example")
CHURCH = Subject("St Joseph's Catholic Church", "Leeds", "GB", "church", "stjosephsleeds.org.uk")
FIRM = Subject("Malerbetrieb Jonas Brandt", "Kiel", "DE", "business", "maler-brandt.de")
CHARITY = Subject("Grace and Hope Children's Foundation", "Gulu", "UG", "association", "ghcf.org")


def verdict_on(mailbox, subject):
    return classify(email(mailbox), subject)


@pytest.mark.parametrize(
    ("mailbox", "subject"),
    [
        ("info@lesefreunde.example", CLUB),
        ("büro@lesefreunde.example", CLUB),
        ("vorstand2@lesefreunde.example", CLUB),
        ("lesefreunde-kassel@web.de", CLUB),
        ("lesefreundeev1998@gmail.com", CLUB),
        ("kassel@bundesverband-lesen.de", CLUB),
        ("stjosephsleeds@gmail.com", CHURCH),
        ("st.joseph@dioceseofleeds.org.uk", CHURCH),
        ("parishofficestjosephs@outlook.com", CHURCH),
        ("pastor@stjosephsleeds.org.uk", CHURCH),
        ("maler-brandt@t-online.de", FIRM),
        ("graceandhopefoundation@gmail.com", CHARITY),
        ("ghcf.uganda@gmail.com", CHARITY),
        ("lf.kassel@web.de", CLUB),
        ("mvbs@web.de", Subject("Musikverein Bad Sulz")),
        ("ghcfgulu@yahoo.com", CHARITY),
    ],
)
def test_a_role_or_the_organizations_name_makes_a_mailbox_its_own(mailbox, subject):
    assert not verdict_on(mailbox, subject).personal


@pytest.mark.parametrize(
    ("mailbox", "subject"),
    [
        ("brigitte@lesefreunde.example", CLUB),
        ("h.rehbein@lesefreunde.example", CLUB),
        ("hr77@gmx.de", CLUB),
        ("zugposaune77@gmx.de", Subject("Posaunenchor Au", scope="posaunenchor-au.de")),
        ("jk@lesefreunde.example", CLUB),
        ("anna.lesefreunde@gmail.com", CLUB),
        ("schulze-kassel@t-online.de", CLUB),
        ("vorstand.schmidt@lesefreunde.example", CLUB),
        ("mail@holger-rehbein.de", CLUB),
        ("petra.post@lesefreunde.example", CLUB),
        ("m.bauer.privat@web.de", CLUB),
        ("joseph@stjosephsleeds.org.uk", CHURCH),
        ("joseph.okoro@gmail.com", CHURCH),
        ("josephkwizera@gmail.com", CHURCH),
        ("pastor.okoro@stjosephsleeds.org.uk", CHURCH),
        ("frmichael@stjosephsleeds.org.uk", CHURCH),
        ("sue.church@btinternet.com", CHURCH),
        ("j.hall@stjosephsleeds.org.uk", CHURCH),
        ("jonas.brandt@maler-brandt.de", FIRM),
        ("j.brandt@maler-brandt.de", FIRM),
        ("brandt@maler-brandt.de", FIRM),
        ("joseph.qwabe@gmail.com", CHURCH),
        ("j.vdlesefreunde@web.de", CLUB),
        ("grace@ghcf.org", CHARITY),
        ("graceakello@gmail.com", CHARITY),
    ],
)
def test_a_persons_name_or_an_unknown_word_makes_it_personal(mailbox, subject):
    assert verdict_on(mailbox, subject).personal


def test_the_office_ranks_before_press_webmaster_and_privacy():
    names = ["kontakt", "vorstand", "presse", "webmaster", "datenschutz"]
    ranks = [verdict_on(f"{name}@lesefreunde.example", CLUB).rank for name in names]
    assert ranks == sorted(set(ranks))


def test_it_knows_free_mail_and_providers_under_any_ending():
    assert all(map(is_free_mail, ["gmail.com", "Yahoo.co.uk", "t-online.de", "orange.fr", "skynet.be"]))
    assert not any(map(is_free_mail, ["lesefreunde.de", "live.church", "free.org", "gmail.lesefreunde.de"]))


def test_a_templates_mailbox_is_a_placeholder():
    assert all(map(is_placeholder, ["info@example.com", "votre@email.com", "max.mustermann@web.de", "no-reply@a.de"]))
    assert all(map(is_placeholder, ["hello@reallygreatsite.com", "geral@exemplo.pt", "info@deine-domain.de"]))
    assert not is_placeholder("info@buecherkiste.example")
