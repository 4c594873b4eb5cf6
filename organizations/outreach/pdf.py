"""Letters on A4, for DL and C6/5 window envelopes."""

import io
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from xml.sax.saxutils import escape

import segno
from babel.dates import format_date
from django.utils import translation
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import (
    BaseDocTemplate,
    Flowable,
    Frame,
    KeepInFrame,
    KeepTogether,
    PageBreak,
    PageTemplate,
    Paragraph,
    Spacer,
    Table,
)

from betfrika.lib import setting
from organizations.outreach.legal_notice import our_address
from organizations.outreach.wording import Composed

LEFT, RIGHT, TOP, BOTTOM = 25 * mm, 20 * mm, 20 * mm, 15 * mm
WIDTH = A4[0] - LEFT - RIGHT
WINDOW_LEFT_EDGES = {"left": 25 * mm, "right": 115 * mm}
WINDOW_WIDTH = 75 * mm
# On the other side from the window, so that nobody can scan the code through the envelope.
YES_LEFT_EDGES = {"left": 115 * mm, "right": 25 * mm}
YES_TOP, YES_WIDTH, YES_HEIGHT = 51 * mm, 75 * mm, 39 * mm
TEXT_STARTS = 100 * mm  # from the top edge of the page, like the fold
FOLD = 105 * mm
QR_SIZE = 26 * mm
LOGO_WIDTH, LOGO_HEIGHT = 45 * mm, 20 * mm
ROOM_TO_SIGN = 14 * mm

TEXT = ParagraphStyle("text", fontName="Inter-Regular", fontSize=10, leading=14)
BODY = ParagraphStyle("body", TEXT, spaceAfter=8)
SUBJECT = ParagraphStyle("subject", TEXT, fontName="Inter-Bold", fontSize=11, spaceAfter=14)
LETTERHEAD = ParagraphStyle("letterhead", TEXT, fontName="Inter-Bold", fontSize=16, leading=22)
SMALL = ParagraphStyle("small", TEXT, fontSize=8, leading=10.5)
LINK = ParagraphStyle("link", TEXT, fontName="Inter-Bold", fontSize=9.5, spaceBefore=3)
CAPTION = ParagraphStyle("caption", TEXT, fontName="Inter-Bold", fontSize=9.5, leading=12, spaceAfter=2)
YES_LINK = ParagraphStyle("yes link", SMALL, fontName="Inter-Bold")
RETURN_LINE = ParagraphStyle("return", TEXT, fontSize=6.5, leading=8)


@dataclass
class Letter:
    address: list[str]
    message: Composed
    day: date


@dataclass
class Letterhead:
    name: str
    address: str
    phone: str
    email: str
    logo: ImageReader | None


def can_print(text: str) -> bool:
    """Whether the font has all its letters. It has no Arabic or Ethiopic ones, for example."""
    return all(ord(letter) in _glyphs() for letter in text if letter.isalpha())


def render(letters: Iterable[Letter], window: str = "left", stamp: str = "") -> bytes:
    _glyphs()
    ours = _letterhead()
    file = io.BytesIO()
    frame = Frame(LEFT, BOTTOM, WIDTH, A4[1] - TOP - BOTTOM, 0, 0, 0, 0)
    document = BaseDocTemplate(
        file,
        pagesize=A4,
        pageTemplates=[PageTemplate(frames=[frame])],
        title=ours.name,
        author=ours.name,
        initialFontName=TEXT.fontName,
    )
    document.build([part for letter in letters for part in _parts(letter, ours, window, stamp)])
    return file.getvalue()


def _letterhead() -> Letterhead:
    logo = setting.logo()
    return Letterhead(
        name=setting.get("CONTROLLER_NAME"),
        address=our_address(),
        phone=setting.get("CONTROLLER_PHONE"),
        email=setting.get("PRIVACY_CONTACT_EMAIL"),
        logo=ImageReader(io.BytesIO(logo)) if logo else None,
    )


@cache
def _glyphs() -> frozenset[int]:
    fonts = [TTFont(name, Path(__file__).parent / "fonts" / f"{name}.ttf") for name in ("Inter-Regular", "Inter-Bold")]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(fonts[0].face.charToGlyph)


def _paragraph(text: str, style: ParagraphStyle) -> Paragraph:
    letters = (letter for letter in unicodedata.normalize("NFC", text) if letter.isspace() or ord(letter) in _glyphs())
    return Paragraph(escape("".join(letters)).replace("\n", "<br/>"), style)


def _parts(letter: Letter, ours: Letterhead, window: str, stamp: str) -> list[Flowable]:
    message = letter.message
    text, signature = message.split_off_signature()
    *paragraphs, closing = (_paragraph(block, BODY) for block in text.split("\n\n"))
    return [
        _Head(letter, ours, window, stamp),
        _paragraph(message.subject, SUBJECT),
        *paragraphs,
        KeepTogether([closing, Spacer(0, ROOM_TO_SIGN), _paragraph(signature or message.signature, BODY)]),
        Spacer(0, 4 * mm),
        KeepTogether([_paragraph(message.about_us, SMALL), Spacer(0, 3 * mm), _objection_box(message)]),
        PageBreak(),
    ]


def _caption(words: StrOrPromise, message: Composed) -> Paragraph:
    """Says what the code beside it is for, in the words of the page that it opens."""
    with translation.override(message.language):
        return _paragraph(str(words), CAPTION)


def _yes_box(message: Composed) -> Table:
    """It stands at the head of the letter and the objection at its foot, so that no camera sees both codes."""
    words = [_caption(_("Yes, we're interested"), message), _paragraph(message.invitation, SMALL)]
    style = [
        ("FONT", (0, 0), (-1, -1), TEXT.fontName),
        ("BOX", (0, 0), (-1, -1), 1.4, "black"),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ("SPAN", (0, 1), (1, 1)),
        ("LEFTPADDING", (0, 0), (-1, 0), 3),
        ("TOPPADDING", (0, 1), (-1, 1), 0),
        ("BOTTOMPADDING", (0, 1), (-1, 1), 6),
    ]
    rows = [[_QRCode(message.yes_link), words], [_paragraph(message.yes_link, YES_LINK), ""]]
    return Table(rows, colWidths=[QR_SIZE + 3, YES_WIDTH - QR_SIZE - 3], style=style)


def _objection_box(message: Composed) -> Table:
    right = _paragraph(message.right_to_object, SMALL)
    style = [
        ("FONT", (0, 0), (-1, -1), TEXT.fontName),
        ("BOX", (0, 0), (-1, -1), 0.6, "black"),
        ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
    ]
    if not message.link:
        return Table([[right]], colWidths=[WIDTH], style=style)
    words = [_caption(_("No more messages from us"), message), right, _paragraph(message.link, LINK)]
    return Table([[words, _QRCode(message.link)]], colWidths=[WIDTH - QR_SIZE - 12, QR_SIZE + 12], style=style)


class _Head(Flowable):
    """The letterhead, the address in the window, the way to say yes, the date and the mark to fold at."""

    def __init__(self, letter: Letter, ours: Letterhead, window: str, stamp: str) -> None:
        super().__init__()
        self.letter, self.ours, self.stamp = letter, ours, stamp
        self.window_edge, self.yes_edge = WINDOW_LEFT_EDGES[window], YES_LEFT_EDGES[window]
        self.width, self.height = WIDTH, TEXT_STARTS - TOP

    def draw(self) -> None:
        ours, message, beside_logo = self.ours, self.letter.message, WIDTH - LOGO_WIDTH - 5 * mm
        ways = " · ".join(filter(None, [ours.phone, message.sender.email if message.sender else ours.email]))
        self._put(ours.name, LETTERHEAD, LEFT, TOP, beside_logo, 9 * mm)
        self._put(f"{ours.address}\n{ways}", SMALL, LEFT, TOP + 9 * mm, beside_logo, 12 * mm)
        if ours.logo:
            box = WIDTH - LOGO_WIDTH, self.height - LOGO_HEIGHT, LOGO_WIDTH, LOGO_HEIGHT
            self.canv.drawImage(ours.logo, *box, mask="auto", preserveAspectRatio=True, anchor="ne")
        self._put(f"{ours.name} · {ours.address}", RETURN_LINE, self.window_edge, 54 * mm, WINDOW_WIDTH, 6 * mm)
        self._put("\n".join(self.letter.address), TEXT, self.window_edge, 62 * mm, WINDOW_WIDTH, 25 * mm)
        if message.yes_link:
            self._place(_yes_box(message), self.yes_edge, YES_TOP, YES_WIDTH, YES_HEIGHT)
        self._put(self.stamp, LETTERHEAD, LEFT, 42 * mm, WIDTH, 9 * mm)
        day = format_date(self.letter.day, "long", "en_GB" if message.language == "en" else message.language)
        self._put(day, ParagraphStyle("date", TEXT, alignment=2), LEFT, 92 * mm, WIDTH, 6 * mm)
        self.canv.setLineWidth(0.3)
        self.canv.line(5 * mm - LEFT, TEXT_STARTS - FOLD, 9 * mm - LEFT, TEXT_STARTS - FOLD)

    def _put(self, text: str, style: ParagraphStyle, left: float, top: float, width: float, height: float) -> None:
        self._place(_paragraph(text, style), left, top, width, height)

    def _place(self, part: Flowable, left: float, top: float, width: float, height: float) -> None:
        """Measured from the page's top left corner. What does not fit is set smaller."""
        box = KeepInFrame(width, height, [part], mode="shrink")
        box.drawOn(self.canv, left - LEFT, TEXT_STARTS - top - box.wrapOn(self.canv, width, height)[1])


class _QRCode(Flowable):
    def __init__(self, link: str) -> None:
        super().__init__()
        self.link = link
        self.width = self.height = QR_SIZE

    def draw(self) -> None:
        rows = list(segno.make_qr(self.link, error="m").matrix_iter())
        unit = QR_SIZE / len(rows)
        path = self.canv.beginPath()
        for y, row in enumerate(reversed(rows)):
            for x in (x for x, dark in enumerate(row) if dark):
                path.rect(x * unit, y * unit, unit, unit)
        self.canv.drawPath(path, stroke=0, fill=1)
