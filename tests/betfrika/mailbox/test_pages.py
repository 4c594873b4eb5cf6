from datetime import timedelta
from urllib.parse import parse_qsl, urlsplit

import lxml.html
import pytest
import time_machine
from django.contrib.auth.models import Permission
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from dns.rcode import NXDOMAIN

from betfrika.lib import public_address, setting
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail.smtp import Outcome
from betfrika.lib.mail.trouble import Cause
from betfrika.mailbox.providers import PROVIDERS
from betfrika.setup import checklist
from demo.mail_server import MailServer
from tests.betfrika.lib.mail.helpers import ADDRESS, PASSWORD, account_at, send, way_back
from tests.cluster.servers import free_port

PAGE = "/admin/settings/mailbox/"


@pytest.fixture
def server(authority, db):
    with MailServer("starttls", authority) as server:
        server.passwords[ADDRESS] = PASSWORD
        yield server


@pytest.fixture
def submit(admin_client, server):
    def post(provider="other", follow=True, host="localhost:8000", **typed):
        """The form as the page fills it, but always with our loopback server in place of the provider's."""
        url = reverse("mailbox_connect", args=[provider])
        shown = lxml.html.fromstring(admin_client.get(url).text).get_element_by_id("mailbox").form_values()
        loopback = {"smtp_host": "127.0.0.1", "smtp_port": server.port, "smtp_encryption": "starttls", "imap_host": ""}
        usual = {"address": ADDRESS, "password": PASSWORD, "provider_name": "Postbote GmbH", "reads": "on"}
        return admin_client.post(url, dict(shown) | loopback | usual | typed, follow=follow, HTTP_HOST=host)

    return post


@pytest.fixture
def begin(submit, server, sign_in):
    """Fills in the app's data, and gives the provider's address that the browser is sent to."""
    server.tokens[ADDRESS] = sign_in.access_tokens

    def post(provider="microsoft", **typed):
        app = {"tenant": sign_in.tenant, "client_id": sign_in.client_id, "client_secret": sign_in.client_secret}
        return submit(provider, follow=False, **app | typed).url

    return post


def come_back(client, url):
    return client.get(url, follow=True, HTTP_HOST=urlsplit(url).netloc)


def troubles(response):
    return [step["trouble"] for step in response.context["steps"]]


def text_of(response, id):
    return lxml.html.fromstring(response.text).get_element_by_id(id).text_content()


@pytest.mark.parametrize("path", ["", "providers/", "providers/other/", "signed-in/", "try/", "disconnect/"])
def test_only_those_who_may_change_settings_get_in(client, django_user_model, server, path):
    accounts.save(account_at(server))
    ask = client.post if path in ("try/", "disconnect/") else client.get
    assert ask(PAGE + path).url.startswith("/admin/login/")
    client.force_login(user := django_user_model.objects.create_user("nora", is_staff=True))
    assert (ask(PAGE + path).status_code, server.messages, bool(accounts.saved())) == (403, [], True)
    user.user_permissions.add(Permission.objects.get(codename="change_setting"))
    assert ask(PAGE + path, follow=True).status_code == 200


def test_a_link_neither_sends_nor_disconnects(admin_client):
    assert [admin_client.get(PAGE + path).status_code for path in ("try/", "disconnect/")] == [405, 405]


def test_each_provider_has_a_form_that_knows_its_servers(admin_client):
    overview = admin_client.get(PAGE).text
    for key, provider in PROVIDERS.items():
        assert reverse("mailbox_connect", args=[key]) in overview
        for name in ("mailbox_connect", "mailbox_password"):
            form = lxml.html.fromstring(admin_client.get(reverse(name, args=[key])).text).get_element_by_id("mailbox")
            assert (form.fields["smtp_host"] or "") == provider.smtp.host
            assert (form.fields["smtp_encryption"], form.fields["imap_port"]) == (provider.smtp.encryption, "993")
    assert admin_client.get(f"{PAGE}providers/unheard-of/").status_code == 404


@pytest.mark.parametrize(("provider", "name"), [("other", "Postbote GmbH"), ("ovh", "OVHcloud")])
def test_connecting_tries_it_and_names_the_provider_in_the_policy(submit, server, client, provider, name):
    response = submit(provider)
    assert (troubles(response), [message["To"] for message in server.messages]) == ([""] * 4, [ADDRESS])
    assert "only sends" in text_of(response, "account")
    assert name in client.get(reverse("privacy_policy")).text
    assert send() == (Outcome.SENT, "")


def test_an_inbox_that_does_not_open_leaves_a_mailbox_that_sends(submit):
    response = submit(imap_host="127.0.0.1", imap_port=free_port())
    assert (troubles(response)[-1], accounts.saved().imap) == (Cause.NO_ANSWER.label, None)
    assert "for sending only" in response.text


@pytest.mark.parametrize(
    ("attribute", "value", "step", "words"),
    [
        ("passwords", {ADDRESS: "another"}, 2, "did not accept the user name and password"),
        ("refuse_sender", "553 <b>Not yours</b>", 3, "<b>Not yours</b>"),
        ("refuse", {ADDRESS: "550 No such user"}, 4, "does not exist"),
        ("refuse_text", "554 5.2.252 SendAsDenied", 4, "does not let this mailbox send"),
    ],
)
def test_a_failure_is_told_at_its_step_and_saves_nothing(submit, server, attribute, value, step, words):
    setattr(server, attribute, value)
    response = submit()
    assert [bool(trouble) for trouble in troubles(response)] == [False] * (step - 1) + [True]
    assert words in text_of(response, "trial")
    assert (accounts.stored(), setting.get("MAIL_PROVIDER"), PASSWORD in response.text) == ({}, "", False)


def test_a_failed_change_leaves_the_mailbox_that_works(submit):
    submit()
    assert troubles(submit(smtp_port=free_port())) == [Cause.NO_ANSWER.label]
    assert send() == (Outcome.SENT, "")


@pytest.mark.parametrize(
    "typed",
    [
        {"smtp_encryption": "none"},
        {"smtp_host": "smtp://127.0.0.1"},
        {"smtp_host": "a" * 64 + ".example"},
        {"smtp_encryption": "starttls", "smtp_port": "465"},
        {"smtp_port": "70000"},
        {"imap_port": "", "imap_host": "127.0.0.1"},
        {"address": "partners"},
        {"user": "partners\r\nQUIT"},
        {"password": ""},
        {"provider_name": ""},
    ],
    ids=lambda typed: next(iter(typed)),
)
def test_bad_input_is_pointed_out_before_any_server_is_asked(submit, server, typed):
    assert (list(submit(**typed).context["form"].errors), server.greetings) == ([next(iter(typed))], [])


def test_the_saved_password_is_kept_for_the_same_user_and_servers_only(submit, server):
    submit()
    assert troubles(submit(password="", provider_name="Facteur SA")) == [""] * 4
    server.logins.clear()
    changes = [{"user": "nora"}, {"smtp_host": "localhost"}, {"smtp_port": free_port()}, {"imap_host": "127.0.0.1"}]
    for change in changes:
        assert list(submit(password="", **change).context["form"].errors) == ["password"]
    assert server.logins == []


def test_no_secret_is_in_a_page_the_session_or_the_log(submit, begin, admin_client, sign_in, log):
    pages = [submit().text, admin_client.get(f"{PAGE}providers/other/").text]
    url = begin()
    seen = [url, str(dict(admin_client.session)), come_back(admin_client, way_back(url)).text]
    pages += [admin_client.get(f"{PAGE}providers/microsoft/").text, admin_client.post(f"{PAGE}try/", follow=True).text]
    secrets = {PASSWORD, sign_in.client_secret, sign_in.requests[0]["code_verifier"]}
    secrets |= sign_in.access_tokens | sign_in.refresh_tokens
    assert len(secrets) == 5
    assert [secret for secret in secrets if secret in "".join([*pages, *seen, log.getvalue()])] == []


def test_disconnecting_deletes_the_login(submit, admin_client):
    submit()
    assert "Who provides your mailbox?" in admin_client.post(f"{PAGE}disconnect/", follow=True).text
    assert (setting.get("MAILBOX"), send()[0]) == ("", Outcome.LOGIN)


def test_a_mailbox_from_the_environment_can_be_tried_but_not_changed(admin_client, smtp, settings):
    settings.EMAIL_FROM = ADDRESS
    response = admin_client.post(f"{PAGE}try/", follow=True)
    assert (troubles(response), [message["To"] for message in smtp.messages]) == ([""] * 3, [ADDRESS])
    assert all(words in text_of(response, "account") for words in ("EMAIL_URL", "EMAIL_FROM", "not encrypted"))
    assert admin_client.post(f"{PAGE}providers/other/").url == PAGE


def test_a_server_from_the_environment_without_a_sender_says_so(admin_client, settings):
    settings.EMAIL_URL = f"smtp://127.0.0.1:{free_port()}"
    assert "no address to send from" in admin_client.post(f"{PAGE}try/", follow=True).text


def test_the_domain_is_checked_and_a_selector_is_remembered(submit, admin_client, dns):
    dns.otherwise = NXDOMAIN
    dns.records = {"betfrika.example": ['TXT "v=spf1 <b> -all"'], "books._domainkey.betfrika.example": ['TXT "p=abc"']}
    card = text_of(submit("ovh"), "domain")
    assert "v=spf1 <b> -all" in card and "Please add include:mx.ovh.com" in card
    assert admin_client.post(PAGE, {"selector": "no spaces"}).context["form"].errors
    admin_client.post(PAGE, {"selector": "books"})
    assert "publishes a key" in text_of(admin_client.get(PAGE), "domain")
    assert "publishes a key" in text_of(submit("ovh"), "domain")
    assert "publishes a key" not in text_of(submit("other"), "domain")


@pytest.mark.parametrize("how", ["try", "send"])
def test_a_login_that_has_stopped_working_shows_until_it_works_again(submit, admin_client, server, how):
    def use():
        admin_client.post(f"{PAGE}try/") if how == "try" else send()
        return checklist.steps()[1].is_open, str(Cause.PASSWORD.label) in text_of(admin_client.get(PAGE), "account")

    submit()
    server.refuse_login = "454 Try again later"
    assert use() == (False, False)
    server.refuse_login, server.passwords[ADDRESS] = "", "another"
    assert use() == (True, True)
    server.passwords[ADDRESS] = PASSWORD
    assert use() == (False, False)


def test_only_the_mailbox_in_use_counts_for_that(submit, server):
    submit()
    assert "ends with a space" in troubles(submit(password=f"{PASSWORD} "))[-1] and not accounts.failure()
    server.passwords[ADDRESS] = "another"
    send()
    assert accounts.failure() and "Next: " in submit(password="another").text and not accounts.failure()


def test_the_providers_own_domain_needs_no_check(admin_client, server, dns):
    accounts.save(account_at(server, address="invented@mailbox.org", provider="mailbox-org"))
    assert ("nothing for you to do" in admin_client.get(PAGE).text, dns.asked) == (True, [])


@pytest.mark.parametrize(("provider", "name"), [("microsoft", "Microsoft"), ("google", "Google")])
def test_signing_in_connects_the_mailbox(begin, admin_client, provider, name):
    assert troubles(come_back(admin_client, way_back(begin(provider)))) == [""] * 5
    assert (send()[0], setting.get("MAIL_PROVIDER"), list(accounts.stored())) == (Outcome.SENT, name, ["account"])


def test_microsoft_is_asked_for_the_inbox_only_if_it_shall_be_read(begin):
    assert ["IMAP" in begin(imap_host=host) for host in ("", "127.0.0.1")] == [False, True]


@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("localhost:8000", "http://localhost:8000"),
        ("127.0.0.1:8123", "http://localhost:8123"),
        ("crm.betfrika.example", "https://crm.betfrika.example"),
    ],
)
def test_the_page_gives_the_very_redirect_address_that_is_used(begin, admin_client, host, origin):
    setting.save("PUBLIC_URL", "https://crm.betfrika.example")
    public_address.note_seen("https://crm.betfrika.example")
    shown = text_of(admin_client.get(f"{PAGE}providers/microsoft/", HTTP_HOST=host), "return-url")
    assert shown == dict(parse_qsl(urlsplit(begin(host=host)).query))["redirect_uri"] == f"{origin}{PAGE}signed-in/"


def test_the_way_back_leads_on_to_where_the_administrator_is_logged_in(begin, admin_client):
    back = way_back(begin(host="127.0.0.1:8000"))
    onward = Client().get(back, HTTP_HOST="localhost:8000").url
    assert (onward, accounts.saved()) == (back.replace("localhost", "127.0.0.1"), None)
    assert troubles(come_back(admin_client, onward)) == [""] * 5


@pytest.mark.parametrize("fault", ["another state", "no state", "another user", "too late"])
def test_only_the_sign_in_that_was_begun_counts(begin, admin_client, django_user_model, sign_in, fault):
    back = way_back(begin())
    back = {"another state": f"{back}x", "no state": back.partition("&state")[0]}.get(fault, back)
    if fault == "another user":
        admin_client.force_login(django_user_model.objects.create_superuser("nora"))
    with time_machine.travel(timezone.now() + timedelta(hours=2 if fault == "too late" else 0)):
        assert "no longer valid" in come_back(admin_client, back).text
    assert (accounts.saved(), sign_in.requests) == (None, [])


def test_a_declined_sign_in_leaves_the_mailbox_that_works_and_counts_once(submit, begin, admin_client, sign_in):
    submit()
    sign_in.declines = True
    back = way_back(begin())
    assert troubles(come_back(admin_client, back)) == [Cause.DECLINED.label]
    assert "no longer valid" in come_back(admin_client, back).text
    assert send()[0] == Outcome.SENT


def test_a_wrong_secret_is_named(begin, admin_client):
    assert troubles(come_back(admin_client, way_back(begin(client_secret="its ID")))) == [Cause.APP_REFUSED.label]


def test_after_a_failure_the_same_apps_secret_need_not_be_typed_again(begin, submit, admin_client, server):
    server.refuse_login = "535 5.7.139 SmtpClientAuthentication is disabled for the Mailbox"
    assert troubles(come_back(admin_client, way_back(begin()))) == ["", "", Cause.SWITCHED_OFF.label]
    server.refuse_login = ""
    assert list(submit("microsoft", client_id="another").context["form"].errors) == ["client_secret"]
    assert troubles(come_back(admin_client, way_back(begin(client_secret="")))) == [""] * 5
