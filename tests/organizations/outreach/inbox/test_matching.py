from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.utils import timezone

from organizations.models.message import Message
from organizations.models.outreach import Outgoing, PartnerContact
from organizations.outreach.inbox import filing
from tests.helpers import make_contact
from tests.organizations.outreach.helpers import club, later, send
from tests.organizations.outreach.inbox.messages import arrives, mail, written_to

pytestmark = pytest.mark.usefixtures("staff", "smtp")


def whose(message):
    return message and (message.organization, message.outgoing, message.is_uncertain)


def test_the_thread_outranks_a_quoted_link_and_the_address():
    (lire, sent), (_other, to_other) = written_to(), written_to("autre")
    message = arrives("info@autre.example", answering=sent, quoted_tokens=[to_other.token])
    assert whose(message) == (lire, sent, False)


def test_a_quoted_link_outranks_the_address_when_the_provider_rewrote_the_id():
    (lire, sent), _other = written_to(), written_to("autre")
    message = arrives("info@autre.example", references=["<rewritten@relay.example>"], quoted_tokens=[sent.token])
    assert whose(message) == (lire, sent, False)


def test_an_answer_to_their_own_reply_stays_in_the_thread():
    lire, sent = written_to()
    first = arrives("mireille@gmail.com", answering=sent)
    assert whose(arrives("paul@gmail.com", answering=first)) == (lire, sent, False)


def test_an_address_leads_to_the_latest_message_that_they_had_got():
    lire, first = written_to()
    with later(days=40):
        send()
        second = Outgoing.objects.latest("pk")
        assert whose(arrives()) == (lire, second, False)
        assert whose(filing.file(mail(), at=first.at + timedelta(days=1))) == (lire, first, False)
        assert whose(filing.file(mail(), at=first.at - timedelta(days=1))) == (lire, None, False)


def test_a_partner_contact_and_whoever_answered_before_are_known():
    lire, sent = written_to()
    PartnerContact.objects.create(organization=lire, name="Paul Essomba", email="paul@gmail.com")
    arrives("mireille@gmail.com", answering=sent)
    assert [whose(arrives(one)) for one in ("paul@gmail.com", "mireille@gmail.com")] == [(lire, sent, False)] * 2


def test_a_mailbox_that_we_wrote_to_is_known_after_its_row_is_gone():
    lire, sent = written_to(mailbox="clublire@gmail.com")
    lire.contacts.all().delete()
    assert whose(arrives("clublire@gmail.com")) == (lire, sent, False)


def test_an_address_of_several_records_is_uncertain_unless_we_wrote_to_one():
    first, second = club("un", mailbox="cure@gmail.com"), club("deux", mailbox="cure@gmail.com")
    assert whose(arrives("cure@gmail.com")) == (first, None, True)
    first.stage = "partner"  # whom a mailing leaves out
    first.save()
    send()
    assert whose(arrives("cure@gmail.com")) == (second, Outgoing.objects.get(), False)


def test_a_domain_is_only_a_hint():
    lire, _sent = written_to()
    first = arrives("tresorier@lire.example")
    assert whose(first) == (lire, None, True)
    assert whose(arrives("tresorier@lire.example", answering=first)) == (lire, None, True)


def test_so_is_a_domain_under_theirs():
    lire, _sent = written_to()
    assert whose(arrives("cure@mail.lire.example")) == (lire, None, True)


def test_a_former_colleague_is_heard():
    User.objects.create(username="former", email="tom@gmail.com", is_active=False)
    lire, sent = written_to()
    assert whose(arrives("tom@gmail.com", answering=sent)) == (lire, sent, False)


def test_a_free_mail_or_shared_domain_is_no_hint():
    club("libre", mailbox="libre@gmail.com", website="https://gmail.com/")
    club("diocese")
    make_contact(club("paroisse"), "email", "paroisse@diocese.example")
    assert [arrives(one) for one in ("x@gmail.com", "x@diocese.example", "x@inconnu.example", "")] == [None] * 4
    assert not Message.objects.exists()


@pytest.mark.parametrize("address", ["odile@betfrika.example", "partners@betfrika.example"])
def test_what_we_pass_on_ourselves_is_no_reply(address):
    _lire, sent = written_to()
    assert arrives(address, answering=sent, quoted_tokens=[sent.token]) is None


def test_a_colleague_without_an_account_is_put_before_staff():
    lire, sent = written_to()
    assert whose(arrives("direction@betfrika.example", answering=sent)) == (lire, sent, True)


def test_a_colleague_is_heard_at_an_address_that_a_mailing_went_to():
    User.objects.create(username="volunteer", email="Info@lire.example", is_staff=True)
    lire, sent = written_to()
    assert whose(arrives(answering=sent)) == (lire, sent, False)


def test_a_wrong_clock_puts_no_reply_before_our_message_or_in_the_future():
    _lire, sent = written_to()
    assert arrives(answering=sent, sent_at=sent.at - timedelta(days=400)).at == sent.at
    assert arrives(answering=sent, sent_at=sent.at + timedelta(days=400)).at <= timezone.now()
