from argparse import ArgumentParser
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import CommandError
from django.utils.translation import gettext as _

from betfrika.accounts import two_factor
from betfrika.lib import commands


class Command(commands.Command):
    help = "Forget an account's authenticator app, for when the only administrator has lost their phone."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username")

    def handle(self, *args: Any, username: str, **options: Any) -> None:
        if not (user := User.objects.filter(username=username).first()):
            raise CommandError(_("There is no account named %(name)s.") % {"name": username})
        two_factor.reset(user)
        self.stdout.write(_("They can now set up an authenticator app anew."))
