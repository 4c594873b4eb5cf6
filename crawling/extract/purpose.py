"""What a page is for, judged by the address and the text of a link to it."""

import re
from functools import lru_cache
from urllib.parse import unquote

from organizations.values.tables import phrases
from organizations.values.text import fold, words

WHOLE, PART, WEAK_WHOLE, WEAK_PART = 8, 3, 2, 1
NAMES = {
    "legal": phrases(
        """imprint, legal, legal notice*, legal information, legal info, site notice, company information
        mentions legales, mention legale, mentionslegales, mentions, informations legales, infos legales, notice legale
        impressum, impressum datenschutz*, impressum und datenschutz*, anbieterkennzeichnung, offenlegung, rechtliches
        colofon, colophon, wettelijke vermeldingen, juridische informatie, bedrijfsgegevens, anbi, anbi gegevens"""
    ),
    "contact": phrases(
        """contact, contacts, contact us, contactus, contact details, contact info*, get in touch, reach us
        nous contacter, contactez nous, contactez, contacter, nous joindre, coordonnees, nos coordonnees, nous ecrire
        kontakt, kontakte, kontaktdaten, kontaktieren sie uns, kontakt anfahrt, kontakt und anfahrt, kontakt impressum
        so erreichen sie uns, geschaftsstelle, geschaeftsstelle, pfarrburo, pfarrbuero, gemeindeburo, gemeindebuero
        contactgegevens, contacteer ons, neem contact op, contact opnemen, contacto, contactos, contato, contatti"""
    ),
    "about": phrases(
        """about, about us, aboutus, who we are, our story, a propos, apropos, a propos de nous, qui sommes nous
        quisommesnous, qui nous sommes, l association, notre association, presentation, uber uns, ueber uns
        ueberuns, uberuns, wir uber uns, wir ueber uns, wer wir sind, wer sind wir, der verein, unser verein
        unsere gemeinde, over ons, overons, wie zijn wij, wie zijn we, wie we zijn, de stichting, de vereniging
        sobre nos, quem somos"""
    ),
}
WEAK_NAMES = {
    "legal": phrases(
        """privacy, privacy policy, privacy notice, disclaimer, terms, confidentialite, politique de confidentialite
        vie privee, cgu, cgv, datenschutz*, dsgvo, ds gvo, gdpr, rgpd
        privacyverklaring, privacybeleid"""
    ),
    "contact": phrases(
        """find us, how to find us, visit us, visit, location, directions, where we are, office, parish office
        nous trouver, acces, plan d acces, infos pratiques, informations pratiques, secretariat, adresse, adresses
        anfahrt, anschrift, adressen, ansprechpartner*, kontaktformular, standort, sekretariat, contactformulier
        opening hours, opening times, service times, mass times, venue, horaires, permanences, lieux
        offnungszeiten, oeffnungszeiten, trainingszeiten, gottesdienstzeiten, lageplan, openingstijden, openingsuren
        adres, route, locatie, bereikbaarheid, praktisch, praktische info*, secretariaat"""
    ),
    "about": phrases(
        """team, our team, board, committee, trustees, mission, our mission, our church, history, info
        equipe, l equipe, comite, le bureau, association, le club, la paroisse, histoire, historique, statuts
        laden, weltladen, praxis, la boutique, winkel, pfarrei, pfarre, parochie, parish
        vorstand, verein, gemeinde, wir, satzung, geschichte, leitbild, bestuur, organisatie, over, stichting"""
    ),
}
PURPOSES = [(NAMES, WHOLE, PART), (WEAK_NAMES, WEAK_WHOLE, WEAK_PART)]
ANY_NAME = re.compile("|".join(pattern.pattern for names, _, _ in PURPOSES for pattern in names.values()))
NO_PAGE = re.compile(r"\.(?:pdf|jpe?g|png|gif|webp|svg|zip|docx?|xlsx?|odt|vcf|ics|mp[34]|css|js|xml)$")
PAGE_ENDING = re.compile(r"(?:/(?:index|default))?\.(?:s?html?|php\d?|aspx?|jsp|cfm)$")
MAX_WORDS = 6


def purpose_of(url: str, text: str = "") -> tuple[str, int]:
    """ "legal", "contact", "about" or "", and how sure that is: higher is surer."""
    address, _, query = unquote(url.partition("#")[0]).lower().partition("?")
    path = address.partition("://")[2].partition("/")[2] if "://" in address else address
    if "." in path:
        if NO_PAGE.search(path):
            return "", 0
        path = PAGE_ENDING.sub("", f"/{path}")
    step = path.rstrip("/").rpartition("/")[2]
    scores: dict[str, int] = {}
    for purpose, strength in (_named(text[:200]), _named(step[:200]), _named(query.rpartition("=")[2][:200])):
        if strength:
            scores[purpose] = scores.get(purpose, 0) + strength
    return max(scores.items(), key=lambda score: score[1]) if scores else ("", 0)


@lru_cache(maxsize=4096)  # a site's menu comes again on each of its pages
def _named(name: str) -> tuple[str, int]:
    if not name or not ANY_NAME.search(fold(name)):
        return "", 0
    found = [word for word in words(name) if not word.isdigit()]
    if len(found) > MAX_WORDS:
        return "", 0
    plain = " ".join(found)
    for names, whole, part in PURPOSES:
        for purpose, pattern in names.items():
            if match := pattern.search(plain):
                if match[0] == plain:
                    return purpose, whole
                if whole == WHOLE or len(found) <= 2:
                    return purpose, part
    return "", 0
