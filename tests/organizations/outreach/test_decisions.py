import lxml.html
import pytest
from django.contrib.auth.models import Group, User
from django.db import connection
from django.template.loader import render_to_string
from django.test import Client, RequestFactory
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from organizations.countries import country_choices
from organizations.models.country_rule import CountryRule
from organizations.models.outreach import Mailing
from organizations.outreach import country_law, decisions, mailings
from tests.helpers import make_contact, record_url
from tests.organizations.outreach.helpers import club, draft, outcomes, page_of

pytestmark = pytest.mark.usefixtures("staff")
DECIDE = "/admin/organizations/countryrule/decide/"
QUESTIONS = "/admin/organizations/countryrule/questions/"


def colleague(name, group):
    user = User.objects.create_user(name.lower(), first_name=name, is_staff=True)
    user.groups.add(Group.objects.get(name=group))
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    client.user = user
    return client


@pytest.fixture
def officer():
    return colleague("Fatou", "Privacy officer")


def panel(mailing, user):
    request = RequestFactory().get("/")
    request.user = user
    mailing.refresh_from_db()
    return render_to_string("organizations/outreach/country_decisions.html", {"mailing": mailing}, request)


def click(client, html, question, answer):
    (form,) = lxml.html.fromstring(html).xpath(f"//*[@data-question='{question}']//form")
    assert answer in form.xpath(".//button/@value")
    return client.post(form.action, dict(form.form_values()) | {"answer": answer}, follow=True)


def waiting():
    return dict(decisions.waiting(Mailing.objects.all()).countries)


def tasks(client):
    return {str(figure.label): figure.number for figure in client.get("/admin/").context["tasks"]}


def senegalese(word="lire"):
    organization = club(word, country="SN", city="Dakar")
    make_contact(organization, "address", "12 rue Carnot, Dakar", parts={"street": "12 rue Carnot", "country": "SN"})
    return organization


def test_the_officer_decides_in_one_click_and_staff_take_it_up(officer, admin_client, staff):
    senegalese()
    mailing = draft()
    assert tasks(officer) == {"Countries that wait for a decision": 1}
    shown = panel(mailing, officer.user)
    assert "Loi 2008-08, art. 16" in shown
    assert "Our certainty is low." in shown
    click(officer, shown, "SN-mail", "allowed")

    rule = CountryRule.objects.get(country="SN")
    assert (rule.mail, rule.mail_decided_by, rule.call, rule.call_decided_at) == ("allowed", officer.user, "", None)
    assert outcomes(mailing) == [("left_out", "no_rule", "letter")]
    assert (tasks(officer), tasks(admin_client)) == ({}, {f"Recipients to take up in “{mailing.name}”": 1})
    (form,) = lxml.html.fromstring(panel(mailing, staff)).forms
    admin_client.post(form.action)
    assert outcomes(mailing) == [("waiting", "", "mail")]
    assert (panel(mailing, staff).strip(), mailing.state, tasks(admin_client)) == ("", "draft", {})


def test_an_author_who_decides_sees_the_new_figures_at_once(admin_client, staff):
    senegalese()
    mailing = draft()
    answer = click(admin_client, panel(mailing, staff), "SN-mail", "allowed")
    assert "checked the recipients again" in answer.text
    assert outcomes(mailing) == [("waiting", "", "mail")]


def test_a_decision_neither_pauses_nor_adds_to_a_running_mailing(admin_client, staff):
    senegalese()
    mailings.start(mailing := draft(), at_once=True)
    click(admin_client, panel(mailing, staff), "SN-mail", "allowed")
    assert "The sending pauses for that." in panel(mailing, staff)
    assert (mailing.state, outcomes(mailing)) == ("sending", [("left_out", "no_rule", "letter")])


def test_staff_see_who_waits_and_whom_to_ask_but_cannot_decide(officer):
    senegalese()
    outreach = colleague("Jo", "Outreach")
    shown = panel(draft(), outreach.user)
    assert ("Senegal: e-mail · 1" in shown, "You can ask: Fatou." in shown, "<form" in shown) == (True, True, False)
    assert outreach.post(DECIDE, {"country": "SN", "channel": "mail", "answer": "allowed"}).status_code == 403
    assert "data-question" in (page := outreach.get(QUESTIONS).text)
    assert DECIDE not in page
    assert tasks(outreach) == {}


def test_the_country_that_waits_need_not_be_the_records_own():
    make_contact(club(), "phone", "+221 33 821 45 67")
    club("lesen", country="DE", mailbox="info@soma-example.co.ke")  # needs consent whatever is decided
    draft()
    assert waiting() == {("SN", "mail"): 1}


def test_calls_are_asked_about_when_no_better_way_is_left(staff):
    make_contact(club(country="SN"), "phone", "+221 33 821 45 67")
    make_contact(senegalese("post"), "phone", "+221 33 821 45 68")
    make_contact(club("form", country="KE", mailbox=False), "form", "https://form.example/contact")
    draft()
    assert waiting() == {("SN", "mail"): 2, ("KE", "mail"): 1}
    decisions.decide("SN", "mail", "consent", staff)
    decisions.decide("KE", "mail", "never", staff)
    assert waiting() == {("SN", "call"): 1}


def test_a_register_is_named_at_the_decision_and_to_whoever_calls(admin_client, staff):
    make_contact(organization := club(mailbox=False), "phone", "04 222 70 18")
    mailing = draft()
    shown = panel(mailing, staff)
    assert "A plain “allowed” would be wrong here" in shown
    click(admin_client, shown, "BE-call", "allowed")
    assert "Belgium, phone call: Do Not Call Me" in panel(mailing, staff)
    assert "Belgium, phone call: Do Not Call Me" in admin_client.get(record_url(organization)).text


def test_portugals_register_is_named_before_an_e_mail(staff):
    club(country="PT")
    decisions.decide("PT", "mail", "allowed", staff)
    assert "Portugal, e-mail: the national list" in panel(draft(), staff)


def test_a_page_that_was_open_meanwhile_overwrites_no_decision(officer, admin_client):
    stale = admin_client.get(QUESTIONS).text
    click(officer, stale, "KE-mail", "never")
    assert "decided meanwhile" in click(admin_client, stale, "KE-mail", "allowed").text
    assert CountryRule.objects.values_list("mail", "mail_decided_by").get(country="KE") == ("never", officer.user.pk)


@pytest.mark.parametrize("wrong", [{"country": "XX"}, {"channel": "basis"}, {"answer": ""}])
def test_a_wrong_decision_is_refused(officer, wrong):
    sent = {"country": "KE", "channel": "mail", "answer": "never", "mailing": "x"} | wrong
    assert "Nothing was decided." in officer.post(DECIDE, sent, follow=True).text
    assert not CountryRule.objects.filter(country__in=["KE", "XX"]).exists()


def test_the_form_records_who_changed_what_and_leaves_the_rest(officer, staff):
    rule = CountryRule.objects.get(country="BE")
    page = officer.get(page_of(rule, "change")).text
    assert "This came with the program." in page
    shown = dict(lxml.html.fromstring(page).get_element_by_id("countryrule_form").form_values())
    shown["call"] = ""  # lxml reads an empty radio button as "on"
    decisions.decide("BE", "call", "never", staff)
    officer.post(page_of(rule, "change"), shown | {"mail": "consent"})
    rule.refresh_from_db()
    assert (rule.mail, rule.mail_decided_by, rule.call, rule.call_decided_by) == (
        "consent",
        officer.user,
        "never",
        staff,
    )
    assert "Decided by Fatou on" in officer.get(reverse("admin:organizations_countryrule_changelist")).text
    officer.post(page_of(rule, "change"), shown | {"mail": ""})
    rule.refresh_from_db()
    assert (rule.mail, rule.decided("mail")) == ("", (None, None))


def test_a_new_rule_can_leave_one_channel_open(officer):
    officer.post(reverse("admin:organizations_countryrule_add"), {"country": "GH", "mail": "consent", "call": ""})
    rule = CountryRule.objects.get(country="GH")
    assert (rule.mail_decided_by, rule.call, rule.call_decided_by) == (officer.user, "", None)


def test_a_long_mailings_details_are_read_once_and_a_decision_still_shows(monkeypatch, staff):
    monkeypatch.setattr(decisions, "MANY_ROWS", 1)
    senegalese()
    club("soma", country="KE")
    draft()
    assert waiting() == {("SN", "mail"): 1, ("KE", "mail"): 1}
    decisions.decide("KE", "mail", "allowed", staff)
    with CaptureQueriesContext(connection) as queries:
        assert waiting() == {("SN", "mail"): 1}
    assert not [query for query in queries if "organizations_contact" in query["sql"]]


def test_what_we_know_names_real_countries_and_suggests_no_allowed_beside_a_register():
    for laws in country_law.KNOWN.values():
        assert laws.keys() <= dict(country_choices()).keys()
        assert not [country for country, law in laws.items() if law.register and law.points_to == "allowed"]
