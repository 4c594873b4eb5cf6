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
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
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
from betfrika.lib.mail.smtp import one_line
from organizations.outreach.wording import Message

LEFT, RIGHT, TOP, BOTTOM = 25 * mm, 20 * mm, 20 * mm, 15 * mm
WIDTH = A4[0] - LEFT - RIGHT
WINDOW_LEFT_EDGES = {"left": 25 * mm, "right": 115 * mm}
WINDOW_WIDTH = 75 * mm
TEXT_STARTS = 100 * mm  # from the top edge of the page, like the fold
FOLD = 105 * mm
QR_SIZE = 26 * mm

TEXT = ParagraphStyle("text", fontName="Inter-Regular", fontSize=10, leading=14)
BODY = ParagraphStyle("body", TEXT, spaceAfter=8)
SUBJECT = ParagraphStyle("subject", TEXT, fontName="Inter-Bold", fontSize=11, spaceAfter=14)
LETTERHEAD = ParagraphStyle("letterhead", TEXT, fontName="Inter-Bold", fontSize=16, leading=22)
SMALL = ParagraphStyle("small", TEXT, fontSize=8, leading=10.5)
LINK = ParagraphStyle("link", TEXT, fontName="Inter-Bold", fontSize=9.5, spaceBefore=3)
RETURN_LINE = ParagraphStyle("return", TEXT, fontSize=6.5, leading=8)


@dataclass
class Letter:
    address: list[str]
    message: Message
    day: date


def can_print(text: str) -> bool:
    """Whether the font has all its letters. It has no Arabic or Ethiopic ones, for example."""
    return all(ord(letter) in _glyphs() for letter in text if letter.isalpha())


def render(letters: Iterable[Letter], window: str = "left", stamp: str = "") -> bytes:
    _glyphs()
    file = io.BytesIO()
    frame = Frame(LEFT, BOTTOM, WIDTH, A4[1] - TOP - BOTTOM, 0, 0, 0, 0)
    document = BaseDocTemplate(
        file,
        pagesize=A4,
        pageTemplates=[PageTemplate(frames=[frame])],
        title=setting.get("CONTROLLER_NAME"),
        author=setting.get("CONTROLLER_NAME"),
        initialFontName=TEXT.fontName,
    )
    document.build([part for letter in letters for part in _parts(letter, window, stamp)])
    return file.getvalue()


@cache
def _glyphs() -> frozenset[int]:
    fonts = [TTFont(name, Path(__file__).parent / "fonts" / f"{name}.ttf") for name in ("Inter-Regular", "Inter-Bold")]
    for font in fonts:
        pdfmetrics.registerFont(font)
    return frozenset(fonts[0].face.charToGlyph)


def _paragraph(text: str, style: ParagraphStyle) -> Paragraph:
    letters = (letter for letter in unicodedata.normalize("NFC", text) if letter.isspace() or ord(letter) in _glyphs())
    return Paragraph(escape("".join(letters)).replace("\n", "<br/>"), style)


def _parts(letter: Letter, window: str, stamp: str) -> list[Flowable]:
    message = letter.message
    objection = Table(
        [[[_paragraph(message.right_to_object, SMALL), _paragraph(message.link, LINK)], _QRCode(message.link)]],
        colWidths=[WIDTH - QR_SIZE - 12, QR_SIZE + 12],
        style=[
            ("FONT", (0, 0), (-1, -1), TEXT.fontName),
            ("BOX", (0, 0), (-1, -1), 0.6, "black"),
            ("VALIGN", (0, 0), (-1, -1), "MIDDLE"),
        ],
    )
    return [
        _Head(letter, WINDOW_LEFT_EDGES[window], stamp),
        _paragraph(message.subject, SUBJECT),
        *(_paragraph(block, BODY) for block in message.body.split("\n\n")),
        Spacer(0, 6 * mm),
        KeepTogether([_paragraph(message.about_us, SMALL), Spacer(0, 3 * mm), objection]),
        PageBreak(),
    ]


class _Head(Flowable):
    """The letterhead, the address in the window, the date and the mark to fold at."""

    def __init__(self, letter: Letter, window_edge: float, stamp: str) -> None:
        super().__init__()
        self.letter, self.window_edge, self.stamp = letter, window_edge, stamp
        self.width, self.height = WIDTH, TEXT_STARTS - TOP

    def draw(self) -> None:
        name, address, message = (
            setting.get("CONTROLLER_NAME"),
            one_line(setting.get("CONTROLLER_ADDRESS")),
            self.letter.message,
        )
        reply_to = message.sender.email if message.sender else setting.get("PRIVACY_CONTACT_EMAIL")
        self._put(name, LETTERHEAD, LEFT, TOP, WIDTH, 9 * mm)
        self._put(f"{address}\n{reply_to}", SMALL, LEFT, TOP + 9 * mm, WIDTH, 12 * mm)
        self._put(f"{name} · {address}", RETURN_LINE, self.window_edge, 54 * mm, WINDOW_WIDTH, 6 * mm)
        self._put("\n".join(self.letter.address), TEXT, self.window_edge, 62 * mm, WINDOW_WIDTH, 25 * mm)
        self._put(self.stamp, LETTERHEAD, LEFT, 42 * mm, WIDTH, 9 * mm)
        day = format_date(self.letter.day, "long", "en_GB" if message.language == "en" else message.language)
        self._put(day, ParagraphStyle("date", TEXT, alignment=2), LEFT, 92 * mm, WIDTH, 6 * mm)
        self.canv.setLineWidth(0.3)
        self.canv.line(5 * mm - LEFT, TEXT_STARTS - FOLD, 9 * mm - LEFT, TEXT_STARTS - FOLD)

    def _put(self, text: str, style: ParagraphStyle, left: float, top: float, width: float, height: float) -> None:
        """Measured from the page's top left corner. What does not fit is set smaller."""
        box = KeepInFrame(width, height, [_paragraph(text, style)], mode="shrink")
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
