"""The keys of names, websites and streets. They feed keyed hashes, and a hash cannot be computed again.

So the tables here are frozen, and apart from those in words/: one more word would bring an erased organization back.
"""

import re
from urllib.parse import unquote, urlsplit

from organizations.values.text import fold, words

DOTTED_INITIALS = re.compile(r"\b(?:e\. ?V\b|(?:[A-Za-z]\.){2,}(?:[A-Za-z]\b)?)")
SPELLED_UMLAUT = re.compile(r"(?<=[aou])e")
PHRASE_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f])*")
# Hosts known to serve many organizations, and how many steps of a path name one of them.
TENANT_STEPS = {"sites.google.com": 2, "linktr.ee": 1, "facebook.com": 1, "instagram.com": 1, "helloasso.com": 2}
# A step that names a page or a language of one site, rather than another organization on the host.
ORDINARY_STEP = re.compile(
    r"(index|default|main|home|homepage|start|startseite|accueil|welcome|welkom|willkommen|bienvenue"
    r"|contacts?|contact-us|nous-contacter|contactez-nous|kontakt|impressum|imprint|mentions-legales|legal|colofon"
    r"|about|about-us|a-propos|qui-sommes-nous|ueber-uns|uber-uns|über-uns|over-ons|datenschutz|privacy"
    r"|[a-z]{2}([-_][a-z]{2})?)(\.\w{3,5})?"
)
INSTALLATION_FOLDERS = {"wp", "wordpress", "joomla", "cms", "site", "web", "www", "html"}
# Each street word, and the short form that its spellings share.
SHORT_FORMS = {
    "strasse": "str", "straat": "str", "street": "st", "saint": "st", "sankt": "st", "sint": "st", "road": "rd",
    "avenue": "av", "ave": "av", "boulevard": "bd", "blvd": "bd", "bld": "bd", "place": "pl", "platz": "pl",
    "chaussee": "ch", "chee": "ch", "chemin": "ch", "lane": "ln", "drive": "dr", "steenweg": "stwg", "route": "rte",
    "ae": "a", "oe": "o", "ue": "u",
}  # fmt: skip
LONG_FORM = re.compile("|".join(word if len(word) == 2 else rf"{word}\b" for word in SHORT_FORMS))
# A spreadsheet drops the zeros at the start of these countries' postcodes.
PADDED_POSTCODES = {
    **dict.fromkeys(["DE", "FR", "IT", "ES", "FI", "MA", "DZ", "KE"], 5),
    **dict.fromkeys(["AT", "BE", "CH", "LU", "LI", "DK", "NO", "TN", "ZA"], 4),
}


def plain(word: str) -> str:
    """A folded word, equal for "Görg" and "Goerg"."""
    return SPELLED_UMLAUT.sub("", word)


class NameSpelling:
    """Reads organizations' names with the given words."""

    def __init__(self, *, legal_forms: str, saint: str, small_words: str, kinds: str) -> None:
        self.legal_forms, self.saint = set(words(legal_forms)), set(words(saint))
        self.small_words, self.kinds = set(map(plain, words(small_words))), set(map(plain, words(kinds)))

    def words(self, name: str) -> list[str]:
        """The words of a name, spelled one way: "Sankt Görg e. V." and "St. Goerg" give the same."""
        joined = DOTTED_INITIALS.sub(lambda match: re.sub(r"[. ]", "", match[0]) + " ", name)
        return ["st" if word in self.saint else plain(word) for word in words(joined) if word not in self.legal_forms]

    def distinctive_words(self, name: str, city: str = "") -> list[str]:
        """The name without its town and its kind, unless nothing would be left of it."""
        telling = [word for word in self.words(name) if word not in self.small_words]
        without_kind = [word for word in telling if word not in self.kinds]
        town = self.words(city)
        return [word for word in without_kind if word not in town] or without_kind or telling

    def names_host(self, host: str, name: str, city: str) -> bool:
        own = set(self.distinctive_words(name, city)) - set(self.words(city))
        letters = "".join(self.words(host.rpartition(".")[0]))
        return bool(own) and all(word in letters for word in own)


FROZEN = NameSpelling(
    legal_forms="ev asbl aisbl vzw ivzw gmbh ggmbh ug ltd limited cic cio sarl sas sprl srl bv nv ag sa",
    saint="saint sainte sankt sint ste",
    small_words="""the of and for in at on a le la les l de du des d et pour en au aux sur
        der die das dem den und für fuer im am an von vom zu zum zur het een van voor te op""",
    kinds="""association society club foundation trust charity church parish centre center community ngo st
        église paroisse fondation communauté ong verein förderverein stiftung kirche gemeinde kirchengemeinde pfarrei
        pfarre pfarrgemeinde zentrum vereniging stichting kerk parochie gemeente centrum""",
)


def name_key(name: str, city: str) -> str:
    """Equal for two spellings of one name in one town."""
    return f"{''.join(FROZEN.words(name))}|{''.join(FROZEN.words(city))}"


def phrase_words(phrase: str) -> list[str]:
    """The words of a person's name or a street, spelled one way."""
    return [plain(fold(word)) for word in PHRASE_WORD.findall(phrase)]


def scope_of(url: str, name: str = "", city: str = "") -> str:
    """What belongs to one organization: the host without "www.", plus the path where the host may serve several.

    A path is taken for a tenant's unless it is an ordinary page or the host is named after the organization.
    """
    host, *steps = _steps(url)
    if host in TENANT_STEPS:
        return "/".join([host, *steps[: TENANT_STEPS[host]]])
    while steps and (ORDINARY_STEP.fullmatch(steps[-1]) or steps[-1] in INSTALLATION_FOLDERS):
        steps.pop()
    if steps and FROZEN.names_host(host, name, city):
        return host
    return "/".join([host, *steps])


def enclosing_scopes(url: str) -> list[str]:
    """Every scope that the URL could lie in, from the host inward."""
    steps = _steps(url)
    return ["/".join(steps[:length]) for length in range(1, len(steps) + 1)]


def in_scope(url: str, scope: str) -> bool:
    return scope in enclosing_scopes(url)


def _steps(url: str) -> list[str]:
    parts = urlsplit(url)
    path = re.sub(r"\.(html?|php|aspx?)$", "", unquote(parts.path).lower())
    return [(parts.hostname or "").removeprefix("www."), *filter(None, path.split("/"))]


def address_key(street: str, place: str) -> str:
    """`place` is the postcode, or else the town."""
    return f"{''.join(_tokens(place))}/{street_key(street)}"[:500]


def street_key(street: str) -> str:
    """The letters, then the numbers: "7, rue Haute" is "Rue Haute 7"."""
    tokens = _tokens(LONG_FORM.sub(lambda word: SHORT_FORMS[word[0]], fold(street)))
    return "".join(t for t in tokens if not t.isdigit()) + "-".join(t for t in tokens if t.isdigit())


def _tokens(text: str) -> list[str]:
    return re.findall(r"\d+|[^\W\d_]+", fold(text))
