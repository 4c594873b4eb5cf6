from base64 import b32encode
from textwrap import wrap
from typing import Any
from urllib.parse import urlsplit

import segno
from django import forms
from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth import views as auth_views
from django.contrib.auth.forms import PasswordResetForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import reverse_lazy
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext, gettext_lazy
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST
from django.views.generic.base import ContextMixin
from django_otp.plugins.otp_totp.models import TOTPDevice

from betfrika.accounts import first_password, invitations, two_factor
from betfrika.accounts.forms import OwnDetailsForm, OwnPasswordForm
from betfrika.lib import public_address, throttle
from betfrika.lib.admin import StaffRequest
from betfrika.lib.mail import smtp
from organizations.outreach import handover

RESET_MAILS_AN_HOUR = 3


class CodeForm(forms.Form):
    code = forms.CharField(
        label=gettext_lazy("Code from your authenticator app"),
        max_length=12,
        widget=forms.TextInput({"inputmode": "numeric", "autocomplete": "one-time-code", "autofocus": True}),
    )


@sensitive_post_parameters()
def welcome(request: StaffRequest) -> HttpResponse:
    """The first login: a password of one's own, and the name and address that mailings need."""
    if not first_password.is_in_use(request):
        return redirect("admin:index")
    details = OwnDetailsForm(request.POST or None, instance=request.user)
    password = OwnPasswordForm(request.user, request.POST or None)
    if details.is_valid() and password.is_valid():
        details.save()
        password.save()
        first_password.forget(request.user)
        update_session_auth_hash(request, request.user)
        messages.success(request, gettext("Your new password is saved."))
        return redirect("admin:index")
    return _render(request, "accounts/welcome.html", gettext("Welcome"), {"forms": [details, password]})


def own_details(request: StaffRequest) -> HttpResponse:
    form = OwnDetailsForm(request.POST or None, instance=request.user)
    if form.is_valid():
        form.save()
        messages.success(request, gettext("Your name and e-mail address are saved."))
        return redirect("admin:index")
    return _render(request, "accounts/own_details.html", gettext("Your name and e-mail address"), {"form": form})


def code(request: StaffRequest) -> HttpResponse:
    """Ask for a code; the first time, show what the app must scan."""
    device = two_factor.offered_device(request.user)
    form = CodeForm(request.POST or None)
    if _accepted(request, form, device):
        if not device.confirmed:
            messages.success(request, gettext("Two-factor login is on."))
        target = request.GET.get("next", "")
        own = target.startswith("/") and url_has_allowed_host_and_scheme(target, allowed_hosts=None)
        return redirect(target if own else "admin:index")
    context: dict[str, Any] = {"form": form, "must": two_factor.device_of(request.user)}
    if not device.confirmed:
        context["picture"] = segno.make(device.config_url).svg_data_uri(scale=4, light="#fff")
        context["key"] = " ".join(wrap(b32encode(device.bin_key).decode(), 4))
    return _render(request, "accounts/code.html", gettext("Two-factor login"), context)


def own_two_factor(request: StaffRequest) -> HttpResponse:
    """Where users switch it on, off, or over to a new phone."""
    device = two_factor.device_of(request.user)
    if not device:
        return redirect("two_factor_code")
    form = CodeForm(request.POST or None)
    if _accepted(request, form, device):
        two_factor.reset(request.user)
        messages.success(request, gettext("The authenticator app was removed from your account."))
        return redirect("admin:index")
    context = {"form": form, "required": device.name == two_factor.REQUIRED}
    return _render(request, "accounts/own_two_factor.html", gettext("Two-factor login"), context)


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    context = {"minutes": int(settings.AXES_COOLOFF_TIME.total_seconds() // 60)}
    return _render(request, "accounts/locked_out.html", gettext("Too many wrong passwords"), context, status=429)


class InAdmin(ContextMixin):
    request: HttpRequest

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return admin.site.each_context(self.request) | super().get_context_data(**context)


class ResetForm(PasswordResetForm):
    def send_mail(self, subject: str, body: str, context: dict[str, Any], _from: Any, to: str, **kwargs: Any) -> None:  # type: ignore[override]
        smtp.send(smtp.new_mail(to, render_to_string(subject, context), render_to_string(body, context)))


class AskForReset(InAdmin, auth_views.PasswordResetView):
    form_class = ResetForm
    template_name = "accounts/ask_for_reset.html"
    title = gettext_lazy("Forgotten password")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(mail_works=smtp.is_set_up(), **context)

    def form_valid(self, form: PasswordResetForm) -> HttpResponse:
        if not throttle.allow_client(self.request, "password reset"):
            return throttle.too_many(self.request)
        mailbox = form.cleaned_data["email"].casefold()
        if smtp.is_set_up() and throttle.allow("password reset mail", mailbox, RESET_MAILS_AN_HOUR):
            # Sent at once and not queued: whoever can read the queue could take over the account.
            public = urlsplit(public_address.for_staff(self.request))
            form.save(
                domain_override=public.netloc,
                use_https=public.scheme == "https",
                subject_template_name="accounts/reset_subject.txt",
                email_template_name="accounts/reset_mail.txt",
            )
        messages.success(self.request, gettext("If an account has this address, a link is on its way there."))
        return redirect("admin:login")


class ChoosePassword(InAdmin, auth_views.PasswordResetConfirmView):
    template_name = "accounts/choose_password.html"
    success_url = reverse_lazy("admin:login")

    def form_valid(self, form: Any) -> HttpResponse:
        first_password.forget(form.user)
        messages.success(self.request, gettext("Your password is changed. You can log in with it now."))
        return super().form_valid(form)


class AcceptInvitation(InAdmin, auth_views.PasswordResetConfirmView):
    template_name = "accounts/accept_invitation.html"
    title = gettext_lazy("Welcome")
    token_generator = invitations.Tokens()
    post_reset_login = True
    post_reset_login_backend = "django.contrib.auth.backends.ModelBackend"
    success_url = reverse_lazy("admin:index")

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context) | ({} if self.validlink else {"title": gettext("Invitation")})


def _accepted(request: HttpRequest, form: CodeForm, device: TOTPDevice) -> bool:
    if not form.is_valid():
        return False
    if two_factor.accept(request, device, form.cleaned_data["code"]):
        return True
    form.add_error("code", gettext("This code was not accepted. Wait for the app’s next code and try again."))
    return False


def _render(
    request: HttpRequest, template: str, title: str, context: dict[str, Any], status: int = 200
) -> HttpResponse:
    return render(request, template, admin.site.each_context(request) | context | {"title": title}, status=status)


@require_POST
def dismiss_handover(request: StaffRequest, pk: int) -> HttpResponse:
    handover.dismiss(pk, request.user)
    return redirect("admin:index")
