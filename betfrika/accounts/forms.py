from typing import Any

from django import forms
from django.contrib.auth.forms import SetPasswordForm
from django.contrib.auth.models import Group, User
from django.db.models import Q, QuerySet
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.forms import AuthenticationForm

from betfrika.accounts import groups
from betfrika.lib.mail import domains, smtp
from organizations.values.emails import MAILBOX


class MailboxField(forms.EmailField):
    """An address that we can write to."""

    def clean(self, value: Any) -> str:
        address = super().clean(value)
        if address and not MAILBOX.fullmatch(smtp.wire_address(address).lower()):
            raise forms.ValidationError(_("This is not an e-mail address, such as info@example.org."))
        return address


def domain_fault(address: str) -> str:
    """Empty unless the DNS says that mail to this address cannot arrive."""
    domain = address.rpartition("@")[2]
    if not domains.takes_no_mail(domain):
        return ""
    return gettext("No mail can be delivered to %(domain)s. Check the spelling.") % {"domain": domain}


def accounts_named(name: str) -> QuerySet[User]:
    return User.objects.filter(Q(email__iexact=name) | Q(username__iexact=name))


def checked_address(address: str, owner: User | None = None) -> str:
    """An account's address gets replies, objections among them, and is a name to log in with."""
    if not address:
        return address
    is_new = not owner or address.lower() != owner.email.lower()
    if is_new and any(account != owner for account in accounts_named(address)):
        raise forms.ValidationError(_("An account has this address already."))
    if fault := domain_fault(address):
        raise forms.ValidationError(fault)
    return address


class LoginForm(AuthenticationForm):
    def clean_username(self) -> str:
        """Also takes the account's address, and capitals. Done here, so wrong passwords count against one name."""
        typed = self.cleaned_data["username"]
        names = list(accounts_named(typed).values_list("username", flat=True))
        if typed in names:
            return typed
        return names[0] if len(names) == 1 else typed.lower()


class OwnDetailsForm(forms.ModelForm):
    first_name = forms.CharField(label=_("First name"), max_length=150)
    last_name = forms.CharField(label=_("Last name"), max_length=150, required=False)
    email = MailboxField(
        label=_("E-mail address"),
        max_length=254,
        help_text=_("For replies to your mailings, for test messages, and for a forgotten password."),
    )

    class Meta:
        model = User
        fields = ["first_name", "last_name", "email"]

    def clean_email(self) -> str:
        return checked_address(self.cleaned_data["email"], self.instance)


class OwnPasswordForm(SetPasswordForm):
    def clean_new_password1(self) -> str:
        password = self.cleaned_data["new_password1"]
        if self.user.check_password(password):
            raise forms.ValidationError(_("Choose another password than the one that you were given."))
        return password


class GroupsField(forms.ModelMultipleChoiceField):
    def __init__(self, **kwargs: Any) -> None:
        help_text = _(
            "Outreach works with organizations and mailings. The privacy officer decides on objections and "
            "requests. An administrator can do everything."
        )
        super().__init__(Group.objects.order_by("pk"), label=_("Groups"), help_text=help_text, **kwargs)

    def label_from_instance(self, group: Any) -> str:
        return gettext(group.name)


class InvitationForm(forms.Form):
    first_name = forms.CharField(label=_("First name"), max_length=150)
    last_name = forms.CharField(label=_("Last name"), max_length=150, required=False)
    email = MailboxField(label=_("E-mail address"), max_length=150, help_text=_("They log in with this address."))
    groups = GroupsField(
        widget=forms.CheckboxSelectMultiple, initial=lambda: Group.objects.filter(name=groups.OUTREACH)
    )

    def clean_email(self) -> str:
        return checked_address(self.cleaned_data["email"].lower())
