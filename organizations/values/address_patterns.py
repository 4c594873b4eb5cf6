"""Finding postal addresses in text. Each begins at its surest part, a postcode or a town, and reads backward."""

import re
from collections.abc import Iterator

from organizations.values import address_words as known
from organizations.values.addresses import address
from organizations.values.phones import AFRICA
from organizations.values.text import fold, words
from organizations.values.types import Value

Span = tuple[int, int, Value]


def _either(listed: str) -> str:
    return "(?:{})".format("|".join(sorted(re.split(r"(?<!\\)\s+", listed), key=len, reverse=True)))


REACH = 160  # how far before its postcode an address may begin
CAPITAL = r"[A-ZÀ-ÖØ-Þ][\w'’.-]{0,40}"
WORD = r"[^\W\d][\w'’.-]{0,40}"
HOUSE = r"\d{1,4}(?: ?(?:bis|ter|[A-Za-z])\b)?(?: ?[-–/+] ?(?:Top )?\d{0,4}[A-Za-z]?\b){0,3}"
FLAT = r"(?:,? ?\(?(?i:bte|bo[iî]te|bus|box|top|stiege|tür)\.? ?\w{1,4}\)?)?"
BOX = rf"(?:\d\d )?\b(?i:{_either(known.POST_BOXES)})[ :.]{{0,3}}(?:[A-Z]{{1,3}} ?)?\d{{1,6}}(?: \d{{2,3}}\b){{0,2}}"
LEADING = rf"\b(?i:{_either(known.LEADING)})(?!\w)"
NAME = rf"(?: (?:{WORD}|\d{{1,2}}(?:er)?(?= [^\W\d])|1[89]\d\d)){{0,7}}?"
ENDING = rf"(?i:{_either(known.ENDINGS)})"
GERMANIC = (
    rf"(?:\b{_either(known.PREPOSITIONS)}(?: {WORD}){{1,3}}?"
    rf"|(?:\b(?:[A-ZÄÖÜ]\w{{1,25}}(?:er|sche|se)|Alte|Neue|Gro(?:ß|ss)e|Kleine|Obere|Untere|Oude|Nieuwe|Grote|Lange|Korte"
    rf"|Van|Sint|Prins|Koning\w{{0,2}}|Burgemeester|[A-Z]\w{{0,4}}\.) ){{0,2}}(?<![\w-])(?=[A-ZÄÖÜ])[\w'’.-]{{0,45}}?{ENDING})"
)
# Each is tried on the text that ends where the postcode begins.
STREETS = [
    re.compile(rf"(?<![\w/.-]){HOUSE},? {LEADING}{NAME}$"),
    re.compile(rf"{LEADING}{NAME},? (?:n[°o] ?)?{HOUSE}{FLAT}$"),
    re.compile(rf"{GERMANIC},? ?(?:Nr\.? ?)?{HOUSE}{FLAT}$"),
    re.compile(rf"{BOX}$"),
    re.compile(rf"{LEADING} {WORD}{NAME}$"),
]
ANY_STREET = re.compile(
    rf"(?:^|(?<=[,:] ))(?:'[st] )?{CAPITAL}(?: {WORD}){{0,4}} {HOUSE}{FLAT}$|\b{CAPITAL} {HOUSE}{FLAT}$"
)
BARE_STREET = re.compile(
    rf"{GERMANIC}(?<!lei)(?<!erf)(?<!dam)(?<!pad)(?<!ring)(?<!hof)$|^(?:{HOUSE},? )?L(?:e |a |es |['’]){CAPITAL}(?: {WORD}){{0,2}}$|^{HOUSE},? {CAPITAL}(?: {WORD}){{0,3}}$"
)
STREET_AFTER = re.compile(rf", ({CAPITAL}(?: {WORD}){{0,3}} {HOUSE})(?![\w.:]\d)")
ENGLISH_STREET = re.compile(
    rf"(?:(?<![\w:.-]){HOUSE},? (?:{CAPITAL} ){{1,4}}?|(?:St\.? )?(?:{CAPITAL} ){{1,2}}?)(?i:{_either(known.TRAILING)})(?!\w)"
    rf"(?: {_either(known.TRAILING)}(?!\w))?(?: (?:North|South|East|West|Upper|Lower)\b(?=,|$))?"
)
POST_BOX = re.compile(BOX)
PARTS = re.compile(r"\s*(?:\n|[|•·●▪;]|\s[-–—/]\s|,(?! ?(?:n[°o] ?)?\d{1,4} ?[a-zA-Z]?\b(?! [^\W\d]{2})))\s*")
NUMBER_ALONE = re.compile(rf"(?:^|(?<=[:\s])){HOUSE}$")

TOWN = (
    r"(?:'s[- ]|’s[- ])?[A-ZÀ-ÖØ-Þ][^\W\d]{0,30}(?:(?:[-'’/]|\. ?(?<=St\. )|\.-(?<=St\.-)| (?:(?:am|an der|im|in der|ob der|bei|a\. ?d\.|i\.|sur|en"
    r"|sous|les?|la|aan de[nr]?|op) )?(?=[A-ZÀ-ÖØ-Þ]))[^\W\d]{1,30}){0,5}"
)
POSTCODE_TOWN = re.compile(
    rf"(?<![\w+/.€§#])(?:(?P<prefix>[DFBAL]|DE|FR|BE|AT|CH|LU|NL) ?[-–]? ?)?(?P<code>\d{{4}} ?(?!CE)[A-Z]{{2}}(?=[\s,])|\d{{2}} ?\d{{3}}|\d{{4}})"
    rf"(?:,?\s|\s[-–]\s)(?:(?:Ort|Stadt|Ville|Localité|Plaats|Gemeente) ?:?\s)?(?P<town>{TOWN})"
)
BRITISH_POSTCODE = re.compile(r"\b[A-PR-UWYZ][A-HK-Y]?\d[A-Z\d]? ?\d[ABD-HJLNP-UW-Z]{2}\b")
EIRCODE = re.compile(r"\b(?:[AC-FHKNPRTV-Y]\d\d|D6W) ?(?=\d{0,3}[A-Z])[\dAC-FHKNPRTV-Y]{4}\b")
BOX_AND_TOWN = re.compile(
    rf"(?P<box>{BOX})(?: ?[-–,] ?(?P<code>\d{{5}})\b)?[\s,.–-]{{1,4}}(?:GPO,? )?(?P<town>{TOWN})(?:[ ,–-]{{1,3}}(?P<late>\d{{4,5}})\b(?! ?\d))?"
)
LABEL = re.compile(
    r"^.*(?::|📍|\b(?i:located (?:at|in|on|along)|situ[ée]e?s? (?:à|au)|sise? à|(?:meet|us|based|are) at))\s*"
)
ADDRESS_LABEL = re.compile(
    r"(?i:ad{1,2}ress?e?|location|localisation|si[èe]ge|find us|visit us|office|venue|📍)[^\n.]{0,12}\s?$"
)
TOWN_LABEL = re.compile(r"(?i:(?:plz|ort|stadt|code postal|cp|ville|postcode|plaats|und|et|en)\W{0,3}){1,3}")
PLAIN_WORD = re.compile(r"[A-ZÀ-ÖØ-Þ][^\W\d]{2,30}")


def address_spans(text: str, country: str = "", city: str = "") -> list[Span]:
    """Addresses that have a street or a box. `country` and `city` are where the organization is."""
    finders = [_british(text, BRITISH_POSTCODE, "GB", city)]
    if country == "IE":
        finders.append(_british(text, EIRCODE, "IE", city))
    if country in AFRICA:
        finders.append(_boxes(text, country, city))
    finders += [_continental(text, country, city), _by_town(text, country, city)]
    taken = bytearray(len(text))
    spans = []
    for finder in finders:
        for start, end, value in finder:
            if not any(taken[start:end]):
                taken[start:end] = b"\1" * (end - start)
                spans.append((start, end, value))
    return sorted(spans, key=lambda span: span[0])


def _parts_before(text: str, end: int) -> list[tuple[int, str]]:
    """The pieces before a position with their starts, the nearest first."""
    start = max(0, end - REACH)
    parts, window = [], text[start:end].rstrip(" ,-–\n")
    position = 0
    for separator in [*PARTS.finditer(window), None]:
        piece = window[position : separator.start() if separator else None]
        if (
            parts
            and NUMBER_ALONE.search(parts[-1][1])
            and re.match(LEADING, piece)
            and "\n" not in window[position - 2 : position]
        ):
            if not any(street.search(parts[-1][1]) for street in STREETS):
                position = parts.pop()[0] - start
                piece = window[position : separator.start() if separator else None]
        if piece:
            parts.append((start + position, piece))
        position = separator.end() if separator else position
    return parts[::-1]


def _continental(text: str, country: str, city: str) -> Iterator[Span]:
    for match in POSTCODE_TOWN.finditer(text):
        town = _town(match["town"])
        if not town or fold(town) in known.NO_STREET:
            continue
        end = match.start("town") + len(town)
        is_home = bool(set(words(town)) & set(words(city)))
        looks_like_year = re.fullmatch(r"(?:19|20)\d\d", match["code"]) and not (is_home or match["prefix"])
        start, street = _street_before(text, match.start(), strict=bool(looks_like_year))
        if (
            not re.search(r"\d", street)
            and not looks_like_year
            and (after := STREET_AFTER.match(text, end))
            and _may_be_street(after[1])
        ):
            start, street, end = match.start(), after[1], after.end()
        land = _country(match, text[end : end + 24], street, country)
        if street and land is not None and (value := address(street, match["code"], town, land)):
            yield start, end, value


def _street_before(text: str, end: int, strict: bool) -> tuple[int, str]:
    parts = [
        (start, re.sub(r"(?: (?:in|à|a|te)| ?\(.{0,40}\))$", "", part)) for start, part in _parts_before(text, end)[:3]
    ]
    if parts and TOWN_LABEL.fullmatch(parts[0][1]):
        return _street_before(text, parts[0][0], strict) if not TOWN_LABEL.fullmatch(parts[-1][1]) else (0, "")
    box = (0, "")
    for nearness, (start, part) in enumerate(parts):
        found = next(filter(None, (street.search(part) for street in STREETS)), None)
        if found and POST_BOX.fullmatch(found[0]):
            before = next(filter(None, (street.search(part[: found.start()].rstrip()) for street in STREETS[:3])), None)
            box = (start + before.start(), f"{before[0]}, {found[0]}") if before else (start + found.start(), found[0])
        elif found and (
            re.search(r"\d", found[0])
            or (
                not box[1]
                and (found[0][0].isupper() or not found.start() or (nearness == 0 and found[0].startswith("rue")))
                and not strict
            )
        ):
            whole = (
                ANY_STREET.match(part)
                if found.re is STREETS[2] and re.search(r"\b(?:van|de|der) $", part[: found.start()])
                else None
            )
            street = (whole or found)[0]
            return start + (whole or found).start(), f"{street}, {box[1]}" if box[1] and box[1][0] in "BC" else box[
                1
            ] or street
        elif nearness == 0 and not strict and (found := ANY_STREET.search(part)) and _may_be_street(found[0]):
            return start + found.start(), found[0]
        elif len(part) > 45 or ":" in part or "@" in part:
            break
    if not box[1] and parts and not strict and (found := BARE_STREET.search(parts[0][1])) and _may_be_street(found[0]):
        return parts[0][0] + found.start(), found[0]
    return box


def _may_be_street(street: str) -> bool:
    return not known.NO_STREET.intersection(words(street))


def _town(written: str) -> str:
    kept: list[str] = []
    for word in written.split(" "):
        first = "".join(words(word)[:1])
        if kept and (first in known.AFTER_TOWN or first in known.COUNTRY_BY_NAME) and word[0].isupper():
            break
        kept.append(word)
    town = re.sub(r"[-/](?i:france|belgi\w+|deutschland|germany)$", "", " ".join(kept))
    return "" if len(town) < 2 or fold(town) in known.AFTER_TOWN else town


def _country(match: re.Match[str], after: str, street: str, home: str) -> str | None:
    """None where the digits are no postcode; "" where they may be that of several countries."""
    code = match["code"].replace(" ", "")
    if not code.isdigit():
        return "NL"
    if match["prefix"]:
        return known.COUNTRY_BY_PREFIX.get(match["prefix"], match["prefix"])
    if named := known.COUNTRY_BY_NAME.get("".join(words(after)[:1])):
        return named
    if known.POSTCODE_DIGITS.get(home) == len(code):
        return home
    if not any(pattern.search(street) for pattern in STREETS[:4]):
        return None
    if home in AFRICA:
        return home
    return "" if len(code) == 4 else "FR" if re.search(LEADING, street) else "DE"


def _british(text: str, postcode: re.Pattern[str], country: str, city: str) -> Iterator[Span]:
    for match in postcode.finditer(text):
        start, street, places = _english_parts(text, match.start())
        places = [place for place in places if not set(words(place)) & {*known.COUNTIES, *known.COUNTRY_BY_NAME}]
        town = next((place for place in places if fold(place) == fold(city)), places[-1] if places else city)
        if street and (value := address(street, match[0], town, country)):
            yield start, match.end(), value


def _english_parts(text: str, end: int) -> tuple[int, str, list[str]]:
    """Where the street begins, the street, and the places between it and the end."""
    parts = _parts_before(text, end)[:6]
    places: list[tuple[int, str]] = []
    for index, (start, part) in enumerate(parts):
        found = POST_BOX.search(part) or _best_street(part)
        further = parts[index + 1][1] if index + 1 < len(parts) else ""
        # "Wood Green" after "12 High Road" is a place.
        if found and (
            found[0][0].isdigit()
            or not ((other := _best_street(further)) and re.search(r"\d|R(?:oa)?d|Street|Lane", other[0]))
        ):
            street, start, rest = found[0], start + found.start(), part[found.end() :].strip(" .")
            if unit := re.search(r"(?i:unit|suite|flat)s? \w{1,4}\b[^:]{0,30}$", part[: found.start()] or further):
                start = start - len(unit[0]) if found.start() else parts[index + 1][0] + unit.start()
                street = f"{unit[0].strip(' ,')}, {street}"
            elif not found.start() and re.fullmatch(HOUSE, further):
                start, street = parts[index + 1][0], f"{further} {street}"
            return start, street, [*filter(None, [rest]), *(place for _, place in places[::-1])]
        bare = LABEL.sub("", part)
        if not re.fullmatch(rf"(?:{HOUSE} )?{CAPITAL}(?: (?:{CAPITAL}|on|upon|of|the|&|\d\d?\b)){{0,4}}", bare):
            break
        places.append((start + len(part) - len(bare), bare))
        if bare != part or bare[0].isdigit():
            break
    buildings = [
        i for i, (_, place) in enumerate(places) if i and (place[0].isdigit() or known.UNITS & set(words(place)))
    ]
    if not (index := next(iter(buildings), min(len(places) - 1, 2))) > 0:
        return 0, "", []
    return *places[index], [place for _, place in places[:index][::-1]]


def _best_street(part: str) -> re.Match[str] | None:
    found = [
        match for match in ENGLISH_STREET.finditer(part) if match[0].split()[-1][0].isupper() or match[0][0].isdigit()
    ]
    return next((match for match in found if match[0][0].isdigit()), found[-1] if found else None)


def _boxes(text: str, country: str, city: str) -> Iterator[Span]:
    for match in BOX_AND_TOWN.finditer(text):
        town = _town(match["town"])
        if value := address(match["box"], match["code"] or match["late"] or "", town or city, country):
            yield match.start(), match.end() if match["late"] else match.start("town") + len(town), value


def _by_town(text: str, country: str, city: str) -> Iterator[Span]:
    """Addresses without a postcode before the town. In Africa and Ireland they may lack a street, too."""
    is_loose = country in AFRICA or country == "IE"
    own = words(city)[:1]
    if not is_loose and not (own and city.split()[0] in text):
        return
    for match in PLAIN_WORD.finditer(text):
        name = fold(match[0])
        is_own = [name] == own or (name in known.AFRICAN_COUNTRIES and text[match.start() - 2 : match.start()] == ", ")
        if not (is_own or (is_loose and name in known.TOWNS)):
            continue
        town = city if is_own else match[0]
        end = (
            match.start() + len(town)
            if fold(text[match.start() : match.start() + len(town)]) == fold(town)
            else match.end()
        )
        if re.match(rf" (?:{_either(known.TRAILING)}\b|[a-z])|-\w", text[end : end + 12]):
            continue
        if is_loose:
            start, street = _described_place(text, match.start())
        else:
            start, street = next(
                (
                    (at + found.start(), found[0])
                    for at, part in _parts_before(text, match.start())[:1]
                    for pattern in STREETS[:3]
                    if (found := pattern.search(re.sub(" (?:in|à|te)$", "", part)))
                ),
                (0, ""),
            )
        late = re.match(r",?\s(\d{4,6})\b(?! ?\d)", text[end : end + 12]) if country in ("ZA", "NG", "KE") else None
        if street and (value := address(street, late[1] if late else "", town, country)):
            yield start, end + (late.end() if late else 0), value


def _described_place(text: str, end: int) -> tuple[int, str]:
    """What stands before the town, as far back as it reads like an address."""
    if not re.search(r"(?:[,\n–-]|\w) ?$", text[max(0, end - 3) : end]):
        return 0, ""
    chosen: list[str] = []
    begin, sure, labelled = end, 0, False
    starts = []
    for start, part in _parts_before(text, end)[:5]:
        bare = LABEL.sub("", part)
        bare = bare[len(re.match(r"\W*", bare)[0]) :]
        found = words(bare)
        if (
            ADDRESS_LABEL.fullmatch(part)
            or not found
            or len(found) > 12
            or re.search(r"@|©|\d{3} ?\d{3}|[.!?]$(?<!Rd.)(?<!St.)(?<!Ave.)|\d ?[ap]m\b", bare)
        ):
            break
        if not known.NO_STREET.isdisjoint(set(found) - {"no", "room"}) and not re.search(LEADING, bare):
            break
        crosses_line = "\n" in text[start:begin]
        is_placed = _reads_like_place(bare, found) or (bool(sure) and not crosses_line and bare.isdigit())
        if crosses_line and not is_placed and (len(chosen) > sure + 1 or len(found) > 3):
            break
        chosen.insert(0, bare)
        begin = start + len(part) - len(bare)
        starts.append(begin)
        sure = len(chosen) if is_placed else sure
        labelled = bool(ADDRESS_LABEL.search(text[max(0, begin - 30) : begin]))
        if labelled or bare != part:
            break
    count = len(chosen) if labelled and (sure or "," in text[begin:end]) else sure
    return (starts[count - 1], ", ".join(chosen[-count:])) if count else (0, "")


def _reads_like_place(part: str, found: list[str]) -> bool:
    is_prose = sum(word.islower() and len(word) > 3 for word in part.split()) > 3
    if is_prose or part.split()[-1] in ("in", "à", "de", "of", "at", "from", "to", "and", "et"):
        return False
    return bool(
        _best_street(part)
        or re.match(rf"(?:(?:N[°o]\.? ?)?{HOUSE},? )?{LEADING} ", part)
        or found[0] in known.LANDMARKS
        or (known.UNITS.intersection(found) and (re.search(r"\d", part) or found[0] in known.UNITS))
        or re.match(r"[A-Z\d]{4}\+[A-Z\d]{2,3}\b", part)
    )
