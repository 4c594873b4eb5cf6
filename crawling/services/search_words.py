"""The one word for an organization's kind that goes into a search, by language."""

from babel.languages import get_official_languages

from organizations.values.tables import table
from organizations.values.text import words

KIND_WORDS = {
    "en": {"church": "church", "association": "association", "reuse_center": "reuse", "business": "company"},
    "fr": {"church": "église", "association": "association", "reuse_center": "ressourcerie", "business": "entreprise"},
    "de": {"church": "Kirche", "association": "Verein", "reuse_center": "Secondhand", "business": "Firma"},
    "nl": {"church": "kerk", "association": "vereniging", "reuse_center": "kringloop", "business": "bedrijf"},
    "pt": {"church": "igreja", "association": "associação", "reuse_center": "reutilização", "business": "empresa"},
    "es": {"church": "iglesia", "association": "asociación", "reuse_center": "reutilización", "business": "empresa"},
    "it": {"church": "chiesa", "association": "associazione", "reuse_center": "riuso", "business": "azienda"},
}
# Where a country has several languages, these words of a name tell which is the organization's.
TELLING_WORDS = {
    "fr": table(
        "asbl aisbl sprl srl eglise paroisse communaute fondation amis maison saint sainte du des la le les et"
    ),
    "nl": table("vzw ivzw bv kerk parochie vereniging stichting kringloop kringwinkel vrienden sint het van voor een"),
    "de": table("verein kirche gemeinde pfarrei stiftung freunde sankt gmbh und fur der die das"),
    "en": table("church ministry ministries parish foundation friends ltd the of and for"),
}
USUAL_LANGUAGE = {"BE": "fr"}  # where the most spoken one is not that of most of our lists


def language_of(country: str, name: str) -> str:
    spoken = [code for code in get_official_languages(country, de_facto=True) if code in KIND_WORDS]
    told = set(words(name))
    telling = [code for code in spoken if told & TELLING_WORDS.get(code, frozenset())]
    return next(filter(None, [*telling, USUAL_LANGUAGE.get(country), *spoken, "en"]))


def kind_word(kind: str, country: str, name: str) -> str:
    """Empty where the kind is unknown, or the name has the word already."""
    word = KIND_WORDS[language_of(country, name)].get(kind, "")
    return "" if set(words(word)) <= set(words(name)) else word
