"""The one PDF that may go with a mailing's first e-mail."""

import re
from pathlib import PurePath

from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models.functions import Length
from django.utils.translation import gettext as _

from organizations.models.outreach import Attachment, Mailing

MAX_MEGABYTES = 3  # every recipient downloads it, some over a slow line
MAX_BYTES = MAX_MEGABYTES * 1024 * 1024
MAX_NAME_LENGTH = 60
END_WITHIN = 1024  # bytes from the end, in which readers look for a PDF's last line


def of(mailing: Mailing) -> Attachment | None:
    """With its `size`. Its content is read only when it is asked for."""
    return Attachment.objects.filter(mailing=mailing).defer("content").annotate(size=Length("content")).first()


def from_upload(upload: UploadedFile) -> Attachment:
    """Not saved yet. Raises ValidationError."""
    if (upload.size or 0) > MAX_BYTES:
        raise ValidationError(too_large())
    content = upload.read()
    if not content.startswith(b"%PDF-") or b"%%EOF" not in content[-END_WITHIN:]:
        raise ValidationError(_("This file is no PDF, or it is damaged."))
    return Attachment(name=_safe_name(upload.name or ""), content=content)


def too_large() -> str:
    return _("This file is larger than %(limit)s MB.") % {"limit": MAX_MEGABYTES}


def _safe_name(name: str) -> str:
    """Letters, digits and hyphens, and no ending but ours."""
    words = re.findall(r"[^\W_]+", PurePath(name).stem)
    return f"{'-'.join(words)[:MAX_NAME_LENGTH] or 'document'}.pdf"


def replace(mailing: Mailing, attachment: Attachment | None) -> None:
    """With None, it has none any more."""
    Attachment.objects.filter(mailing=mailing).delete()
    if attachment:
        Attachment.objects.create(mailing=mailing, name=attachment.name, content=attachment.content)
