import re
from datetime import timedelta

import pytest
import time_machine
from django.contrib.auth.models import Group, Permission, User
from django.test import Client
from django.utils import timezone

from betfrika.lib import public_address

PAGE = "/admin/settings/colleagues/"
NORA, PASSWORD = "nora@livres.example", "a shelf full of books"


def invite(client, email=NORA):
    form = {"first_name": "Nora", "email": email, "groups": Group.objects.get(name="Outreach").pk}
    return client.post(PAGE, form, follow=True)


def link_in(text):
    return re.search(r"https?://\S+(/admin/invitation/[^\s<]+)", text)[1]


def works(link):
    return "Choose a password" in Client().get(link, follow=True).text


def test_a_colleague_chooses_a_password_and_is_in(admin_client, smtp, settings):
    settings.PUBLIC_URL = "https://crm.example"
    public_address.note_seen("https://crm.example")
    assert "/admin/invitation/" not in invite(admin_client, "Nora@Livres.example").text
    (mail,) = smtp.messages
    assert mail["To"] == NORA and "https://crm.example/admin/invitation/" in mail.get_content()
    link, client = link_in(mail.get_content()), Client()
    client.post(client.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert client.get("/admin/organizations/organization/").status_code == 200
    assert Client().post("/admin/login/", {"username": NORA.title(), "password": PASSWORD}).status_code == 302
    assert not works(link) and "Password reset" not in Client().get(link).text
    admin_client.post(f"{PAGE}{User.objects.get(email=NORA).pk}/again/")
    assert len(smtp.messages) == 1 and User.objects.get(email=NORA).check_password(PASSWORD)


def test_a_link_ends_after_a_week_with_a_new_one_or_with_the_account(admin_client, smtp):
    invite(admin_client)
    assert "only on the computer on which Betfrika runs" in smtp.messages[0].get_content()
    first = link_in(smtp.messages[0].get_content())
    for days, is_valid in [(6, True), (8, False)]:
        with time_machine.travel(timezone.now() + timedelta(days=days)):
            assert works(first) == is_valid
    admin_client.post(f"{PAGE}{User.objects.get(email=NORA).pk}/again/")
    second = link_in(smtp.messages[1].get_content())
    assert works(second) and not works(first)
    User.objects.filter(email=NORA).update(is_active=False)
    assert not works(second)


def test_without_a_mailbox_the_link_is_shown_once(admin_client):
    assert works(link_in(invite(admin_client).text))
    assert "/admin/invitation/" not in admin_client.get(PAGE).text


def test_so_it_is_when_the_mail_is_refused(admin_client, smtp):
    smtp.refuse[NORA] = "550 5.1.1 No such user"
    page = invite(admin_client).text
    assert "could not be mailed" in page and "No such user" in page and works(link_in(page))


@pytest.mark.parametrize(("email", "said"), [("ADMIN@example.com", "already"), ("nora@lirves.example", "No mail can")])
def test_a_wrong_address_makes_no_account(admin_client, dns, email, said):
    dns.missing.add("lirves.example")
    assert said in invite(admin_client, email).text and User.objects.count() == 1


def test_changing_settings_is_not_enough_to_make_accounts(client, db):
    user = User.objects.create_user("ines", is_staff=True)
    user.user_permissions.add(Permission.objects.get(codename="change_setting"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    assert invite(client).status_code == 403
