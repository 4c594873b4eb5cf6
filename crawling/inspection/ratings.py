"""A site's review figures, and the link to the page that may hold them."""

import re
from collections.abc import Iterator
from typing import Any

from crawling.extract.document import Document, tree
from crawling.inspection.text import is_called
from organizations.values.tables import phrases
from organizations.values.text import fold

PAGE_NAMES = phrases(
    """reviews, our reviews, customer reviews, ratings, testimonials, avis, avis clients, vos avis, nos avis
    temoignages, livre d or, bewertungen, kundenbewertungen, rezensionen, kundenstimmen, erfahrungen
    beoordelingen, klantbeoordelingen, recensies, ervaringen"""
)
REVIEWS = r"reviews?|ratings?|avis|evaluations?|\w{0,9}bewertung(?:en)?|rezension(?:en)?|\w{0,9}beoordelingen|recensies"
STARS = r"stars?|etoiles?|sternen?|sterne|sterren"
ABOUT_REVIEWS = re.compile(rf"\b(?:{REVIEWS}|{STARS}|rated|bewertet|note moyenne)\b|[★⭐]")
SCORE = r"(?<![\w.,/])(?P<rating>(?:10|\d)(?:[.,]\d\d?)?)"
SCALE = r" ?(?:/|out of|of|sur|von|van de|van|op|uit) ?(?P<best>5|10)(?:[.,]0)?(?![\d/]|[.,]\d)"
RATING = re.compile(rf"{SCORE}(?:{SCALE}|(?<=[.,]\d) (?:{STARS})\b)")
COUNT = re.compile(rf"(?<![\d.,/])(\d{{1,3}}(?:[.,]\d{{3}})+|\d{{1,6}}) (?:google.)?(?:{REVIEWS})\b")
DATE_OR_PAGE = re.compile(r"\b(?:page|seite|pagina|slide|le|du|au|am|vom|bis|on|op|until) $")
NEARBY = 60  # characters

Figures = dict[str, str | int | float]


def figures(document: Document, html: str) -> Figures:
    """The rating, the best possible and, if given, the count; empty if the page has none."""
    stated = [*document.json_ld, _microdata(html), *_in_text(fold(document.text))]
    return next(filter(None, map(_plausible, stated)), {})


def review_links(document: Document) -> list[str]:
    return [link.url for link in document.links if is_called(PAGE_NAMES, link.text, link.url)]


def _microdata(html: str) -> dict[str, Any]:
    elements = tree(html).iterfind(".//*[@itemprop]") if "ratingValue" in html else ()
    return {one.get("itemprop", ""): one.get("content") or one.text for one in reversed(list(elements))}


def _in_text(text: str) -> Iterator[dict[str, Any]]:
    for match in RATING.finditer(text):
        before, after = text[max(match.start() - NEARBY, 0) : match.start()], text[match.end() : match.end() + NEARBY]
        # "4/5" is more often a date or a page number than a rating.
        if ABOUT_REVIEWS.search(before + match[0] + after) and not DATE_OR_PAGE.search(before):
            count = COUNT.search(f"{before}|{after}")
            yield {"ratingValue": match["rating"], "bestRating": match["best"], "reviewCount": count and count[1]}


def _plausible(stated: dict[str, Any]) -> Figures:
    if str(stated.get("@parent", "")).endswith("reviewRating"):  # one reviewer's, not the average
        return {}
    try:
        rating, best = (
            float(str(one).replace(",", ".")) for one in (stated["ratingValue"], stated.get("bestRating") or 5)
        )
    except (KeyError, ValueError):
        return {}
    count = re.sub(r"[^0-9]", "", str(stated.get("reviewCount") or stated.get("ratingCount") or ""))[:9]
    found: Figures = {"rating": f"{rating:g}", "best": f"{best:g}"}
    return {} if not 0 < rating <= best <= 100 else found | {"count": int(count)} if count else found
