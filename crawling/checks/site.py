"""The site under a check: its pages, and the quick check's questions about it."""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urljoin, urlsplit

from crawling.checks.results import Result, not_read
from crawling.extract.document import Document, parse
from crawling.extract.main_text import is_called
from crawling.extract.markup import tree
from crawling.gate.answer import Answer, NotRead
from crawling.gate.gate import Gate
from crawling.reasons import Reason
from crawling.visits import notices
from crawling.visits.home import as_page, open_home
from crawling.visits.links import on_site, page_key
from organizations.models import WebsiteStatus
from organizations.values.keys import enclosing_scopes, in_scope, scope_of
from organizations.values.text import fold
from organizations.values.types import Subject
from organizations.values.websites import clean_url, origin_of
from organizations.values.words import phrases

PICTURE_TAGS = ("og:image", "og:image:secure_url", "og:image:url", "twitter:image")
SITEMAP_ROOT = re.compile(rb"<(\w+:)?(urlset|sitemapindex)\b")
PAGE_NAMES = phrases("pages.reviews")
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


class Site:
    """Opening it reads the home page, or raises NotRead."""

    def __init__(self, gate: Gate, url: str, subject: Subject) -> None:
        self.gate, self.address = gate, _by("https", url)
        self.pages: dict[str, Document] = {}  # those read, by the address that answered
        self.tried: dict[str, Document | NotRead] = {}  # by the page_key of the address asked for
        answer = open_home(gate, self.address, subject.scope)
        self.home = self.tried[page_key(answer.url)] = self._keep(answer)
        self.figures = rating_figures(self.home, answer.text)
        if notices.is_parked(self.home, answer.text):
            raise NotRead(Reason.PARKED, answer.url)
        answer.discard_body()
        self.moved = not in_scope(answer.url, subject.scope)
        self.scope = scope_of(answer.url, subject.name, subject.city) if self.moved else subject.scope

    def read(self, url: str, look: Callable[[Document, str], None] = lambda document, html: None) -> Document | NotRead:
        """A page of the site, or why not. `look` gets to see its markup. A refusal is raised: it ends the check."""
        key = page_key(url)
        if key not in self.tried:
            try:
                answer = self.gate.get(url, follow=lambda target: in_scope(target, self.scope))
                if answer.is_redirect:
                    raise NotRead(Reason.ELSEWHERE, url)
                self.tried[key] = document = self._keep(as_page(answer))
                look(document, answer.text)
                answer.discard_body()
            except NotRead as error:
                self.tried[key] = self.unless_refused(error)
        return self.tried[key]

    def unless_refused(self, error: NotRead) -> NotRead:
        """Another host's refusal closes that host only."""
        here = enclosing_scopes(error.url)[0] == enclosing_scopes(self.home.url)[0]
        if error.status == WebsiteStatus.REFUSED and here:
            raise error
        return error

    def _keep(self, answer: Answer) -> Document:
        if answer.url not in self.pages:
            self.pages[answer.url] = parse(answer.text, answer.url)
        return self.pages[answer.url]


def quick_check(site: Site) -> Iterator[Result]:
    if site.moved:
        yield Result("home", site.home.url, "moved")
    if notices.is_maintenance(site.home):
        yield Result("home", site.home.url, "maintenance")
    for check, question in QUESTIONS.items():
        try:
            yield Result(check, *question(site))
        except NotRead as error:
            yield not_read(check, error.url, site.unless_refused(error))


def _https(site: Site) -> tuple[str, str]:
    if site.home.url.startswith("https:"):
        return site.home.url, "https"
    faults: dict[Reason | None, str] = {
        Reason.CERTIFICATE: "bad_certificate",
        Reason.NO_INTERMEDIATE: "no_intermediate",
    }
    return site.address, faults.get(_silence(site), "no_https")


def _http_redirect(site: Site) -> tuple[str, str]:
    url = _by("http", site.home.url if _silence(site) else site.address)
    try:
        answer = site.gate.get(url, types=(), follow=lambda target: False)
    except NotRead as error:
        if error.reason != Reason.NO_ANSWER:
            raise
        return url, "no_redirect"
    if not answer.is_redirect or not site.home.url.startswith("https:"):
        return url, "no_redirect"
    return url, "redirects_to_https" if answer.location.startswith("https:") else "redirects_to_http"


def _sitemap(site: Site) -> tuple[str, str]:
    url, host = f"{origin_of(site.home.url)}/sitemap.xml", enclosing_scopes(site.home.url)[0]
    answer = site.gate.get(url, types=None, follow=lambda target: in_scope(target, host) and ".xml" in target)
    found = answer.ok and SITEMAP_ROOT.search(answer.body)
    answer.discard_body()
    if found:
        return url, "sitemap"
    if answer.status >= 500:
        raise NotRead(Reason.SERVER_ERROR, url)
    return url, "sitemap_elsewhere" if set(site.gate.robots(url).sitemaps) - {url} else "no_sitemap"


def _reviews(site: Site) -> tuple[str, str, Figures]:
    url, figures = site.home.url, dict(site.figures)
    pages = filter(None, (on_site(link, site.home.url, site.scope) for link in review_links(site.home)))
    if not figures and (page := next((page for page in pages if page_key(page) not in site.tried), "")):
        url, outcome = page, site.read(page, lambda document, html: figures.update(rating_figures(document, html)))
        if isinstance(outcome, NotRead) and outcome.reason != Reason.NOT_FOUND:
            raise outcome
    return url, "rating_and_count" if "count" in figures else "rating" if figures else "no_rating", figures


def _share_picture(site: Site) -> tuple[str, str]:
    named = next(filter(None, map(site.home.meta.get, PICTURE_TAGS)), "")
    if not named:
        return site.home.url, "no_picture"
    try:
        url = clean_url(urljoin(site.home.url, named))
    except ValueError:
        url = ""
    if not url:
        return site.home.url, "broken_picture"
    answer = site.gate.get(url, types=())  # the headers tell enough, so the picture itself is never read
    if answer.status >= 500:
        raise NotRead(Reason.SERVER_ERROR, url)
    return url, "picture" if answer.ok and answer.content_type.startswith("image/") else "broken_picture"


def _silence(site: Site) -> Reason | None:
    """Why the https address did not answer, if it did not. The gate knows already, and makes no request."""
    try:
        site.gate.robots(site.address)
    except NotRead as error:
        return error.reason
    return None


def _by(scheme: str, url: str) -> str:
    return urlsplit(url)._replace(scheme=scheme).geturl()


QUESTIONS: dict[str, Callable[[Site], tuple]] = {
    "https": _https,
    "http_redirect": _http_redirect,
    "sitemap": _sitemap,
    "reviews": _reviews,
    "share_picture": _share_picture,
}


def rating_figures(document: Document, html: str) -> Figures:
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
