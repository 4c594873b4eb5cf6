"""What a site says of itself: its legal form, its summary, and that it wants no advertising."""

import re
from collections import Counter

from crawling.extract.context import Context, Owner
from crawling.extract.cues import Cue, CueReader
from crawling.extract.document import Document
from crawling.extract.mentions import Mention
from crawling.extract.persons import names_in
from crawling.extract.spans import detail_spans
from organizations.values.address_patterns import address_spans
from organizations.values.tables import phrases, table
from organizations.values.text import fold
from organizations.values.types import Value

# Each form as we store it, and its folded spellings.
LEGAL_FORMS = {
    "e.V.": "e v, ev, eingetragener verein, eingetragenen verein",
    "gGmbH": "ggmbh, gemeinnutzige gmbh",
    "GmbH & Co. KG": "gmbh co kg",
    "GmbH": "gmbh, gesellschaft mit beschrankter haftung, ges m b h",
    "UG (haftungsbeschränkt)": "ug haftungsbeschrankt",
    "GbR": "gbr",
    "eG": "eg, eingetragene genossenschaft",
    "e.K.": "e k, e kfm, e kfr",
    "e.U.": "e u",
    "OHG": "ohg",
    "AG": "ag, aktiengesellschaft",
    "Körperschaft des öffentlichen Rechts": "korperschaft des offentlichen rechts, korperschaft offentlichen rechts, kdor, k d o r",
    "Stiftung": "stiftung burgerlichen rechts, stiftung des burgerlichen rechts, rechtsfahige stiftung",
    "AISBL": "aisbl",
    "ASBL": "asbl, a s b l, association sans but lucratif",
    "vzw": "vzw, v z w, vereniging zonder winstoogmerk",
    "association loi 1901": "loi 1901, loi de 1901, loi du 1er juillet 1901, loi du 1 juillet 1901, loi du 01 07 1901",
    "association loi 1905": "loi 1905, loi de 1905, loi du 9 decembre 1905",
    "SARL": "sarl, s a r l",
    "SUARL": "suarl",
    "SAS": "sas, societe par actions simplifiee",
    "SASU": "sasu",
    "EURL": "eurl",
    "SCIC": "scic",
    "SCOP": "scop",
    "SRL": "srl",
    "SPRL": "sprl",
    "SA": "s a, societe anonyme",
    "micro-entreprise": "micro entreprise, micro entrepreneur, auto entrepreneur",
    "BV": "bv, b v, besloten vennootschap",
    "VOF": "vof, v o f",
    "eenmanszaak": "eenmanszaak",
    "stichting": "stichting",
    "vereniging": "vereniging",
    "CIO": "cio, charitable incorporated organisation",
    "SCIO": "scio, scottish charitable incorporated organisation",
    "CIC": "cic, community interest company",
    "company limited by guarantee": "limited by guarantee, clg",
    "registered charity": "registered charity, charity registered, charity no, charity number, scottish charity, charity registration",
    "Ltd": "ltd, limited",
    "NPC": "npc, non profit company",
    "NPO": "npo",
    "NGO": "ngo, non governmental organi*",
    "ONG": "ong, organisation non gouvernementale",
    "CBO": "cbo, community based organi*",
}
FORM_PATTERNS = {form: phrases(spellings) for form, spellings in LEGAL_FORMS.items()}
ANY_FORM = phrases(",".join(LEGAL_FORMS.values()))
# No host or agency has one of these, so they need not stand beside the organization's name.
SELF_DESCRIPTIONS = {
    "association loi 1901",
    "association loi 1905",
    "registered charity",
    "Körperschaft des öffentlichen Rechts",
    "company limited by guarantee",
    "CIO",
    "SCIO",
}
LOOSE_FORMS = table("NGO ONG CBO NPO vereniging")
FORM_LABEL = phrases(
    "legal form, legal status, forme juridique, statut*, rechtsform, rechtsvorm, juridische vorm, we are a, nous sommes une, wir sind ein*"
)
FORM_OF_REGISTER = {
    "VR": "e.V.",
    "RNA": "association loi 1901",
    "ZVR": "Verein",
    "Charity": "registered charity",
    "NPO": "NPO",
}
MAX_FORM_LINES = 60

ADVERTISING = phrases(
    """werbung, werbe*, spam*, advertis*, marketing, solicitation*, promotional, sales calls, cold call*, canvass*
    publicit*, prospection, demarchage, sollicitation*, reclame*, acquisitie, commerciele"""
)
REFUSAL = phrases(
    """widersprochen, widersprechen wir, wir widersprechen, widerspricht, untersagt, untersagen, nicht gestattet, verboten
    nicht erwunscht, unerwunscht, verbitten, rechtliche schritte, keine werbe*, keine werbung
    we object, hereby object*, objected, prohibit*, not permitted, not accept, not wish, not want, not welcome, forbid*
    must not, may not, please do not, no unsolicited, no marketing, no sales, no cold, hereby reject*
    interdit*, opposons, refusons, pas de demarchage, pas de publicite, ne souhaitons, merci de ne pas
    niet op prijs, niet gewenst, niet toegestaan, geen acquisitie, geen reclame, niet gediend"""
)
OUR_DETAILS = phrases(
    """kontaktdaten, impressum*, unverlangt*, nicht ausdrucklich angefordert*, unaufgefordert*, keine werbe*, adressen
    contact details, contact data, contact information, unsolicited, sales calls, cold call*, these details, addresses
    coordonnees, demarchage, non sollicit*, contactgegevens, ongevraagd*, acquisitie"""
)
ABOUT_VISITORS = phrases(
    "ihre daten, ihrer daten, ihre personenbez*, ihrer personenbez*, your, vos, votre, uw, bloctel"
)
HINT = re.compile(r"erb[eu]|dvertis|nsolicit|arketing|sales call|old.call|ublicit|rospection|marchage|eclame|cquisitie")
NOTICE_SENTENCE = re.compile(r"(?<=[a-zà-ÿ)]{3}[.!?]) ")

MIN_SUMMARY, MAX_SUMMARY = 40, 400
BOILERPLATE = phrases(
    """cookie*, javascript, lorem ipsum, wordpress, joomla, browser, navigateur, copyright, rights reserved, datenschutz*
    privacy, template, bootstrap, site description, web site created, under construction"""
)


def legal_forms(context: Context) -> Counter[str]:
    """A vote for each form that the page gives the organization itself."""
    votes: Counter[str] = Counter()
    folded = fold(context.sheet.text)
    index = position = 0
    for _, match in zip(range(MAX_FORM_LINES), ANY_FORM.finditer(folded), strict=False):
        index, position = index + folded.count("\n", position, match.start()), match.start()
        form = next(form for form, pattern in FORM_PATTERNS.items() if pattern.fullmatch(match[0]))
        before, after = (
            folded[max(0, position - 70) : position],
            folded[match.end() : match.end() + 50].partition("\n")[0],
        )
        is_abbreviation = len(match[0].replace(" ", "")) <= 4 or match[0] == "limited"
        line = context.lines[min(index, len(context.lines) - 1)].text[:3000]
        if is_abbreviation and not re.search(_as_written(form, match[0]), line):
            continue
        beside = f"{before.rpartition(chr(10))[2]} {after if form in ('stichting', 'vereniging', 'ASBL', 'vzw', 'ONG', 'SARL', 'SAS') else ''}"
        if (
            context.reader.is_own_name(beside)
            and not context.reader.read(beside) & Cue.THIRD_PARTY
            or FORM_LABEL.search(before[-25:])
        ):
            votes[form] += 1 if form in LOOSE_FORMS else 3
        elif form in SELF_DESCRIPTIONS or (form in ("e.V.", "ASBL", "vzw") and not is_abbreviation):
            at = context.sheet.starts[index]
            if context.owner(Mention(Value("registration", "", ""), at, at)) not in (
                Owner.THIRD_PARTY,
                Owner.OTHER_BODY,
            ):
                votes[form] += 2
    return votes


def _as_written(form: str, spelling: str) -> str:
    """ "AG" is a form, "ag" and "Ev." are not."""
    letters = r"\.? ?".join(re.sub(r"\W", "", form))
    return (
        "Limited|LIMITED"
        if spelling == "limited"
        else rf"\b(?:{letters}|{letters.upper()}|(?i:asbl|vzw|sarl|ltd|gmbh|e\. ?v|clg|kdör|k\.d))"
    )


def legal_form(votes: Counter[str], registers: list[str], name: str) -> str:
    """A register's kind and the name on our list have a say too."""
    votes = votes + Counter(FORM_OF_REGISTER[register] for register in registers if register in FORM_OF_REGISTER)
    for form, pattern in FORM_PATTERNS.items():
        if (
            form not in LOOSE_FORMS
            and (found := pattern.search(fold(name)))
            and (len(found[0]) > 4 or re.search(_as_written(form, found[0]), name))
        ):
            votes[form] += 2
    return votes.most_common(1)[0][0] if votes else ""


def advertising_notice(document: Document) -> str:
    for line in document.lines if HINT.search(document.text) else []:
        for sentence in NOTICE_SENTENCE.split(line.text) if HINT.search(line.text) else []:
            folded = fold(sentence[:700])
            if all(words.search(folded) for words in (ADVERTISING, REFUSAL, OUR_DETAILS)) and not ABOUT_VISITORS.search(
                folded
            ):
                return _without_details(sentence[:700])
    return ""


def _without_details(sentence: str) -> str:
    for start, end, _ in detail_spans(sentence)[::-1]:
        sentence = f"{sentence[:start]}…{sentence[end:]}"
    return sentence


def summary(document: Document, reader: CueReader) -> str:
    """The description that the site gives search engines, or else its first paragraph."""
    declared = [document.meta.get(name, "") for name in ("description", "og:description")]
    declared += [
        str(node["description"])
        for node in document.json_ld[:20]
        if isinstance(node.get("description"), str) and "@parent" not in node
    ]
    paragraphs = [
        line.text
        for line in document.lines
        if len(line.text) > 2 * MIN_SUMMARY and line.zone in ("", "main") and line.text[-1] in ".!"
    ]
    for text in [*declared, *paragraphs[:3]]:
        kept = ""
        for sentence in re.split(r"(?<=[a-zà-ÿ)]{4}[.!?]) (?=[A-ZÀ-Þ])", " ".join(text[:2000].split())):
            if len(kept) + len(sentence) < MAX_SUMMARY and _is_impersonal(sentence, reader):
                kept = f"{kept} {sentence}".strip()
        if len(kept) >= (MIN_SUMMARY if text in paragraphs else MIN_SUMMARY // 2) and not BOILERPLATE.search(
            fold(text[:2000])
        ):
            return kept
    return ""


def _is_impersonal(sentence: str, reader: CueReader) -> bool:
    subject = reader.subject
    has_details = detail_spans(sentence, subject.country) or address_spans(sentence, subject.country)
    return not has_details and not names_in(sentence, reader.familiar_or_own).people
