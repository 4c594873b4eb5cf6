import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import Group, User
from django.core.management import call_command
from django.test import Client
from django.utils import timezone
from django_otp.oath import totp
from django_otp.plugins.otp_totp.models import TOTPDevice

from betfrika.accounts import two_factor
from betfrika.lib import public_address
from privacy.erasure import files
from privacy.models import Notice

PASSWORD = "a shelf full of books"
CLOSED = "/admin/organizations/objection/"


@pytest.fixture
def nora(db):
    user = User.objects.create_user("nora", "nora@betfrika.example", PASSWORD, is_staff=True)
    user.groups.add(Group.objects.get(name="Outreach"))
    return user


def log_in(client, password=PASSWORD, **extra):
    return client.post("/admin/login/", {"username": "nora", "password": password}, **extra)


def give_code(client, url="/admin/code/", ahead=0):
    return client.post(url, {"code": f"{totp(TOTPDevice.objects.get().bin_key, drift=ahead):06}"})


def is_inside(client):
    return client.get(CLOSED).status_code == 200


def test_wrong_passwords_lock_one_place_out_for_a_while(nora, client):
    assert [log_in(client, "wrong").status_code for _ in range(5)] == [200] * 4 + [429]
    assert "Wait 15 minutes" in log_in(client).text
    assert log_in(Client(), REMOTE_ADDR="192.0.2.7").status_code == 302
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert log_in(client).status_code == 302


def test_an_administrator_unlocks(nora, admin_client):
    for _ in range(5):
        log_in(Client(), "wrong")
    admin_client.post("/admin/auth/user/", {"action": "unlock", "_selected_action": nora.pk})
    assert log_in(Client()).status_code == 302


def test_a_reset_link_comes_by_mail_and_works_once(nora, client, smtp, settings):
    settings.PUBLIC_URL = "https://crm.example"
    public_address.note_seen("https://crm.example")
    answers = [
        client.post("/admin/password-reset/", {"email": email}, follow=True).redirect_chain
        for email in ("Nora@betfrika.example", "nobody@betfrika.example")
    ]
    assert answers[0] == answers[1]
    (mail,) = smtp.messages
    link = re.search(r"https://crm\.example(\S+)", mail.get_content())[1]
    new = "another shelf of books"
    client.post(client.get(link).url, {"new_password1": new, "new_password2": new})
    assert log_in(client, new).status_code == 302
    assert "has been used" in Client().get(link, follow=True).text


def test_resets_cannot_flood_a_mailbox(nora, client, smtp):
    for number in range(5):
        client.post("/admin/password-reset/", {"email": nora.email}, REMOTE_ADDR=f"192.0.2.{number}")
    assert len(smtp.messages) == 3


def test_without_mail_no_reset_link_is_written_anywhere(nora, client):
    assert "Ask an administrator" in client.get("/admin/password-reset/").text
    client.post("/admin/password-reset/", {"email": nora.email})
    assert not Notice.objects.exists() and not list(files.mail_texts())


def test_once_set_up_the_password_alone_opens_nothing(nora, client):
    log_in(client)
    assert "data:image/svg" in client.get("/admin/two-factor/", follow=True).text
    assert is_inside(client)
    give_code(client)
    other = Client()
    log_in(other)
    assert not is_inside(other)
    for path in ("/admin/two-factor/", "/admin/password_change/"):
        assert other.get(path).url.startswith("/admin/code/")
    assert "data:image/svg" not in other.get("/admin/code/").text
    assert give_code(other, f"/admin/code/?next={CLOSED}", ahead=1).url == CLOSED
    assert is_inside(other)


def test_a_wrong_or_used_code_is_not_accepted(nora, client):
    two_factor.require(nora, True)
    with time_machine.travel(timezone.now(), tick=False):
        log_in(client)
        assert give_code(client, "/admin/code/?next=//elsewhere.example").url == "/admin/"
        other = Client()
        log_in(other)
        assert "not accepted" in give_code(other).text
        assert "not accepted" in other.post("/admin/code/", {"code": "abc"}).text
        assert not is_inside(other)


def test_requiring_it_reaches_an_open_session_and_outlasts_removal(nora, client):
    log_in(client)
    two_factor.require(nora, True)
    assert not is_inside(client)
    give_code(client)
    assert is_inside(client)
    give_code(client, "/admin/two-factor/", ahead=1)
    assert not is_inside(client) and not TOTPDevice.objects.get().confirmed


@pytest.mark.parametrize("by_command", [True, False])
def test_a_lost_phone_is_reset(nora, admin_client, by_command):
    lost = TOTPDevice.objects.create(user=nora, name=two_factor.REQUIRED)
    if by_command:
        call_command("reset_two_factor", "nora")
    else:
        admin_client.post("/admin/auth/user/", {"action": "reset_two_factor", "_selected_action": nora.pk})
    device = two_factor.device_of(nora)
    assert not device.confirmed and device.key != lost.key


def test_the_saved_address_logs_in_too_and_other_spellings_give_no_more_tries(nora, client):
    client.force_login(nora, "django.contrib.auth.backends.ModelBackend")
    client.post("/admin/account/", {"first_name": "Nora", "email": "new@betfrika.example"})

    def attempt(name, password):
        return Client().post("/admin/login/", {"username": name, "password": password}).status_code

    assert attempt("New@betfrika.example", PASSWORD) == 302
    names = ["nora", "Nora", "NORA", "new@betfrika.example", "NEW@betfrika.example"]
    assert [attempt(name, "wrong") for name in names] == [200] * 4 + [429]
    assert attempt("norA", PASSWORD) == 429


@pytest.mark.parametrize(("email", "said"), [("NORA@betfrika.example", "already"), ("a@lirves.example", "No mail can")])
def test_an_account_takes_neither_another_s_address_nor_a_dead_one(nora, admin_client, admin_user, dns, email, said):
    dns.missing.add("lirves.example")
    for page in ("/admin/account/", f"/admin/auth/user/{admin_user.pk}/change/"):
        assert said in admin_client.post(page, {"username": "admin", "first_name": "Ines", "email": email}).text
    assert User.objects.get(username="admin").email == "admin@example.com"
