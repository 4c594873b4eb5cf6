"""Putting into a page what its own scripts would show, and turning its buttons into links."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from urllib.parse import unquote, urlencode

from lxml import etree

from crawling.extract.effects import THIS, Change, Effects
from crawling.extract.javascript import ScriptReader
from crawling.extract.literals import joined
from crawling.extract.markup import (
    Having,
    fragment,
    in_order,
    insert_after,
    link,
    opening_text,
    replace_content,
    storable,
)

MAX_SCRIPT = 20_000  # characters; a longer one is a library or an application
MAX_FORWARDING_SCRIPT = 4_000
MAX_INSERTED = 200_000  # characters, in all elements together
SHORT_SCRIPT = 400  # it may only set a variable for another script, or call a function of one
MAX_SAME_CLASS = 10
MAX_BUTTONS = 300
SCRIPT_TYPE = re.compile(r"$|module|.*(?:java|ecma|j)script", re.IGNORECASE)
SENDS_ON = re.compile(r"location(?:\.href|\.pathname)?\s*=[^=]|location\.(?:replace|assign)|open\(")
CHANGES_ELEMENT = re.compile(r"erHTML|textContent|innerText|href|\.html\(|\.text\(|\.append")
HOLDS_DETAIL = re.compile(
    r"""@|&#0*64|%40|\\x40|\\u0040|mailto|tel:|<a\s|<footer|<address|['"][+0][1-9]\d[\d '"]{3}"""
    r"|atob|fromCharCode|charAt|unescape|decodeURI|reverse\("
)
OPENS_HIDDEN = re.compile(r"<span style=.display: ?none;?.>")
SELECTOR = re.compile(r"(?:.*\s)?\w*([#.][\w-]+)")
TARGET_ATTRIBUTES = ("data-href", "data-url", "data-link", "formaction")
BUTTON_ATTRIBUTES = ("onclick", *TARGET_ATTRIBUTES)
SCRIPT_LINK = re.compile(r"\s*javascript:(.+)", re.IGNORECASE | re.DOTALL)
PAGE_ADDRESS = re.compile(r"(?:https?://|mailto:|tel:|\.{0,2}/|\?\w+=)\S*|[\w/-]+\.(?:s?html?|php|aspx?)(?:[?#]\S*)?")
EMPTY_TAGS = ("input", "img")


@dataclass
class Forwarding:
    """Where a page sends its visitor without a click."""

    always: list[str] = field(default_factory=list)
    on_condition: list[str] = field(default_factory=list)  # such as the browser's language


def show_scripts(root: etree._Element, reader: ScriptReader) -> Forwarding:
    elements, forwarding = _Elements(root), Forwarding()
    for element, script in _telling_scripts(root):
        effects = reader.read(script)
        if _gives_mailbox(effects):
            _drop_notice(element)
        if any(effects.written) and element.tag == "script":
            _write(element, effects.written)
        elements.change(effects.changes)
        forwarding.always += map(storable, filter(None, effects.targets))
        forwarding.on_condition += map(storable, filter(None, effects.targets_on_condition))
    return forwarding


def link_controls(root: etree._Element, having: Having, reader: ScriptReader) -> None:
    _link_buttons(root, having, reader)
    _link_forms(root)
    _link_menus(root)


def _write(script: etree._Element, parts: list[str | None]) -> None:
    # A break in place of an unknown part keeps the known ones from reading as one value.
    written = "".join("<br>" if part is None else part for part in parts)
    if OPENS_HIDDEN.fullmatch(written):  # Joomla 1.5 hides its notice for visitors without JavaScript in this way
        script.tail = None
    else:
        insert_after(script, fragment(written))


def _gives_mailbox(effects: Effects) -> bool:
    shown = [*effects.written, *(change.value for change in effects.changes if change.part == "html")]
    return any("@" in text or "&#64;" in text for text in shown if text)


def _drop_notice(script: etree._Element) -> None:
    """What visitors without JavaScript get in place of the mailbox."""
    notice = script.getnext()
    if notice is not None and notice.tag == "noscript":
        replace_content(notice, "")


def _telling_scripts(root: etree._Element) -> list[tuple[etree._Element, str]]:
    """Reading is slow, and most scripts only count visitors or move pictures."""
    scripts = [
        (element, script)
        for element in root.iter("script")
        if SCRIPT_TYPE.match(element.get("type", "")) and (script := element.text) and len(script) <= MAX_SCRIPT
    ]
    scripts += [(body, onload) for body in root.iter("body") if (onload := body.get("onload"))]
    telling = [_is_telling(script) for _, script in scripts]
    if not any(telling):
        return []
    return [one for one, tells in zip(scripts, telling, strict=True) if tells or len(one[1]) <= SHORT_SCRIPT]


def _is_telling(script: str) -> bool:
    if "document.write" in script or "eval(" in script:
        return True
    if len(script) <= MAX_FORWARDING_SCRIPT and SENDS_ON.search(script):
        return True
    return bool(CHANGES_ELEMENT.search(script) and HOLDS_DETAIL.search(script))


class _Elements:
    """The elements that scripts ask for by id or class."""

    def __init__(self, root: etree._Element) -> None:
        self._root, self._room = root, MAX_INSERTED

    def change(self, changes: list[Change]) -> None:
        for selector, part, value, adds in _summed_up(changes):
            # One that is only emptied would be filled from elsewhere, so what it holds now is the best we have.
            if value and (name := SELECTOR.fullmatch(selector[-100:])):
                for element in self._by_name.get(name[1], [])[:MAX_SAME_CLASS]:
                    self._room -= len(value) + 100
                    if self._room > 0:
                        _change(element, part, value, adds)

    @cached_property
    def _by_name(self) -> dict[str, list[etree._Element]]:
        found: dict[str, list[etree._Element]] = defaultdict(list)
        for element in self._root.iter():
            if name := element.get("id"):
                found.setdefault(f"#{name}", [element])
            for name in element.get("class", "").split():
                found[f".{name}"].append(element)
        return found


def _summed_up(changes: list[Change]) -> Iterator[Change]:
    last: dict[tuple[str, str], Change] = {}
    for change in changes:
        if change.adds and (earlier := last.get(change[:2])):
            change = earlier._replace(value=joined([earlier.value, change.value]))
        last[change[:2]] = change
    yield from last.values()


def _change(element: etree._Element, part: str, value: str, adds: bool) -> None:
    if part == "href":
        _add_link(element, value)
    elif adds:
        element.append(fragment(value))
    else:
        replace_content(element, value)


def _link_buttons(root: etree._Element, having: Having, reader: ScriptReader) -> None:
    buttons = [one for one in having["href"] if SCRIPT_LINK.match(one.get("href", "")) and one.tag in ("a", "area")]
    buttons += in_order(root, {element for name in BUTTON_ATTRIBUTES for element in having[name]})
    for button in islice(dict.fromkeys(buttons), MAX_BUTTONS):
        is_anchor = button.tag in ("a", "area")
        if is_anchor and button.get("href", "").strip(" #") and not _script_in_href(button):
            continue
        if target := _target(button, reader):
            _add_link(button, target)


def _script_in_href(element: etree._Element) -> str:
    found = SCRIPT_LINK.match(element.get("href", ""))
    return unquote(found[1][:MAX_SCRIPT]) if found else ""


def _target(button: etree._Element, reader: ScriptReader) -> str:
    for script in filter(None, [button.get("onclick"), _script_in_href(button)]):
        if target := _opened(reader.read(script)):
            return target
    if button.get("formaction") and _is_posted(next(button.iterancestors("form"), button)):
        return ""
    named = (button.get(name, "").strip() for name in TARGET_ATTRIBUTES)
    return (
        next(filter(PAGE_ADDRESS.fullmatch, named), "")
        if button.tag not in ("link", "script", "img", "form", "body")
        else ""
    )


def _opened(effects: Effects) -> str:
    own = [change.value for change in effects.changes if change[:2] == (THIS, "href")]
    return next(filter(None, [*effects.targets, *effects.windows, *own, *effects.targets_on_condition]), "")


def _link_forms(root: etree._Element) -> None:
    """A form that asks for nothing is a link in the shape of a button. Its hidden fields may be a vote or an order."""
    for form in islice(root.iter("form"), MAX_BUTTONS):
        if not form.get("action") or _is_posted(form):
            continue
        controls = list(islice(form.iter("input", "button", "select", "textarea"), 10))
        hidden = [one for one in controls if one.get("type", "").lower() == "hidden"]
        shown = [one for one in controls if one not in hidden]
        if len(shown) == 1 and (shown[0].tag == "button" or shown[0].get("type", "").lower() in ("submit", "image")):
            query = urlencode({name: one.get("value", "") for one in hidden if (name := one.get("name"))})
            action = form.get("action", "")
            anchor = _add_link(shown[0], f"{action.partition('?')[0]}?{query}" if query else action)
            if query:
                anchor.set("rel", "nofollow")


def _is_posted(form: etree._Element) -> bool:
    return form.get("method", "").lower() == "post"


def _link_menus(root: etree._Element) -> None:
    for option in list(islice(root.iter("option"), 10 * MAX_BUTTONS)):
        if PAGE_ADDRESS.fullmatch(target := option.get("value", "")):
            for menu in islice(option.iterancestors("select"), 1):
                menu.addprevious(link(target, _label(option)))


def _add_link(button: etree._Element, target: str) -> etree._Element:
    if button.tag in ("a", "area"):
        button.set("href", storable(target))
        return button
    anchor = link(target, _label(button))
    if button.tag in EMPTY_TAGS:
        insert_after(button, anchor)
    else:
        button.append(anchor)
    return anchor


def _label(button: etree._Element) -> str:
    text = opening_text(button)
    named = (one.get(name) for one in islice(button.iter(), 5) for name in ("value", "alt", "title", "aria-label"))
    return text or next(filter(None, named), "")
