from typing import Any

from django.utils.translation import gettext as _

from betfrika import clock
from betfrika.lib import commands
from privacy.erasure import retention


class Command(commands.Command):
    help = "Delete whatever would expire before the next hourly purge."

    def handle(self, *args: Any, **options: Any) -> None:
        clock.recover()
        taken = retention.purge()
        if taken is None:
            self.stderr.write(_("Another purge is under way."))
        else:
            self.stderr.write(_("Expired entries deleted or emptied: %(count)s") % {"count": taken}, style_func=str)
