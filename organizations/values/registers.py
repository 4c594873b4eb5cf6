"""Registration and VAT numbers, found by their labels and checked by their check digits."""

import re
from collections.abc import Iterator
from functools import cache
from string import ascii_letters

from stdnum import luhn
from stdnum.at import uid as austrian_uid
from stdnum.be import vat as belgian_number
from stdnum.ch import uid as swiss_uid
from stdnum.eu import vat as european_vat
from stdnum.gb import vat as british_vat
from stdnum.pt import nif as portuguese_number

from organizations.values.countries import AFRICA
from organizations.values.text import words
from organizations.values.types import Span, Value
from organizations.values.words import any_of

# Between a label and its number: "-Nr.:", " sous le numéro ", a new line.
GAP = (
    r"(?i:(?:[\s:.#=/()°º–-]|n[or]\b|n[°º]|nr|num[ée]ro|nummer|number|zahl|reg\b|is\b|est\b|lautet|sous|le\b|unter|der\b"
    r"|onder|het\b|with|under|n[úu]mero|sob\b|com\b|o\b|n(?=\.? ?[°º])){0,14})"
)
TOWN_WORD = r"[A-ZÄÖÜÉ][^\W\d_]{1,25}"
PLACE = (
    rf"(?:(?:Bad|Sankt|St\.|Schwäbisch|Bergisch|Königs) )?{TOWN_WORD}(?:[-/]{TOWN_WORD})?"
    rf"(?: (?:am|an der|im|in der|[ai]\.(?: ?d\.)?) ?{TOWN_WORD}| \((?!VR|HR){TOWN_WORD}\))?"
)
COURT_SUFFIX = any_of("registers.court_suffixes")
GERMAN = rf"(\d{{1,6}}(?: \d{{3}})?(?: ?{COURT_SUFFIX}(?![\w.-]\w|\w))?)"
NINE_DIGITS = r"\d{3}[ .]?\d{3}[ .]?\d{3}"
TAX_NUMBER = (
    r"\bN\.?I\.?P\.?C\b|\bN\.?I\.?F\b"
    r"|(?i:contribuinte|pessoa colec?tiva|identifica[çc][ãa]o fiscal|n[úu]mero [úu]nico de matr[íi]cula)"
)
SIREN = r"(\d{3}[ .]?\d{3}[ .]?\d{3}(?:[ .]?\d{3} ?\d{2})?)"
BELGIAN = r"(?:BE[ .-]?)?([01]?\d{3}[ .-]?\d{3}[ .-]?\d{3})"
ENGLAND = (
    r"(?i:(?:[\s,(]{1,2}(?:registered|in|for|england|and|&|wales|scotland|northern|ireland|limited|by|guarantee)){0,9}"
    r"[,)]?)"
)
CLUB_REGISTER = r"(?i:vereinsregister|\bregister(?=[ -]?n[ur]))(?:[^\d\n]{0,50}?(?i:nummer|nr\b|,))?"
KVK = r"(\d\d(?:[ .]?\d\d){3})"
CHARITY = (
    r"(?i:charity(?: commission| registration)?|charities regulator|charitable incorporated organi[sz]ation)"
    r"|\bCIO|\bRCN|\bCRA"
)
COMPANY = r"(?i:company(?: registration)?|companies house|registered(?= in (?:england|scotland|ireland)))|\bCRO|\bCIC"
ENTERPRISE = (
    r"\b(?:B\.?C\.?E|K\.?B\.?O|RPM|RPR|N\.?E|ON)\b"
    r"|(?i:entreprises?\b|ondernemings|\bond\. ?nr|\bn° d.ent|unternehmens|enterprise)"
)
RCCM = (
    r"[A-Z]{1,4}(?:[ ./:-]{1,2}[A-Z]{1,4}){0,3}[ ./:-]{0,2}\d{1,5}(?:[ ./-]{1,2}(?:[A-Z]\d{0,2}\b|[A-Z]?\d{1,6})){0,4}"
)
ANY_NUMBER = r"(?:[A-Z]{1,6}[ ./-]{0,2}){0,4}\d[\dA-Z]{0,14}(?:[./-]{1,2}[\dA-Z]{1,10}){0,7}"
# Each register, a pattern whose group is the number, and the countries in which to look for it (none: all).
REGISTERS = [
    ("VR", rf"\bVR{GAP}{GERMAN}", ""),
    ("HRB", rf"\b(?:HR[ -]?|Handelsregister,? (?:Abt\w{{0,6}}\.? )?)B{GAP}{GERMAN}", ""),
    ("HRA", rf"\bHR[ -]?A{GAP}{GERMAN}", ""),
    ("GnR", rf"\bGe?nR{GAP}{GERMAN}", ""),
    ("VR", rf"{CLUB_REGISTER}{GAP}(?!(?:19|20)\d\d eingetr)(?=\d\d){GERMAN}", "DE"),
    ("VR", rf"(?i:eingetragen) (?:beim|am|im) Amtsgericht {PLACE} unter der (?:Nummer|Nr){GAP}{GERMAN}", "DE"),
    ("ZVR", rf"(?:\bZVR|(?i:vereinsregister)){GAP}(\d{{3}} ?\d{{3}} ?\d{{2,4}})", ""),
    ("FN", rf"(?:\bFN|(?i:firmenbuch)){GAP}(\d{{4,6}} ?[a-z])\b", ""),
    ("UID", r"\b(CHE[ -]?\d{3}[. ]?\d{3}[. ]?\d{3})", ""),
    ("RNA", r"(?<![A-Z])(W ?\d[\dA-Z]\d ?\d{3} ?\d{3})", ""),
    ("SIREN", rf"(?i:\bsire[nt])(?:[^\d\n]{{0,30}}|{GAP}){SIREN}", ""),
    ("SIREN", rf"(?:\bR\.?C\.?S\b|(?i:registre du commerce))[^\d\n]{{0,70}}\n?{SIREN}", ""),
    ("SIREN", rf"(?<![\d.]){SIREN} R\.?C\.?S\b", "FR"),
    ("SIREN", rf"(?i:immatricul\w{{1,5}}){GAP}{SIREN}", "FR"),
    ("SIREN", r"(?<![\d.])(?<!\d )(\d{3} \d{3} \d{3} 00\d{3})", "FR"),
    ("RCS", rf"\bR\.?C\.?S\.?L?\b\.?(?: (?:de )?Luxembourg)?{GAP}([BFG] ?\d{{2,6}})(?! \d)", "LU"),
    ("BCE/KBO", rf"(?:{ENTERPRISE}|(?i:company n|kruispuntbank))(?:[^\d\n]{{0,35}}?|{GAP}){BELGIAN}", ""),
    ("BCE/KBO", r"(?<![\w.])(?<!BE )(?<!TVA )(?<!BTW )([01]\d{3}\.\d{3}\.\d{3})", "BE"),
    ("KvK", rf"(?i:\bk\.?v\.?k|kamer van koophandel)(?:[^\d\n]{{0,40}}|{GAP}){KVK}", ""),
    ("KvK", rf"(?i:chamber of commerce|handelsregister|\bcoc\b)(?:[^\d\n]{{0,40}}|{GAP}){KVK}", "NL"),
    # Those that begin with 1 to 4 in Portugal, and with 1 or 2 in Mozambique, are people's.
    ("NIPC", rf"(?:{TAX_NUMBER})[^\d\n]{{0,25}}?{GAP}(?=[5-9])({NINE_DIGITS})", "PT"),
    ("NIPC", rf"(?i:conservat[óo]ria)[^\d\n]{{0,90}}(?=5)({NINE_DIGITS})", "PT"),
    ("NIF", rf"(?:{TAX_NUMBER}){GAP}([57](?:[ .]?\d){{9}})", "AO"),
    ("NUIT", rf"\bN\.?U\.?I\.?T\b{GAP}(?=[3-9])({NINE_DIGITS})", "MZ"),
    ("NUEL", rf"(?:\bNUEL\b|(?i:entidades legais)[^\d\n]{{0,40}}?){GAP}({NINE_DIGITS})", "MZ"),
    ("Charity", r"\b(SC ?[0O]\d{5}|NIC ?\d{6}|CHY ?\d{3,5})", "GB IE"),
    ("Charity", rf"(?:{CHARITY}){ENGLAND}{GAP}(?i:charity{GAP})?(\d{{6,8}})", ""),
    ("Company", rf"(?:{COMPANY}){ENGLAND}{GAP}((?:SC|NI|OC|CE)?\d{{6,8}})", ""),
    ("NPO", rf"\bNPO(?i: registration)?{GAP}(\d{{3}}[ -]?\d{{3}})", ""),
    ("NPO", r"\b(\d{3}-\d{3})[ -]?NPO\b", "ZA"),
    ("PBO", rf"\bPBO{GAP}(930 ?\d{{3}} ?\d{{3}})", "ZA"),
    ("CIPC", r"\b((?:19|20)\d\d ?/ ?\d{6} ?/ ?\d\d)", "ZA"),
    ("RCCM", rf"\b(?:RCCM|R\.C\.C\.M|RC(?=\W{{1,6}}[A-Z]{{2}})){GAP}({RCCM})", "Africa"),
    ("RC", rf"\bRC{GAP}(\d{{5,7}})", "NG"),
    ("BN", rf"\bBN{GAP}(\d{{5,7}})", "NG"),
    ("No.", r"\b(CAC/IT/(?:NO[./ ]{0,2})?\d{4,7})", "NG"),
    ("No.", rf"(?i:\breg(?:istration|istered|\.)? (?:n[or]\b|number)|r[ée]c[ée]piss[ée]){GAP}({ANY_NUMBER})", "Africa"),
    ("No.", rf"(?<!ICO )(?<!VAT )(?i:\breg(?:istration|istered|\.)? (?:no\b|number)){GAP}(\d{{6,8}})", "GB IE"),
]
COURT = re.compile(
    r"(?:Amtsgericht(?:e?s)?|Registergericht|\bAG):?\s(?:(?:Amtsgericht|AG|in) )?"
    rf"(?!VR|HR|Register|Verein|Handels|Amtsgericht|Nr\b)({PLACE})"
)
COURT_BEFORE, COURT_BEHIND = 120, 80  # characters from the number
IN_MANY_COURTS = {"amtsgericht", "bad", "am", "an", "der", "im", "in", "a", "i", "d"}
WITH_COURT = ("VR", "HRB", "HRA", "GnR")

VAT = re.compile(
    r"\b(?:DE ?(?:\d ?){8}\d|AT ?U ?(?:\d ?){7}\d|BE[ .-]?[01]?\d{3}[ .]?\d{3}[ .]?\d{3}|FR ?[\dA-Z]{2} ?(?:\d ?){8}\d"
    r"|NL ?(?:\d[ .]?){9}B[ .]?\d\d|LU ?(?:\d ?){7}\d|GB ?(?:\d ?){8}\d|IE ?\d{7} ?[A-Z]{1,2}|IT ?\d{11}"
    r"|PT ?(?:\d ?){8}\d)(?![\dA-Za-z]| \d{2})"
)
SWISS_VAT = re.compile(r"\b(CHE[ -]?\d{3}[. ]?\d{3}[. ]?\d{3}) ?(?:MWST|TVA|IVA|MwSt)")
VAT_LABEL = r"(?i:\b(?:vat(?: registration)?|t\.?v\.?a|btw|ust\.?[ -]?id(?:ent)?|umsatzsteuer-?id\w{0,25}))"
BARE_VAT = re.compile(rf"{VAT_LABEL}{GAP}(\d(?:[ .]?\d){{7,9}})(?![\d/])")
VAT_CHECKS = {"GB": british_vat, "AT": austrian_uid, "CH": swiss_uid}


def register_spans(text: str, country: str = "") -> list[Span]:
    """Registration numbers, then VAT numbers. A Belgian or Swiss number may be both."""
    spans: dict[int, Span] = {}
    for register, pattern in _patterns(country):
        for match in pattern.finditer(text):
            court = _court(text, *match.span(1)) if register in WITH_COURT else ""
            if value := registration(register, match[1], court):
                spans.setdefault(match.start(1) + len(match[1].rstrip(ascii_letters + "Ö ")), (*match.span(1), value))
    return [*spans.values(), *_vat_spans(text, country)]


@cache
def _patterns(country: str) -> list[tuple[str, re.Pattern[str]]]:
    here = {country, "Africa"} if country in AFRICA else {country}
    return [
        (register, re.compile(rf"{pattern}(?!\d|[.,/-]\d)"))
        for register, pattern, countries in REGISTERS
        if not countries or here.intersection(countries.split())
    ]


def _court(text: str, start: int, end: int) -> str:
    """The one nearest to the number: a legal notice may name a club's and its company's."""

    def distance(court: re.Match[str]) -> tuple[int, int]:
        between = text[court.end() : start] if court.start() < start else text[end : court.start()]
        return between.count("\n"), len(between)

    nearest = min(COURT.finditer(text, max(0, start - COURT_BEFORE), end + COURT_BEHIND), key=distance, default=None)
    return f"Amtsgericht {nearest[1]}" if nearest else ""


def of_two_courts(one: Value, other: Value) -> bool:
    """Each German court counts from 1, so two records' VR 1234 may be two registrations."""
    suffixes = [re.findall(rf"\d ?({COURT_SUFFIX})\b", value.text) for value in (one, other)]
    if all(suffixes):
        return suffixes[0] != suffixes[1]
    towns = [set(words(value.parts.get("court", ""))) - IN_MANY_COURTS for value in (one, other)]
    return all(towns) and towns[0].isdisjoint(towns[1])


def registration(register: str, number: str, court: str = "") -> Value | None:
    """None where the check digits are wrong. The key has no court or suffix, since most mentions leave them out."""
    compact, digits = re.sub(r"\W", "", number).upper(), re.sub(r"\D", "", number)
    is_template = len(digits) > 4 and "1234567890".startswith(digits)
    if is_template or len(digits.lstrip("0")) < (4 if register == "No." else 2):
        return None
    match register:
        case "SIREN":
            if not luhn.is_valid(digits[:9]):
                return None
            register, number, compact = "SIRET" if len(digits) == 14 else "SIREN", digits, digits[:9]
        case "BCE/KBO":
            compact = digits.zfill(10)
            if not belgian_number.is_valid(compact):
                return None
            number = f"{compact[:4]}.{compact[4:7]}.{compact[7:]}"
        case "UID":
            if not swiss_uid.is_valid(compact):
                return None
            number = swiss_uid.format(compact)
        case "NIPC":
            if not portuguese_number.is_valid(digits):
                return None
            number = digits
        case "VR" | "HRB" | "HRA" | "GnR":
            number, compact = f"{digits} {number.lstrip('0123456789 ')}".strip(), f"{register}{digits}"
        case "RNA" | "KvK" | "ZVR" | "NIF" | "NUIT" | "NUEL":
            number = compact
    shown = number if register == "No." else f"{register} {number}"
    return Value(
        "registration", compact, f"{shown}, {court}" if court else shown, {"register": register, "court": court}
    )


def vat(number: str, country: str = "") -> Value | None:
    """None where the check digits are wrong."""
    compact = re.sub(r"\W|MWST|TVA|IVA", "", number.upper())
    compact = country + compact if compact[:1].isdigit() else compact
    compact = f"BE0{compact[2:]}" if re.fullmatch(r"BE\d{9}", compact) else compact
    return Value("vat", compact, compact) if VAT_CHECKS.get(compact[:2], european_vat).is_valid(compact) else None


def _vat_spans(text: str, country: str) -> Iterator[Span]:
    for pattern, group in [(VAT, 0), (SWISS_VAT, 1), (BARE_VAT, 1)]:
        for match in pattern.finditer(text):
            if value := vat(match[group], country):
                yield match.start(group), match.end(group), value
            elif (
                pattern is BARE_VAT and country == "ZA" and re.fullmatch(r"4\d{9}", number := match[1].replace(" ", ""))
            ):
                yield match.start(1), match.end(1), Value("vat", number, number)
