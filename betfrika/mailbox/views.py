from collections.abc import Callable
from dataclasses import asdict
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import admin, messages
from django.contrib.auth.decorators import permission_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_POST

from betfrika.accounts.groups import CHANGE_SETTINGS
from betfrika.lib import public_address, setting
from betfrika.lib.admin import StaffRequest
from betfrika.lib.mail import account as accounts
from betfrika.lib.mail import smtp
from betfrika.mailbox import connecting, domain_check, providers
from betfrika.mailbox.forms import PasswordForm, SelectorForm, SignInForm
from betfrika.setup import checklist
from organizations.outreach.inbox import reading

LOOPBACK_NUMBERS = ("127.0.0.1", "::1")


def for_administrators(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    return admin.site.admin_view(permission_required(CHANGE_SETTINGS, raise_exception=True)(view))


@for_administrators
def mailbox(request: StaffRequest) -> HttpResponse:
    if not (account := accounts.current()):
        return _providers_page(request)
    provider, (name, address) = providers.of(account), smtp.sender(account)
    domain = address.rpartition("@")[2].lower()
    selector = accounts.dkim_selector(account, domain)
    form = SelectorForm(request.POST or None, initial={"selector": selector})
    if form.is_valid():
        accounts.save_dkim_selector(account, domain, form.cleaned_data["selector"])
        return redirect(reverse("mailbox") + "#domain")
    is_ours = domain and not domain_check.is_the_providers(domain, provider)
    findings = domain_check.findings(domain, provider, selector) if is_ours else []
    context = {
        # Not the account itself, so that no template can show a secret.
        "smtp": account.smtp,
        "imap": account.imap,
        "inbox": reading.state(),
        "user": account.user if account.password or account.grant else "",
        "signs_in": bool(account.grant),
        "provider": provider,
        "provider_name": setting.get("MAIL_PROVIDER"),
        "sender_name": name,
        "address": address,
        "trouble": checklist.mailbox_trouble(),
        "is_fixed": accounts.is_fixed(),
        "sender_is_fixed": bool(settings.EMAIL_FROM),
        "change_url": _form_url(account),
    }
    return _render(
        request,
        "mailbox/mailbox.html",
        box=context,
        next_step=checklist.next_step(after="mailbox"),
        domain=domain,
        findings=findings,
        requests=[finding.request for finding in findings if finding.request],
        form=form,
        asks_for_selector=selector or any(one.subject == "DKIM" and one.request for one in findings) or form.errors,
    )


@for_administrators
def choose_provider(request: StaffRequest) -> HttpResponse:
    return redirect("mailbox") if accounts.is_fixed() else _providers_page(request)


@sensitive_post_parameters()
@for_administrators
def connect(request: StaffRequest, key: str, by_password: bool = False) -> HttpResponse:
    if not (provider := providers.PROVIDERS.get(key)):
        raise Http404
    if accounts.is_fixed():
        return redirect("mailbox")
    if provider.oauth and not by_password:
        return _connect_by_sign_in(request, provider)
    form = PasswordForm(request.POST or None, provider, accounts.saved())
    if form.is_valid():
        trial = connecting.connect(form.account, form.name_for_the_policy())
        _note(request, trial)
        if trial.sends:
            return _connected(request, trial)
    return _render(request, "mailbox/password.html", provider=provider, form=form)


def _connect_by_sign_in(request: StaffRequest, provider: providers.Provider) -> HttpResponse:
    last = connecting.last_sign_in()
    earlier = last.account if last and last.account.provider == provider.key else accounts.saved()
    form = SignInForm(request.POST or None, provider, earlier)
    own_url = _own_url(request, reverse("mailbox_signed_in"))
    return_url = _as_registered(own_url)
    if form.is_valid():
        return redirect(connecting.begin_sign_in(form.account, request.user.pk, own_url, return_url))
    is_accepted = return_url.startswith("https:") or urlsplit(return_url).hostname == "localhost"
    context = {"provider": provider, "form": form, "return_url": return_url, "return_url_is_accepted": is_accepted}
    return _render(request, f"mailbox/{provider.key}.html", **context)


@require_GET
def back_from_provider(request: HttpRequest) -> HttpResponse:
    """Whoever is logged in at 127.0.0.1 comes back to localhost, where the browser sends no login. Lead them on."""
    sign_in = connecting.last_sign_in()
    if sign_in and sign_in.awaits(request.GET.get("state", "")):
        began_at = urlsplit(sign_in.began_at_url)
        if began_at.hostname in LOOPBACK_NUMBERS and request.get_host() != began_at.netloc:
            return redirect(f"{sign_in.began_at_url}?{request.GET.urlencode()}")
    return _finish_sign_in(request)


@for_administrators
def _finish_sign_in(request: StaffRequest) -> HttpResponse:
    sign_in, answer = connecting.last_sign_in(), request.GET
    if not (sign_in and sign_in.awaits(answer.get("state", "")) and sign_in.user_id == request.user.pk):
        messages.error(request, _("This sign-in is no longer valid. Please connect the mailbox again."))
        return redirect("mailbox")
    refusal = answer.get("error_description") or answer.get("error", "")
    trial = connecting.finish_sign_in(sign_in, answer.get("code", ""), refusal)
    _note(request, trial)
    return _connected(request, trial) if trial.sends else redirect(_form_url(sign_in.account))


@for_administrators
@require_POST
def try_out(request: StaffRequest) -> HttpResponse:
    if (account := accounts.current()) and smtp.is_set_up():
        _note(request, connecting.try_again(account))
    return redirect("mailbox")


@for_administrators
@require_POST
def disconnect(request: StaffRequest) -> HttpResponse:
    if not accounts.is_fixed():
        accounts.disconnect()
        messages.success(request, _("The mailbox is disconnected, and its password or permission is deleted here."))
    return redirect("mailbox")


def _providers_page(request: HttpRequest) -> HttpResponse:
    context = {"providers": providers.PROVIDERS.values(), "is_connected": bool(accounts.saved())}
    return _render(request, "mailbox/providers.html", has_sign_in=bool(connecting.last_sign_in()), **context)


def _connected(request: HttpRequest, trial: connecting.Trial) -> HttpResponse:
    if trial.reading and not trial.reads:
        messages.warning(request, _("The mailbox is connected for sending only, because its inbox did not open."))
    else:
        messages.success(request, _("The mailbox is connected."))
    return redirect("mailbox")


def _form_url(account: accounts.Account) -> str:
    provider = providers.PROVIDERS.get(account.provider, providers.OTHER)
    return reverse(
        "mailbox_password" if provider.oauth and not account.grant else "mailbox_connect", args=[provider.key]
    )


def _own_url(request: HttpRequest, path: str) -> str:
    public = public_address.confirmed()
    # Behind a proxy, the request may not tell that the browser speaks https.
    return public + path if urlsplit(public).netloc == request.get_host() else request.build_absolute_uri(path)


def _as_registered(url: str) -> str:
    """Microsoft's form takes an address without https only if it says "localhost"."""
    parts = urlsplit(url)
    if parts.hostname not in LOOPBACK_NUMBERS:
        return url
    return parts._replace(netloc=f"localhost:{parts.port}" if parts.port else "localhost").geturl()


def _note(request: HttpRequest, trial: connecting.Trial) -> None:
    """For the next page to show."""
    request.session["mailbox_steps"] = [asdict(step) for step in trial.steps]


def _render(request: HttpRequest, template: str, **context: Any) -> HttpResponse:
    shared = {"title": _("The mailbox"), "steps": request.session.pop("mailbox_steps", [])}
    return render(request, template, admin.site.each_context(request) | shared | context)
