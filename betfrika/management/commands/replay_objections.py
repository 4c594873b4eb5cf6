from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from betfrika.backups import archive
from betfrika.backups.archive import FileCommand


class Command(FileCommand):
    help = "Apply the objections, erasures and restrictions of a later backup to a restored database."

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        added = archive.replay_objections(file)
        self.stdout.write(_("Replayed. Objections and erasures that were missing: %(count)s") % {"count": added})
