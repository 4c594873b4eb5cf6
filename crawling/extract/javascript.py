"""What a script would write, change or open when its page loads, as far as its own literals say.

Nothing is run. The text is read once from top to bottom; no condition is tested and no loop is followed. Whatever
depends on the browser, the visitor or another file is unknown (None), and so is every text joined with it.
"""

import html
import re
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from crawling.extract.ciphers import with_loops_named
from crawling.extract.effects import THIS, Change, Effects
from crawling.extract.literals import Pattern, added, function_result, joined, method_result
from crawling.extract.tokens import END, Token, between_commas, peek, skip, take, tokens_of, word_of

MAX_STEPS = 30_000  # for all scripts of a page
CHARACTERS_PER_STEP = 50
MAX_CALL_DEPTH = 4
DECLARATIONS = ("var", "let", "const")
PASSED_OVER = frozenset([*DECLARATIONS, "new", "void", "async", "await", "typeof", "!"])
NOT_FOLLOWED = frozenset(["for", "while", "do", "catch"])
OPERATORS = frozenset("+ - * / % < > <= >= == != === !== && || ? : & | ^ -= *=".split())  # noqa: SIM905
WINDOW = re.compile(r"^(?:(?:window|self|top|parent)\.)+|^document\.(?=location)")
PLACEHOLDER = re.compile(r"\$\{([^{}]*)\}")
LOAD_EVENTS = ("load", "DOMContentLoaded")
SELECTOR_PREFIXES = {
    "document.getElementById": "#",
    "document.getElementsByClassName": ".",
    "document.querySelector": "",
    "document.querySelectorAll": "",
    "$": "",
    "jQuery": "",
}
# What each property, and each of jQuery's methods, changes of an element.
PARTS = {"innerHTML": "html", "outerHTML": "html", "textContent": "text", "innerText": "text"} | {
    name: name for name in ("html", "text", "href")
}


class Function(NamedTuple):
    parameters: list[str]
    body: list[Token]


@dataclass
class Element:
    selector: str  # "" for one that the script creates
    parts: dict[str, str | None] = field(default_factory=dict)


class Name(NamedTuple):
    """A variable or a property of the browser, as "location.href"."""

    path: str


class Member(NamedTuple):
    owner: object
    name: str


class Fallback(NamedTuple):
    """The last of several values between which a condition chooses."""

    value: object


class TooLong(Exception):
    pass


class ScriptReader:
    """For the scripts of one page, which share their variables and functions."""

    def __init__(self) -> None:
        self.variables: dict[str, object] = {"this": Element(THIS)}
        self._effects = Effects()
        self._steps = self._conditions = self._depth = 0
        self._returned: list[object] = []

    def read(self, script: str) -> Effects:
        self._effects, self._conditions, self._depth, self._returned = Effects(), 0, 0, []
        with suppress(TooLong, RecursionError):
            self._block(self._tokens(with_loops_named(script)))
            return self._effects
        return Effects()

    def _tokens(self, script: str) -> list[Token]:
        self._spend(len(script) // 5)
        return tokens_of(script)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MAX_STEPS:
            raise TooLong

    def _queue(self, tokens: list[Token]) -> deque[Token]:
        self._spend(1 + len(tokens) // 2)
        return deque(tokens)

    # Statements

    def _block(self, tokens: list[Token]) -> None:
        rest = self._queue(tokens)
        for keyword, name, parameters, body in zip(tokens, tokens[1:], tokens[2:], tokens[3:], strict=False):
            if word_of(keyword) == "function" and name.kind == "name":  # it may be called before it is declared
                self.variables[name.text] = _function(parameters, body)
        while rest:
            self._statement(rest)

    def _statement(self, rest: deque[Token]) -> None:
        word = word_of(peek(rest))
        if word in ("if", "else", "switch"):
            self._on_condition(rest)
        elif word in NOT_FOLLOWED:
            self._pass_over_loop(rest)
        elif peek(rest).kind == "{":
            self._block(rest.popleft().inside)
        elif skip(rest, "return"):
            self._returned.append(self._expression(rest))
        elif word in ("try", "finally"):
            rest.popleft()
        else:
            self._expression(rest)

    def _on_condition(self, rest: deque[Token]) -> None:
        if rest.popleft().text != "else":
            take(rest)
        self._conditions += 1
        self._statement(rest)
        self._conditions -= 1

    def _pass_over_loop(self, rest: deque[Token]) -> None:
        """What it assigns is unknown from here on."""
        skipped: list[Token] = []
        while rest and word_of(rest[0]) != ";" and (not skipped or skipped[-1].kind != "{"):
            skipped.append(rest.popleft())
        self._forget(skipped)

    def _forget(self, tokens: list[Token]) -> None:
        self._spend(len(tokens))
        for token, following in zip(tokens, [*tokens[1:], END], strict=True):
            if token.kind == "name" and word_of(following) in ("=", "+="):
                self.variables[token.text] = None
            elif token.inside:
                self._forget(token.inside)

    # Expressions

    def _expression(self, rest: deque[Token]) -> object:
        first = self._operand(rest)
        if word_of(peek(rest)) in ("=", "+="):
            adds = rest.popleft().text == "+="
            value = self._expression(rest)
            self._assign(first, value, adds)
            return value
        value = self._value(first)
        while (operator := word_of(peek(rest))) in OPERATORS:
            rest.popleft()
            if operator == "+":
                value = self._counted(added(value, self._value(self._operand(rest))))
            else:
                return self._other_operation(operator, rest)
        return value

    def _other_operation(self, operator: str, rest: deque[Token]) -> Fallback | None:
        self._conditions += 1
        last = self._expression(rest)
        self._conditions -= 1
        if isinstance(last, Fallback):
            return last
        return Fallback(last) if operator in (":", "||") else None

    def _operand(self, rest: deque[Token]) -> object:
        while (word := word_of(peek(rest))) in PASSED_OVER:
            rest.popleft()
            if word in DECLARATIONS and peek(rest).kind == "name":
                self.variables.setdefault(rest[0].text, None)
        if word_of(peek(rest)) in (";", ","):
            rest.popleft()
            return None
        operand = self._arrow_function(rest) or self._single(rest)
        while True:
            if skip(rest, ".") or skip(rest, "?."):
                operand = self._member(operand, take(rest).text)
            elif peek(rest).kind == "(":
                operand = self._counted(self._call(operand, self._items(rest.popleft())))
            elif peek(rest).kind == "[":
                operand = _item(self._value(operand), self._items(rest.popleft()))
            else:
                return operand

    def _single(self, rest: deque[Token]) -> object:
        token = take(rest)
        match token.kind:
            case "name" if token.text == "function":
                is_declared = peek(rest).kind == "name" and take(rest)
                function = _function(take(rest), take(rest))
                if is_declared and peek(rest).kind == "(" and rest[0].inside:  # that bracket begins a new statement
                    rest.appendleft(Token("sign", ";"))
                return function
            case "name":
                return Name(token.text)
            case "text":
                return token.text
            case "template":
                return self._filled(token.text)
            case "number" if re.fullmatch(r"[0-9]{1,15}|0x[0-9a-fA-F]{1,6}", token.text):
                return int(token.text, 16 if "x" in token.text else 10)
            case "pattern":
                return Pattern(token.text)
            case "[":
                return self._items(token)
            case "(":
                return next(reversed(self._items(token)), None)
            case "{":
                return self._object(token)
        return None

    def _arrow_function(self, rest: deque[Token]) -> Function | None:
        if len(rest) < 3 or word_of(rest[1]) != "=>":
            return None
        parameters, _ = rest.popleft(), rest.popleft()
        if rest[0].kind == "{":
            return _function(parameters, rest.popleft())
        body = [Token("name", "return")]
        while rest and word_of(rest[0]) not in (",", ";"):
            body.append(rest.popleft())
        return _function(parameters, Token("{", inside=body))

    def _items(self, brackets: Token) -> list[object]:
        return [self._expression(self._queue(item)) for item in between_commas(brackets)]

    def _object(self, braces: Token) -> dict[str, object]:
        pairs = (item for item in between_commas(braces) if len(item) > 2 and word_of(item[1]) == ":")
        return {key.text: self._expression(self._queue(value)) for key, _, *value in pairs}

    def _filled(self, template: str) -> object:
        parts: list[object] = PLACEHOLDER.split(template)
        parts[1::2] = [self._expression(self._queue(self._tokens(str(part)))) for part in parts[1::2]]
        return self._counted(joined(parts))

    def _counted(self, value: object) -> object:
        if isinstance(value, str | list):
            self._spend(len(value) // CHARACTERS_PER_STEP)
        return value

    def _member(self, operand: object, name: str) -> object:
        owner = self._value(operand)
        return Name(WINDOW.sub("", f"{owner.path[:100]}.{name}")) if isinstance(owner, Name) else Member(owner, name)

    def _value(self, operand: object) -> object:
        match operand:
            case Name(path):
                return self._counted(self.variables.get(path, operand))
            case Member(dict(owner), name):
                return self._counted(owner.get(name))
            case Member():
                return None
        return operand

    # What a script does to its page

    def _assign(self, target: object, value: object, adds: bool) -> None:
        match target:
            case Name("location" | "location.href" | "location.pathname" as path) if path not in self.variables:
                self._send_to(value)
            case Name("onload" | "document.body.onload"):
                self._enter(value, [])
            case Name(path):
                self.variables[path] = added(self._value(target), value) if adds else value
            case Member(Element() as element, "onclick"):
                self._note_click(element, value)
            case Member(Element() as element, name) if name in PARTS:
                self._change(element, PARTS[name], value, adds)

    def _call(self, called: object, arguments: list[object]) -> object:
        if isinstance(function := self._value(called), Function):
            return self._enter(function, arguments)
        match called:
            case Name(path):
                return self._call_browser(path, arguments)
            case Member(Element() as element, "on" | "addEventListener") if arguments[:1] == ["click"]:
                self._note_click(element, arguments[-1])
            case Member(_, "ready" | "on" | "addEventListener" as name):
                return self._call_browser(name, arguments)
            case Member(Element() as element, name):
                self._call_element(element, name, arguments)
                return element
            case Member(owner, name):
                return method_result(owner, name, arguments)
        return None

    def _call_browser(self, name: str, arguments: list[object]) -> object:
        match name.removeprefix("document.") if "Listener" in name else name, arguments:
            case "document.write" | "document.writeln", _:
                self._effects.written.append(joined(arguments))
            case "location.replace" | "location.assign" | "location.href" | "navigate", [target]:
                self._send_to(target)
            case "open", [target, "_self" | "_top" | "_parent", *_]:
                self._send_to(target)
            case "open", [str(target), *_]:
                self._effects.windows.append(target)
            case "setTimeout" | "eval", [str(script), *_]:
                return self._enter(Function([], [Token("name", "return"), *self._tokens(script)]), [])
            case "setTimeout" | "ready" | "$" | "jQuery", [Function() as function, *_]:
                self._enter(function, [])
            case "addEventListener" | "on", [event, function, *_] if event in LOAD_EVENTS:
                self._enter(function, [])
            case "document.createElement", ["a" | "span"]:
                return Element("")
            case _, [str(selector)] if name in SELECTOR_PREFIXES:
                return Element(SELECTOR_PREFIXES[name] + selector)
            case _:
                return function_result(name, arguments)
        return None

    def _call_element(self, element: Element, name: str, arguments: list[object]) -> None:
        match name, arguments:
            case "html" | "text", [value]:
                self._change(element, name, value)
            case "setAttribute" | "attr" | "prop", ["href", value]:
                self._change(element, "href", value)
            case "append" | "appendChild", [Element("", parts)]:
                href = html.escape(parts.get("href") or "")
                self._change(element, "html", joined([f'<a href="{href}">', parts.get("html", ""), "</a>"]), adds=True)
            case ("append", [value]) | ("insertAdjacentHTML", [_, value]):
                self._change(element, "html", value, adds=True)
            case "forEach", [function]:
                self._enter(function, [element])

    def _note_click(self, element: Element, handler: object) -> None:
        """Of all that a click does, only where it leads counts."""
        on_load, self._effects = self._effects, Effects()
        self._enter(handler, [])
        on_click, self._effects = self._effects, on_load
        for target in [*on_click.targets, *on_click.windows][:1]:
            self._change(element, "href", target)

    def _enter(self, function: object, arguments: list[object]) -> object:
        """The value that a function of the page returns, if it has one way to return."""
        if not isinstance(function, Function) or self._depth >= MAX_CALL_DEPTH:
            return None
        self._spend(len(function.parameters))
        shadowed = {name: self.variables.get(name, Name(name)) for name in function.parameters}
        self.variables.update(dict.fromkeys(function.parameters))
        self.variables.update(zip(function.parameters, arguments, strict=False))
        outer, self._returned = self._returned, []
        self._depth += 1
        self._block(function.body)
        self._depth -= 1
        self.variables.update(shadowed)
        returned, self._returned = self._returned, outer
        return returned[0] if len(returned) == 1 else None

    def _change(self, element: Element, part: str, value: object, adds: bool = False) -> None:
        text = joined([value])
        if part == "text":
            part, text = "html", text and html.escape(text)
        if element.selector:
            self._effects.changes.append(Change(element.selector, part, text, adds))
        else:
            element.parts[part] = joined([element.parts.get(part, ""), text]) if adds else text

    def _send_to(self, target: object) -> None:
        match target:
            case str(url) if not self._conditions and not self._returned:  # as after "if (…) return"
                self._effects.targets.append(url)
            case str(url) | Fallback(str(url)):
                self._effects.targets_on_condition.append(url)


def _function(parameters: Token, body: Token) -> Function:
    names = [item[0].text for item in between_commas(parameters)] if parameters.kind == "(" else [parameters.text]
    return Function(names, body.inside)


def _item(owner: object, index: list[object]) -> object:
    match owner, index:
        case list(items), [int(number)] if number < len(items):
            return items[number]
        case Element(), [0]:
            return owner
        case _, [str(name)]:
            return Member(owner, name)
    return None
