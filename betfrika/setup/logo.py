"""An uploaded logo is drawn anew, so that nothing but its pixels is kept."""

import io
from typing import IO

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from PIL import Image, ImageOps

MAX_MEGABYTES = 5
MAX_MEGAPIXELS = 25
KEPT_SIZE = (800, 400)  # in pixels; enough for a letterhead


def as_png(upload: IO[bytes]) -> bytes:
    content = upload.read(MAX_MEGABYTES * 1_000_000 + 1)
    too_large = ValidationError(
        _("This picture is too large. Choose one of at most %(size)s MB and %(pixels)s million pixels.")
        % {"size": MAX_MEGABYTES, "pixels": MAX_MEGAPIXELS}
    )
    if len(content) > MAX_MEGABYTES * 1_000_000:
        raise too_large
    try:
        with Image.open(io.BytesIO(content), formats=["PNG", "JPEG"]) as original:
            if original.width * original.height > MAX_MEGAPIXELS * 1_000_000:
                raise too_large
            picture = _in_8_bits(ImageOps.exif_transpose(original)).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError, ValueError):
        raise ValidationError(_("This is not a PNG or JPEG picture, or it is damaged.")) from None
    picture.thumbnail(KEPT_SIZE)
    picture.info.clear()
    png = io.BytesIO()
    picture.save(png, "PNG")
    return png.getvalue()


def _in_8_bits(picture: Image.Image) -> Image.Image:
    """Pillow would cut 16-bit grey off at 255, which turns nearly every shade white."""
    if not picture.mode.startswith("I"):
        return picture
    grey = picture.convert("I").point(lambda shade: shade / 256).convert("L")
    if "transparency" in picture.info:
        grey.info["transparency"] = picture.info["transparency"] // 256
    return grey
