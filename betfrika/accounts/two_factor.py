"""Two-factor login. An account has at most one device, whose name says whether an administrator requires it."""

from urllib.parse import urlencode

import django_otp
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django_otp.middleware import is_verified
from django_otp.plugins.otp_totp.models import TOTPDevice

from betfrika.middleware import View

REQUIRED, VOLUNTARY = "required", "voluntary"
OPEN_WITHOUT_CODE = ("/admin/login/", "/admin/logout/", "/admin/password-reset/", "/admin/invitation/", "/admin/code/")


def device_of(user: User) -> TOTPDevice | None:
    """The device whose code the user must give; it may be yet to be set up."""
    return TOTPDevice.objects.filter(Q(confirmed=True) | Q(name=REQUIRED), user=user).first()


def is_required(user: User) -> bool:
    return TOTPDevice.objects.filter(user=user, name=REQUIRED).exists()


@transaction.atomic
def require(user: User, required: bool) -> None:
    if required == is_required(user):
        return
    devices = TOTPDevice.objects.filter(user=user)
    devices.filter(confirmed=False).delete()
    if not devices.update(name=REQUIRED if required else VOLUNTARY) and required:
        TOTPDevice.objects.create(user=user, name=REQUIRED, confirmed=False)


@transaction.atomic
def reset(user: User) -> None:
    """Forget the app, as after a lost phone. Where two-factor login is required, it stays so."""
    required = is_required(user)
    TOTPDevice.objects.filter(user=user).delete()
    require(user, required)


def offered_device(user: User) -> TOTPDevice:
    return TOTPDevice.objects.filter(user=user).first() or TOTPDevice.objects.create(
        user=user, name=VOLUNTARY, confirmed=False
    )


@transaction.atomic
def accept(request: HttpRequest, device: TOTPDevice, code: str) -> bool:
    """A code works once, and each wrong one doubles the wait before the next is looked at."""
    device = TOTPDevice.objects.select_for_update().get(pk=device.pk)
    if not device.verify_token("".join(code.split())):
        return False
    device.confirmed = True
    device.save()
    request.session.cycle_key()
    django_otp.login(request, device)
    return True


def code_first(view: View) -> View:
    """Middleware: between the password and the code, the admin stays closed."""

    def middleware(request: HttpRequest) -> HttpResponse:
        guarded = request.path_info.startswith("/admin/") and not request.path_info.startswith(OPEN_WITHOUT_CODE)
        user = request.user
        if guarded and user.is_authenticated and not is_verified(user) and device_of(user):
            return redirect(f"{reverse('two_factor_code')}?{urlencode({'next': request.path})}")
        return view(request)

    return middleware
