"""What a visitor sees of an element within a line, where that is not simply its text."""

import re

from lxml import etree

HIDDEN = re.compile(r"display\s*:\s*none")
REVERSED = re.compile(r"bidi-override")
FAX_ICON = re.compile(r"[-_/](?:fax|print(?:er)?)\b")


def shown_instead(element: etree._Element) -> str | None:
    """None where its own content is shown."""
    if encoded := element.get("data-cfemail"):
        return decoded(encoded)
    if style := element.get("style"):
        if HIDDEN.search(style):
            return ""
        if REVERSED.search(style) and "rtl" in style:
            return (element.text or "")[::-1]
    if element.tag == "img":
        return "@" if element.get("alt", "").strip("[]() ").lower() in ("@", "at") else None
    if "material-" in element.get("class", ""):
        return " "  # a font that draws words as icons
    return "" if element.get("hidden") is not None else None


def is_fax_icon(element: etree._Element) -> bool:
    names = element.get("class", "")
    if "material-" in names:
        return element.text in ("fax", "print")
    return not element.text and bool(FAX_ICON.search(names) or FAX_ICON.search(element.get("src", "")[-40:]))


def stands_apart(element: etree._Element) -> bool:
    """Styles part "<b>Mail</b><span>info@…" without a space; but an editor may cut one word into like pieces."""
    previous, text, href = element.getprevious(), element.text or "", element.get("href")
    if text and href == f"mailto:{text}":
        return True
    if previous is None or previous.tail or (text and not text[0].isalnum() and text[0] not in "+("):
        return False
    is_unlike = previous.tag != element.tag or any(
        previous.get(name) != element.get(name) for name in ("class", "href", "itemprop")
    )
    before = previous.text or ""
    begins_anew = before[-1:].islower() and (text[:1].isupper() or (text[:1].isdigit() and " " in text))
    is_labelled_mailbox = "@" in text[1:] and before.istitle()
    return (is_unlike or begins_anew or is_labelled_mailbox) and not before.endswith(("@", ".", "-"))


def decoded(encoded: str) -> str:
    """A mailbox as a CDN hides it: in hexadecimal, each byte XORed with the first."""
    try:
        key, *rest = bytes.fromhex(encoded)
    except ValueError:
        return ""
    return bytes(byte ^ key for byte in rest).decode(errors="ignore")
