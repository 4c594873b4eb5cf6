"""Common first names and surnames of Europe and Africa, and common words that are neither. All are folded."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from importlib import import_module
from threading import Lock

from organizations.values.tables import table
from organizations.values.text import fold, words

# Faker's lists, by its names for them.
LOCALES = table(
    """de_DE de_AT de_CH fr_FR fr_BE fr_CH fr_DZ nl_NL nl_BE en_GB en_IE en_US en_KE en_NG sw yo_NG ig_NG ha_NG zu_ZA
    tw_GH pl_PL it_IT pt_PT ro_RO"""
)
WORD_LOCALES = table("en_US fr_FR de_DE nl_BE")
ENDINGS = table("s es ed ing e er en 's ’s")
MORE_FIRST_NAMES = table(
    """abdou abdoulaye abebe adama aissatou alemu alioune almaz amadou aminata assane awa babacar bakary bintou
    boubacar cheikh dawit dieudonne djibril fatou fatoumata getachew haile idrissa khady lamine mahamadou makeda
    mamadou mariama mekonnen modou moussa mulugeta ndeye oumar ousmane papa salif sekou selam seydou souleymane
    tesfaye tigist yohannes ahmet ali ayse fatma mehmet mustafa murat dmitri igor iryna natalia oksana oleg olena
    sergej svetlana vladimir carlos javier jorge jose juan miguel pablo andy becky ben bev bill bob cathy chris dave
    debbie ed geoff jen jenny jim jo jon kate ken liz matt meg mick mike nick pam pat pete phil rob ron sam steve
    sue ted tom tony val gabi geli kathi michi moni sepp steffi susi uli ulli uschi"""
)
# In those lists, but far more often a word or a place.
NO_NAMES = table(
    """april mai may june juni juli july august avril mars summer winter autumn noel christ christi church bishop abbe
    deacon pastor priest parish king prince lord santa saint grace hope faith joy mercy charity gift blessing glory
    victory trinity destiny peace precious praise patience sunday monday friday angel comfort favour goodness justice
    france paris lyon nancy florence london india kenya africa israel jordan chad mali sydney georgia virginia asia
    holland berlin orlando victoria milan roman halle hall house green hill park wood west north south east love
    will art arts can den der die das van von men mon ton son une les des elle pas sur the and for are all ans
    ein eine uns man also wil wel een het ter ten tel fax mail post page main royal young best day one new
    page ever else line lies dies diese lieu mine chance urban frei fest wolf kind haus bank
    berg dorf feld stadt land markt schule kirch kirche weg ort rue place petit grand bon beau belle saal sale salle
    marine marina aurore pays ville bois pont port fort centre center service market school home lane street road
    music sport club team media web net info book books friend friends child children youth cook shop store read
    bible gospel chapel temple cross abbey close way well field brook bridge mill town village city county"""
)

# Common first names in Africa: in a mailbox they name a person, in a sentence hardly ever.
VIRTUES = table(
    """grace hope faith joy mercy gift blessing precious patience comfort favour peace praise glory wisdom promise
    success miracle prince princess bright happy lucky sunny honey destiny justice goodness angel progress treasure
    divine blessed pretty beauty king queen junior"""
)
DICTIONARIES = ("en", "fr", "de", "nl")
RARE, COMMON = 50, 5000  # the lists count each word's uses, and give 50 to those that they never saw
ENGLISH_ENDINGS = (("", "s"), ("", "es"), ("y", "ies"), ("", "ed"), ("e", "ed"), ("", "ing"), ("e", "ing"), ("", "ly"))
LINKING_LETTERS = ("", "s", "n", "en", "es", "e")  # between the parts of a German or Dutch compound
SHORTEST_PART = 4
# A compound that ends so is likelier a surname: "Achterberg".
SURNAME_ENDINGS = (
    "berg", "berger", "bach", "bacher", "beek", "brink", "broek", "dijk", "dorf", "feld", "veld", "field", "hoff",
    "hofer", "horst", "kamp", "mann", "man", "meier", "meyer", "maier", "muller", "bauer", "huber", "stein", "wood",
    "bottom", "smith", "worth",
)  # fmt: skip
LOADING = Lock()


@cache
def first_names() -> frozenset[str]:
    return (_listed("first_names") | MORE_FIRST_NAMES) - NO_NAMES


@cache
def surnames() -> frozenset[str]:
    return _listed("last_names") - NO_NAMES


def is_plain_word(word: str) -> bool:
    """Also in the plural, or with another ending."""
    stems = {word, *(word.removesuffix(ending) for ending in ENDINGS), word.removesuffix("ing") + "e"}
    return not _plain_words().isdisjoint(stems) and word not in _listed("last_names") and word not in first_names()


@cache
def _plain_words() -> frozenset[str]:
    """Common words of English, French, German and Dutch that are in no list of names."""
    providers = [import_module(f"faker.providers.lorem.{locale}").Provider for locale in WORD_LOCALES]
    lists = [part for provider in providers for part in (provider.word_list, *provider.parts_of_speech.values())]
    found = frozenset(words(" ".join(word for part in lists for word in part)))
    return found - _listed("first_names") - _listed("last_names") - MORE_FIRST_NAMES - VIRTUES


@cache
def _listed(attribute: str) -> frozenset[str]:
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in LOCALES)
    text = " ".join(name for provider in providers for name in getattr(provider, attribute)).lower()
    spelled_out = text.replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")
    return frozenset(name for name in words(f"{text} {spelled_out}") if len(name) > 2)


@lru_cache(maxsize=4096)
def is_word(word: str) -> bool:
    """Whether a folded word is listed, or is made of some that are."""
    if _is_listed(word):
        return True
    if not 10 <= len(word) <= 40 or word.endswith(SURNAME_ENDINGS):
        return False
    return any(
        _begins_compound(word[:cut]) and is_word(word[cut:])
        for cut in range(SHORTEST_PART, len(word) - SHORTEST_PART + 1)
    )


def _begins_compound(start: str) -> bool:
    stems = {start.removesuffix(joint) for joint in LINKING_LETTERS} | {f"{start}en"}  # a verb's stem
    return any(len(stem) >= SHORTEST_PART and _is_listed(stem) for stem in stems)


def _is_listed(word: str) -> bool:
    with LOADING:  # or each thread of a worker would load its own
        hashes = _hashes()
    position = bisect_left(hashes, hash(word))
    return position < len(hashes) and hashes[position] == hash(word)


@cache
def _hashes() -> "array[int]":
    """The words take 5 MB as sorted hashes, and ten times that as a set."""
    from spellchecker import SpellChecker

    hashes = array("q")
    for language in DICTIONARIES:
        words = _without_names(SpellChecker(language=language).word_frequency.dictionary, language)
        hashes.extend(hash(fold(word)) for word in words)
    return array("q", sorted(hashes))


def _without_names(counts: Mapping[str, int], language: str) -> Iterator[str]:
    """The Dutch list has thousands among its rare words. In the English one, a name is what takes no ending."""
    for word, count in counts.items():
        if language == "en" and count < COMMON:
            forms = (word.removesuffix(cut) + ending for cut, ending in ENGLISH_ENDINGS if word.endswith(cut))
            if inflected := [form for form in forms if form in counts]:
                yield from (word, *inflected)
        elif language != "nl" or count > RARE:
            yield word
