import io
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django import db
from django.template.loader import render_to_string
from django.test import Client
from django.utils import timezone
from lxml import html

from betfrika import policy
from betfrika.lib import public_address, setting
from betfrika.lib.public_address import Fault
from betfrika.models import Challenge
from betfrika.setup import checklist, tasks
from demo.web import Reply, plain, redirect
from privacy import notices
from privacy.models import RightsRequest
from privacy.rights import letters

pytestmark = pytest.mark.django_db(transaction=True)  # the stand-in answers on a thread of its own
PAGE = "/admin/settings/public-address/"
HOST, ADDRESS = "crm.livres.example", "https://crm.livres.example"
POLICY = "https://livres.example/privacy-fr.html"


def this_installation(hit):
    """As a TLS proxy in front of us."""
    answer = Client().get(hit.path, headers={"Host": hit.host})
    db.connection.close()
    return plain(answer.content, answer.status_code)


def enter(client, address, **headers):
    return client.post(PAGE, {"form": "address", "PUBLIC_URL": address}, follow=True, headers=headers).text


def enter_policy(client, url=POLICY, **more):
    return client.post(PAGE, {"form": "policy", "PRIVACY_POLICY_URL": url} | more, follow=True).text


def try_after(**delta):
    with time_machine.travel(timezone.now() + timedelta(**delta)):
        tasks.try_public_address()
        return checklist.address_trouble()


def test_an_address_that_leads_here_is_used(admin_client, web):
    web.serve(HOST, {"*": this_installation})
    assert "The address leads here" in enter(admin_client, "CRM.livres.example:443/")
    assert (public_address.privacy_policy(), notices.absolute("/x")) == (f"{ADDRESS}/privacy/", f"{ADDRESS}/x")
    assert not Challenge.objects.exists()
    assert "BEHIND_TLS_PROXY" in admin_client.get(PAGE).text


def test_a_typo_changes_nothing_and_sent_links_outlast_a_move(admin_client, web):
    web.serve(HOST, {"*": this_installation})
    web.serve("new.livres.example", {"*": this_installation})
    enter(admin_client, ADDRESS)
    assert f"still link to {ADDRESS}" in enter(admin_client, "crm.lirves.example", Host=HOST)
    assert public_address.confirmed() == ADDRESS
    enter(admin_client, "new.livres.example", Host=HOST)
    assert public_address.confirmed() == "https://new.livres.example" and not checklist.address_trouble()
    enter(admin_client, "")
    answers = [admin_client.get("/bot", headers={"Host": host}).status_code for host in (HOST, "crm.lirves.example")]
    assert answers == [200, 400]
    assert HOST not in admin_client.get("/sitemap.xml", headers={"Host": HOST}).text
    enter(admin_client, "crm.lirves.example")
    assert not public_address.confirmed()


def test_the_earlier_address_is_still_watched_meanwhile(admin_client, web):
    public_address.note_seen(ADDRESS)
    enter(admin_client, "crm.lirves.example")
    assert f"For more than a day, {ADDRESS}" in try_after(days=2)
    assert "carry no link" in try_after(days=15) and not public_address.confirmed()


def test_an_address_without_https_is_for_staff_alone_and_no_trouble(admin_client, web, settings):
    settings.PUBLIC_URL = "http://crm.intern:8000"
    assert not try_after() and not web.log
    assert notices.absolute("/x") == "http://crm.intern:8000/x"
    assert not public_address.privacy_policy() and "crm.intern" not in letters.link(RightsRequest())
    assert "only the links for colleagues" in admin_client.get(PAGE, headers={"Host": "crm.intern:8000"}).text


def test_the_page_says_where_the_page_about_the_crawler_must_show(admin_client):
    assert policy.BOT_PAGE in admin_client.get(PAGE).text


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (None, Fault.NO_ANSWER),
        (plain("Bad gateway", 502), Fault.NO_ANSWER),
        ("Welcome!", Fault.OTHER_SITE),
        (lambda hit: hit.path.rpartition("/")[2], Fault.OTHER_SITE),
        (redirect("https://livres.example/"), Fault.OTHER_SITE),
        (lambda hit: plain(Client().get("/is-it-you/unknown").content), Fault.OTHER_COPY),
    ],
)
def test_any_other_is_not_and_the_cause_is_named(admin_client, web, answer, fault):
    if answer:
        web.serve(HOST, {"*": answer})
    assert str(fault.label) in enter(admin_client, ADDRESS)
    assert not public_address.confirmed() and not public_address.privacy_policy()
    assert str(fault.label) in admin_client.get("/admin/").text


def test_a_wrong_certificate_counts_even_if_a_browser_went_past_it(admin_client, web):
    web.serve(HOST, {"*": this_installation})
    web.certify(HOST, "other.example")
    assert str(Fault.CERTIFICATE.label) in enter(admin_client, ADDRESS, Origin=ADDRESS)
    assert not public_address.confirmed()


@pytest.mark.parametrize(
    "typed",
    [
        "http://crm.livres.example",
        "livres.example/crm",
        "localhost",
        "https://127.0.0.1",
        "a:b@livres.example",
        "a b",
        "[",
    ],
)
def test_what_is_no_public_address_is_not_saved_or_asked(admin_client, web, typed):
    assert "errorlist" in enter(admin_client, typed)
    assert not setting.get("PUBLIC_URL") and not web.log


def test_one_from_the_environment_is_confirmed_without_a_click(web, settings):
    settings.PUBLIC_URL = ADDRESS
    assert "We have not seen" in try_after()
    web.serve(HOST, {"*": this_installation})
    assert try_after(minutes=1) and not web.log
    assert not try_after(minutes=6) and public_address.confirmed() == ADDRESS


def test_the_first_try_waits_for_a_web_server_that_is_still_starting(web, settings):
    settings.PUBLIC_URL = ADDRESS
    web.serve(HOST, {"*": lambda hit: this_installation(hit) if len(web.log) > 1 else plain("", 502)})
    public_address.await_first_try(60)
    assert public_address.confirmed() == ADDRESS


def test_links_outlast_an_outage_but_not_for_ever(web, settings):
    settings.PUBLIC_URL = ADDRESS
    public_address.note_seen(ADDRESS)
    assert not try_after(days=30) and public_address.confirmed()
    assert "For more than a day" in try_after(days=32) and public_address.confirmed()
    assert "We have not seen" in try_after(days=45) and not public_address.confirmed()


def test_a_copied_disk_learns_at_once_that_the_address_is_another_s(web, settings):
    settings.PUBLIC_URL = ADDRESS
    public_address.note_seen(ADDRESS)
    web.serve(HOST, {"*": plain(public_address.UNKNOWN_QUESTION)})
    assert "another installation" in try_after() and not public_address.confirmed()


def test_a_server_that_cannot_reach_itself_believes_a_logged_in_browser(admin_client, client, web, settings):
    settings.PUBLIC_URL = ADDRESS
    try_after()
    client.get("/admin/", secure=True, headers={"Host": HOST}, follow=True)
    admin_client.get("/admin/", headers={"Host": HOST})
    assert not public_address.confirmed()
    admin_client.get("/admin/", secure=True, headers={"Host": HOST})
    assert public_address.confirmed() == ADDRESS


def test_a_saved_address_is_accepted_as_host_and_origin_without_a_restart():
    client = Client(enforce_csrf_checks=True)

    def answers():
        client.get("/privacy/object/")
        form = {"website": "club.example", "csrfmiddlewaretoken": client.cookies["csrftoken"].value}
        posted = client.post("/privacy/object/", form, headers={"Origin": ADDRESS})
        return client.get("/bot", headers={"Host": HOST}).status_code, posted.status_code

    assert answers() == (400, 403)
    setting.save("PUBLIC_URL", ADDRESS)
    assert answers() == (200, 302)
    setting.save("PUBLIC_URL", "https://other.livres.example")
    assert answers() == (400, 403)


def test_the_policy_s_address_is_fetched_and_then_used(admin_client, web, known):
    web.serve(
        "livres.example", {"/p": redirect("/privacy"), "/privacy": "Write to privacy@livres.example", "/": "Hello"}
    )
    assert "did not find privacy@livres.example" in enter_policy(admin_client, "livres.example/")
    assert not public_address.privacy_policy()
    enter_policy(admin_client, "livres.example/", opens_for_me="on")
    assert public_address.privacy_policy() == "https://livres.example/"
    assert "The page opens, and its address is saved" in enter_policy(admin_client, "livres.example/p")
    assert public_address.privacy_policy() == "https://livres.example/p"


@pytest.mark.parametrize(
    ("pages", "fault"),
    [(None, Fault.NO_ANSWER), ({}, Fault.NO_PAGE), ({"*": redirect("http://livres.example/")}, Fault.NOT_HTTPS)],
)
def test_a_policy_that_is_not_there_is_not_saved(admin_client, web, pages, fault):
    if pages is not None:
        web.serve("livres.example", pages)
    assert str(fault.label) in enter_policy(admin_client, opens_for_me="on")
    assert not public_address.privacy_policy()


def test_for_a_site_that_keeps_programs_out_the_administrator_s_word_counts(admin_client, web):
    web.serve("livres.example", {"*": Reply("No robots", 403)})
    assert "Use this address anyway" in enter_policy(admin_client) and not public_address.privacy_policy()
    enter_policy(admin_client, opens_for_me="on")
    assert public_address.privacy_policy() == POLICY


def test_the_downloaded_pages_need_nothing_else_and_name_the_ways_to_object(admin_client, known):
    archive = zipfile.ZipFile(io.BytesIO(admin_client.post(f"{PAGE}pages.zip").content))
    pages = {name: html.fromstring(archive.read(name).decode()) for name in archive.namelist()}
    assert set(pages) == {f"{page}-{code}.html" for page in ("bot", "privacy") for code in ("en", "fr", "de", "nl")}
    for name, page in pages.items():
        assert name.endswith(f"-{page.get('lang')}.html") and page.xpath("//style") and not page.xpath("//form")
        for link in page.xpath("//@href | //@src"):
            file, _hash, anchor = link.partition("#")
            if not link.startswith(("mailto:", "data:")):
                assert file or anchor
                assert pages[file or name].xpath(f"//*[@id='{anchor}']" if anchor else "/*")
        ways = page.xpath("string(//section[@class='card']/dl)")
        assert all(way in ways for way in ("privacy@livres.example", "Rue du Livre 1", "+32 4 555 01 23"))


def test_they_cannot_be_downloaded_with_somebody_else_s_contact(admin_client):
    assert admin_client.post(f"{PAGE}pages.zip").url == "/admin/settings/who-we-are/"


@pytest.mark.parametrize(
    ("name", "value"), [("SERPER_API_KEY", "k3y"), ("CONTROLLER_PHONE", ""), ("RETENTION_DAYS", 30)]
)
def test_the_home_page_says_when_they_are_no_longer_true(admin_client, known, settings, name, value):
    admin_client.post(f"{PAGE}pages.zip")
    setting.save("STAFF_LANGUAGE", "en")
    assert "no longer true" not in admin_client.get("/admin/").text
    setting.save(name, value) if isinstance(value, str) else setattr(settings, name, value)
    assert "no longer true" in admin_client.get("/admin/").text
    admin_client.post(f"{PAGE}pages.zip")
    assert "no longer true" not in admin_client.get("/admin/").text  # none stand on a website yet


@pytest.mark.parametrize("is_fixed", [False, True])
def test_pages_on_the_website_stay_outdated_until_they_are_opened_there(admin_client, known, web, settings, is_fixed):
    web.serve("livres.example", {"*": "Write to privacy@livres.example"})
    admin_client.post(f"{PAGE}pages.zip")
    if is_fixed:
        settings.PRIVACY_POLICY_URL = POLICY
    else:
        enter_policy(admin_client)
    setting.save("SERPER_API_KEY", "k3y")
    assert "no longer true" in enter_policy(admin_client)
    admin_client.post(f"{PAGE}pages.zip")
    assert checklist.pages_trouble()
    assert "no longer true" not in enter_policy(admin_client)


def test_other_pages_can_warn_of_it_too(admin_client, admin_user, django_user_model, known, rf):
    def warning(user):
        request = rf.get("/")
        request.user = user
        return render_to_string("setup/policy_warning.html", request=request).strip()

    admin_client.post(f"{PAGE}pages.zip")
    assert not warning(admin_user)
    setting.save("SERPER_API_KEY", "k3y")
    assert PAGE in warning(admin_user)
    assert "tell your administrator" in warning(django_user_model.objects.create_user("nora"))
