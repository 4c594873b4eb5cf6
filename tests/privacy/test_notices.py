from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone
from django.utils.functional import lazy
from django.utils.translation import get_language

from privacy import notices
from privacy.erasure import files
from privacy.models import Notice
from tests.cluster.servers import free_port

pytestmark = pytest.mark.django_db

ADDRESS = "ines@post.example"


def send_after(**delta):
    with time_machine.travel(timezone.now() + timedelta(**delta)):
        notices.send_due()


def state():
    return Notice.objects.get().state


def test_a_notice_is_sent_once_in_its_language_and_no_copy_stays(smtp):
    notices.queue(
        ADDRESS, "Number %(number)s\nBcc: x@post.example", lazy(get_language, str)(), {"number": 7}, language="nl"
    )
    notices.send_due(), notices.send_due()
    (message,) = smtp.messages
    assert (message["To"], message["Bcc"], message.get_content().strip()) == (ADDRESS, None, "nl")
    assert list(Notice.objects.values_list("state", "recipient", "body")) == [("sent", "", "")]


def test_of_notices_with_one_key_the_first_counts(smtp):
    for subject in ("First", "Second"):
        notices.tell_administrators(subject, "", once="cap")
    notices.send_due()
    assert [message["Subject"] for message in smtp.messages] == ["First"]


def test_it_tries_again_while_the_server_is_down_or_busy(smtp, settings):
    url, settings.EMAIL_URL = settings.EMAIL_URL, f"smtp://office%40betfrika.example@127.0.0.1:{free_port()}"
    notices.queue(ADDRESS, "Hello", "")
    notices.send_due()
    settings.EMAIL_URL, smtp.refuse[ADDRESS] = url, "451 Later"
    send_after(minutes=2)
    assert (state(), smtp.messages) == ("waiting", [])
    smtp.refuse.clear()
    send_after(minutes=10)
    assert (state(), len(smtp.messages)) == ("sent", 1)


@pytest.mark.parametrize(("reply", "days"), [("550 No such mailbox", 1), ("451 Later", 7)])
def test_what_cannot_be_delivered_is_left_to_a_person(smtp, reply, days):
    smtp.refuse[ADDRESS] = reply
    notices.queue(ADDRESS, "Hello", "")
    for day in range(days):
        send_after(days=day * 2)
    assert state() == "failed"


def test_a_notice_that_may_have_gone_out_is_not_sent_again(smtp):
    notices.queue(ADDRESS, "Hello", "")
    Notice.objects.update(state="sending")
    send_after(hours=1)
    assert (state(), smtp.messages) == ("failed", [])


def test_without_a_server_it_goes_to_a_file_and_never_counts_as_sent():
    notices.queue("ohne@post.example", "Hello", "Text")
    notices.send_due()
    assert state() == "no_server"
    assert any("ohne@post.example" in text for _, text in files.mail_texts())
    notices.mark_sent_by_hand(Notice.objects.get())
    assert not any("ohne@post.example" in text for _, text in files.mail_texts())


@pytest.mark.parametrize(
    "answer",
    [
        "451 4.7.1 Rate limit exceeded, try again later",
        "452 4.2.2 Mailbox over quota",
        "421 4.7.0 Too many connections",
    ],
)
def test_notice_is_retried_after_a_passing_refusal(smtp, answer):
    smtp.refuse["anna@lesehaus.example"] = answer
    notices.queue("anna@lesehaus.example", "Your request", "Link")
    notices.send_due()
    assert Notice.objects.get().state == "waiting"
