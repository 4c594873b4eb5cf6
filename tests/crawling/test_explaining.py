from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.utils import timezone

from organizations import contacts
from organizations.models import Contact
from tests.helpers import make_contact, make_organization, visit

PAGES = {
    "/": '<h1>Buchnest</h1><a href="/kontakt">Kontakt</a><p>presse@buchnest.example</p>',
    "/kontakt": """<h1>Kontakt</h1><p>info@buchnest.example<br>Tel. 0561 765432</p>
        <h2>Vorstand</h2><p>Ute Roth, 0171 3920012</p><h2>Mitfahren</h2><p>zwirbo@buchnest.example</p>""",
}


def run(*arguments):
    call_command(*arguments, stdout=(output := StringIO()))
    return output.getvalue()


@pytest.fixture
def buchnest(db, web):
    web.serve("buchnest.example", PAGES)
    organization = make_organization("Buchnest", city="Kassel", country="DE", website="https://buchnest.example/")
    visit(organization)
    return organization


def verdicts(output):
    return {
        line.partition(": ")[0]: line.partition(": ")[2].partition(" (")[0]
        for line in output.splitlines()
        if line[0] != " "
    }


def test_it_explains_the_values_of_one_stored_page_without_a_request(web, buchnest):
    requests = len(web.log)
    output = run("explain_page", "buchnest.example/kontakt/")
    assert verdicts(output) == {
        "info@buchnest.example": "the organization's",
        "+49561765432": "the organization's",
        "+491713920012": "a person's",
        "zwirbo@buchnest.example": "to review",
    }
    assert "person_beside" in output and "Its block names a person" in output
    assert len(web.log) == requests


def test_it_explains_a_saved_copy(buchnest, tmp_path):
    (saved := tmp_path / "page.html").write_bytes("<p>Büro: 0561 765499</p>".encode("cp1252"))
    output = run("explain_page", "https://buchnest.example/buero", "--saved", str(saved))
    assert verdicts(output) == {"+49561765499": "the organization's"}


def test_it_leaves_out_a_restricted_value_and_a_restricted_record(buchnest):
    Contact.objects.filter(key="+491713920012").update(restricted_at=timezone.now())
    assert "3920012" not in run("explain_page", "buchnest.example/kontakt")
    type(buchnest).objects.update(restricted_at=timezone.now())
    with pytest.raises(CommandError, match="restricted"):
        run("explain_page", "buchnest.example/kontakt")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["no address"], "not the address"),
        (["other.example"], "No organization"),
        (["buchnest.example/team"], "No copy.*buchnest.example/kontakt"),
        (["buchnest.example", "--saved", "missing.html"], "missing.html"),
    ],
)
def test_it_names_what_is_missing(buchnest, arguments, message):
    with pytest.raises(CommandError, match=message):
        run("explain_page", *arguments)


def test_it_counts_how_often_staff_agreed_about_values_from_websites(buchnest, admin_user):
    assert "not yet decided" in run("review_accuracy")
    make_contact(buchnest, "email", "liste@buchnest.example")
    for key, decision in [
        ("info@buchnest.example", "generic"),
        ("+49561765432", "personal"),
        ("zwirbo@buchnest.example", "generic"),
        ("+491713920012", "personal"),
        ("liste@buchnest.example", "rejected"),
    ]:
        contacts.decide(buchnest.contacts.get(key=key), decision, admin_user)
    output = run("review_accuracy")
    assert "agreed with 2 of 3 verdicts, and settled 1 that" in output
    assert "We said: the organization's 2. Staff said: the organization's 1, a person's 1, wrong 0." in output
    assert "e-mail address, to review: names neither a role nor the organization" in output
    assert "@" not in output
