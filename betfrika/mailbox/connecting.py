"""Trying a mailbox step by step, and keeping it if it sends."""

import secrets
import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace

from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from betfrika.lib import setting
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import imap, oauth, smtp
from betfrika.lib.mail.account import Account
from betfrika.lib.mail.smtp import NotConnected, Outcome
from betfrika.lib.mail.trouble import Cause, Trouble, quoted
from betfrika.mailbox import providers
from organizations.outreach.inbox import reading

SIGN_IN_SECONDS = 3600


@dataclass
class Step:
    name: str
    trouble: str = ""  # empty if it worked
    answer: str = ""  # the server's own words
    cause: Cause | None = None  # if we did not get in


@dataclass
class Trial:
    sending: list[Step]  # they end at the first that fails
    reading: Step | None = None

    @property
    def sends(self) -> bool:
        return not self.sending[-1].trouble

    @property
    def reads(self) -> bool:
        return bool(self.reading and not self.reading.trouble)

    @property
    def steps(self) -> list[Step]:
        return [*self.sending, *filter(None, [self.reading])]


def connect(account: Account, provider_name: str) -> Trial:
    """A mailbox that fails leaves the earlier one in place. One that only sends is kept as such."""
    trial = try_out(account)
    if trial.sends:
        accounts.save(account if trial.reads else replace(account, imap=None))
        reading.forget_trouble()
        if provider_name:
            setting.save("MAIL_PROVIDER", provider_name)
    return trial


def try_again(account: Account) -> Trial:
    """For the mailbox in use, of which we keep whether it still lets us in."""
    trial = try_out(account)
    accounts.note_login(trial.sending[-1].cause)
    if trial.reads:
        reading.forget_trouble()
    return trial


def try_out(account: Account) -> Trial:
    """Sends one message, to the mailbox itself."""
    trial = Trial([])
    for step in _sending(account):
        trial.sending.append(step)
        if step.trouble:
            return trial
    if account.imap:
        trial.reading = _reading(account)
    return trial


def _sending(account: Account) -> Iterator[Step]:
    sender = smtp.sender(account)[1]
    name = _("Reach %(server)s") % {"server": account.smtp}
    try:
        with smtp.reach(account) as server:
            yield Step(name)
            if account.password or account.grant:
                name = _("Log in as %(user)s") % {"user": account.user}
                smtp.log_in(server, account)
                yield Step(name)
            not_ours = _("The server takes no mail from this address. It must be the mailbox’s own, or an alias of it.")
            answer = smtp.try_sender(server, sender)
            yield Step(_("Send as %(address)s") % {"address": sender}, not_ours if answer else "", answer)
            recipient = sender if accounts.is_fixed() else account.address
            text = _("This message shows that Betfrika can send mail from this mailbox. You can delete it.")
            outcome, answer = smtp.hand_over(server, smtp.new_mail(recipient, _("Test from Betfrika"), text, account))
            yield Step(_("Send a test message to %(address)s") % {"address": recipient}, _not_sent(outcome), answer)
    except NotConnected as error:
        trouble = str(error.cause.label)
        if error.cause == Cause.PASSWORD and account.password != account.password.strip():
            trouble += " " + _("The password begins or ends with a space. Was that copied by mistake?")
        yield Step(name, trouble, error.answer, error.cause)


def _not_sent(outcome: Outcome) -> str:
    later = _("The server cannot take it now. Try again in a few minutes.")
    not_allowed = _("The server does not let this mailbox send it. Show its answer to your provider.")
    return {
        Outcome.SENT: "",
        Outcome.UNKNOWN: str(Cause.LINE_BROKE.label),
        Outcome.NO_SUCH_RECIPIENT: _("The server says that this address does not exist. Check its spelling."),
        Outcome.RECIPIENT_REFUSED: _("The server refuses mail to this address."),
        Outcome.LATER: later,
        Outcome.DOWN: later,
        Outcome.LOGIN: _("The server wants another kind of login before it takes mail."),
        Outcome.UNCLEAR: not_allowed,
        Outcome.REFUSED: not_allowed,
    }[outcome]


def _reading(account: Account) -> Step:
    name = _("Open the inbox at %(server)s") % {"server": account.imap}
    try:
        with imap.inbox(account):
            return Step(name)
    except Trouble as error:
        return Step(name, str(error.cause.label), error.answer)


@dataclass
class SignIn:
    """A visit to Microsoft's or Google's pages. It is kept in the encrypted secret, as it holds the app's own."""

    account: Account
    user_id: int
    began_at_url: str  # our page for the way back, under the name by which the administrator is logged in
    return_url: str  # the same page, as it is registered at the provider
    state: str
    verifier: str
    expires_at: float

    def awaits(self, state: str) -> bool:
        return time.time() < self.expires_at and constant_time_compare(state, self.state)


def begin_sign_in(account: Account, user_id: int, began_at_url: str, return_url: str) -> str:
    """Gives the provider's address, to which the browser must go."""
    state, verifier = secrets.token_urlsafe(32), secrets.token_urlsafe(64)
    sign_in = SignIn(account, user_id, began_at_url, return_url, state, verifier, time.time() + SIGN_IN_SECONDS)
    with accounts.changing() as secret:
        secret["sign_in"] = asdict(sign_in)
    return oauth.sign_in_url(account, return_url, state, verifier)


def last_sign_in() -> SignIn | None:
    """One that failed stays, because the provider shows an app's secret only once and the next try needs it."""
    fields = accounts.stored().get("sign_in")
    return SignIn(**fields | {"account": accounts.from_fields(fields["account"])}) if fields else None


def finish_sign_in(sign_in: SignIn, code: str, refusal: str) -> Trial:
    with accounts.changing() as secret:
        if "sign_in" in secret:
            secret["sign_in"]["expires_at"] = 0  # the way back works once
    provider = providers.of(sign_in.account)
    name = _("Sign in at %(provider)s") % {"provider": provider.name}
    try:
        if not code:
            raise Trouble(Cause.DECLINED, quoted(refusal))
        account = oauth.redeem(sign_in.account, code, sign_in.return_url, sign_in.verifier)
    except Trouble as error:
        return Trial([Step(name, str(error.cause.label), error.answer)])
    trial = connect(account, provider.name)
    trial.sending.insert(0, Step(name))
    return trial
