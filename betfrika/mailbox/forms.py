"""What an administrator enters to connect a mailbox."""

import contextlib
import ipaddress
from dataclasses import replace
from typing import Any

from django import forms
from django.conf import settings
from django.core.validators import RegexValidator, validate_domain_name, validate_email
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from betfrika.lib import setting
from betfrika.lib.mail import smtp
from betfrika.lib.mail.account import STARTTLS, TLS, Account, Grant, Server
from betfrika.mailbox.providers import Provider

# "None" is not among them: no password that is typed here travels unencrypted.
ENCRYPTIONS = [(TLS, "SSL/TLS"), (STARTTLS, "STARTTLS")]
SERVER_FIELDS = ["user", "smtp_host", "smtp_port", "smtp_encryption", "imap_host", "imap_port", "imap_encryption"]
TLS_PORTS = {"smtp": 465, "imap": 993}  # they never speak STARTTLS
NOT_AUTOFILLED = {"autocomplete": "new-password"}  # or the browser offers the administrator's own password
printable = RegexValidator(r"[\x00-\x1f\x7f]", _("This holds a line break or another hidden sign."), inverse_match=True)


class HostField(forms.CharField):
    def clean(self, value: Any) -> str:
        host = super().clean(value).lower()
        with contextlib.suppress(ValueError):
            return str(ipaddress.ip_address(host))
        try:
            if host not in ("", "localhost"):
                validate_domain_name(host)
            return host.encode("idna").decode().removesuffix(".")
        except (forms.ValidationError, UnicodeError):
            raise forms.ValidationError(gettext("Enter the server’s name only, such as mail.example.org.")) from None


class MailboxForm(forms.Form):
    """`earlier` is the account whose values it starts with. Its secret is never shown, but may be used again."""

    address = forms.EmailField(
        label=_("The mailbox’s address"),
        help_text=_("Our mail comes from this address. Take one that somebody reads, such as partners@example.org."),
    )
    provider_name = forms.CharField(
        label=_("The provider’s name"),
        max_length=100,
        validators=[printable],
        help_text=_("Our privacy policy names the company that delivers our mail."),
    )
    reads = forms.BooleanField(
        label=_("Betfrika may also read this mailbox"),
        required=False,
        help_text=_("Replies then show here by themselves. Betfrika changes nothing in the inbox."),
    )
    user = forms.CharField(
        label=_("User name, if it is not the address"), required=False, max_length=254, validators=[printable]
    )
    smtp_host = HostField(label=_("Server for sending (SMTP)"), max_length=253)
    smtp_port = forms.IntegerField(label=_("Port for sending"), min_value=1, max_value=65535)
    smtp_encryption = forms.ChoiceField(label=_("Encryption for sending"), choices=ENCRYPTIONS)
    imap_host = HostField(
        label=_("Server for reading (IMAP)"),
        max_length=253,
        required=False,
        help_text=_("Leave this empty for a mailbox that only sends."),
    )
    imap_port = forms.IntegerField(label=_("Port for reading"), min_value=1, max_value=65535, required=False)
    imap_encryption = forms.ChoiceField(label=_("Encryption for reading"), choices=ENCRYPTIONS, required=False)

    def __init__(self, data: Any, provider: Provider, earlier: Account | None) -> None:
        self.provider = provider
        self.earlier = earlier if earlier and earlier.provider == provider.key else None
        super().__init__(data, initial=self._initial())
        self.order_fields(["address", "password", "tenant", "client_id", "client_secret"])
        if provider.name or setting.is_fixed("MAIL_PROVIDER"):
            del self.fields["provider_name"]
        if settings.EMAIL_FROM:
            self.fields["address"].help_text = gettext(
                "Our mail comes from %(sender)s, which is fixed by EMAIL_FROM. This mailbox must be allowed to send so."
            ) % {"sender": smtp.sender()[1]}

    # The two parts of the page, each in the shape that admin/fields.html draws.

    def main_part(self) -> dict[str, list[forms.BoundField]]:
        return {"visible_fields": [field for field in self if field.name not in SERVER_FIELDS]}

    def server_part(self) -> dict[str, list[forms.BoundField]]:
        return {"visible_fields": [self[name] for name in SERVER_FIELDS]}

    def shows_servers(self) -> bool:
        return not self.provider.name or any(name in self.errors for name in SERVER_FIELDS)

    def clean_address(self) -> str:
        address = smtp.wire_address(self.cleaned_data["address"])
        if not address or '"' in address:
            raise forms.ValidationError(validate_email.message)
        return address

    def clean(self) -> None:
        if self.cleaned_data.get("imap_host") == "":
            self.cleaned_data["reads"] = False
        for name in ("imap_port", "imap_encryption"):
            if self.cleaned_data["reads"] and name not in self.errors and not self.cleaned_data[name]:
                self.add_error(name, self.fields[name].error_messages["required"])
        for use in ("smtp", "imap") if self.cleaned_data["reads"] else ("smtp",):
            port, encryption = (self.cleaned_data.get(f"{use}_{name}") for name in ("port", "encryption"))
            if (port, encryption) == (TLS_PORTS[use], STARTTLS):
                self.add_error(f"{use}_encryption", gettext("Port %(port)s needs SSL/TLS.") % {"port": port})
        if not self.errors:
            self.account = self._with_login(self._account())

    def name_for_the_policy(self) -> str:
        return self.cleaned_data.get("provider_name", self.provider.name)

    def _with_login(self, account: Account) -> Account:
        raise NotImplementedError

    def _account(self) -> Account:
        typed = self.cleaned_data
        sending, reading = (
            Server(typed[f"{use}_host"], typed[f"{use}_port"], typed[f"{use}_encryption"]) for use in ("smtp", "imap")
        )
        return Account(
            smtp=sending,
            imap=reading if typed["reads"] else None,
            address=typed["address"],
            user=typed["user"] or typed["address"],
            provider=self.provider.key,
        )

    def _initial(self) -> dict[str, Any]:
        initial: dict[str, Any] = {"reads": True}
        for use in ("smtp", "imap"):
            server = getattr(self.earlier, use, None) or getattr(self.provider, use)
            initial |= {f"{use}_{name}": value for name, value in vars(server).items()}
        if earlier := self.earlier:
            initial |= {"address": earlier.address, "reads": bool(earlier.imap)}
            initial |= {"user": "" if earlier.user == earlier.address else earlier.user}
            initial |= {"provider_name": setting.get("MAIL_PROVIDER")}
            if earlier.grant:
                initial |= {"tenant": earlier.grant.tenant, "client_id": earlier.grant.client_id}
        return initial


class PasswordForm(MailboxForm):
    password = forms.CharField(
        label=_("The mailbox’s password"),
        strip=False,
        max_length=500,
        validators=[printable],
        widget=forms.PasswordInput(NOT_AUTOFILLED),
        help_text=_("If you log in there with a second step, make an app password at your provider and enter that."),
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if self.earlier and self.earlier.password:
            self.fields["password"].required = False
            self.fields["password"].help_text = gettext("One is saved. Leave this empty to keep it.")

    def _with_login(self, account: Account) -> Account:
        if password := self.cleaned_data["password"]:
            return replace(account, password=password)
        earlier = self.earlier
        assert earlier  # or the field would be required
        # Otherwise anyone who gets at this page could have the password sent to a server of their own.
        if (account.user, account.smtp) == (earlier.user, earlier.smtp) and account.imap in (None, earlier.imap):
            return replace(account, password=earlier.password)
        self.add_error("password", gettext("The user or a server has changed, so enter the password again."))
        return account


class SignInForm(MailboxForm):
    tenant = forms.RegexField(
        r"^[A-Za-z0-9][A-Za-z0-9.-]*\Z", label=_("Directory (tenant) ID"), max_length=253, strip=True
    )
    client_id = forms.RegexField(r"^[\w.-]+\Z", label=_("Client ID"), max_length=200, strip=True)
    client_secret = forms.CharField(
        label=_("Client secret"), max_length=500, validators=[printable], widget=forms.PasswordInput(NOT_AUTOFILLED)
    )

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        if self.provider.key != "microsoft":
            del self.fields["tenant"]
        if self.earlier and self.earlier.grant:
            self.fields["client_secret"].required = False
            self.fields["client_secret"].help_text = gettext("One is saved. Leave this empty to keep it.")

    def _with_login(self, account: Account) -> Account:
        """Tokens are never carried over: each change goes through the provider's sign-in again."""
        typed = self.cleaned_data
        grant = Grant(typed["client_id"], typed["client_secret"], typed.get("tenant", ""))
        if not grant.client_secret:
            if self.earlier and self.earlier.grant and self.earlier.grant.client_id == grant.client_id:
                grant = replace(grant, client_secret=self.earlier.grant.client_secret)
            else:
                self.add_error("client_secret", gettext("This is another app, so enter its secret."))
        return replace(account, grant=grant)


class SelectorForm(forms.Form):
    selector = forms.RegexField(
        r"^[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*\Z",
        label=_("DKIM selector"),
        required=False,
        strip=True,
        max_length=100,
        help_text=_(
            "Your provider’s settings name it. It also stands after “s=” in the line “DKIM-Signature” in the source "
            "text of a message that you sent to another mailbox."
        ),
    )
