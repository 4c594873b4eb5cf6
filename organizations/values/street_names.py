"""Whether a sentence may name a street or a home. Unlike places/, this needs no address that a letter would reach."""

import re

from organizations.values.dictionary import lists_with
from organizations.values.known_words import is_familiar
from organizations.values.person_names import NOUNS_HAVE_CAPITALS, PARTICLES
from organizations.values.places.british import POSTCODES
from organizations.values.places.streets import UNITS
from organizations.values.public_names import OwnName, is_saint, open_positions
from organizations.values.sentences import APOSTROPHES, SMALL_WORDS, Sentence, Word
from organizations.values.text import fold
from organizations.values.words import either, phrases, table

BEFORE_NAME = table("street_names.before_name")
AFTER_NAME = table("street_names.after_name")
WHERE = table("street_names.where")
HOMES = phrases("street_names.homes")
NO_HOMES = phrases("street_names.no_homes")
MEASURES = table("street_names.measures")
NO_STREET = table("addresses.no_street")

LEADING = re.compile(f"{either('street_patterns.leading')}|{either('street_patterns.leading_with_number')}", re.I)
TRAILING = re.compile(f"{either('street_patterns.trailing')}|{either('street_patterns.trailing_with_number')}", re.I)
ENDING = re.compile(rf"{either('street_patterns.endings')}$", re.I)
PREPOSITION = re.compile(either("street_patterns.prepositions"), re.I)
POST_BOX = re.compile(rf"\b{either('street_patterns.post_boxes')}[ :.]{{0,3}}\d")
# Within a sentence, only a street's name gives "Am" a capital.
WITHOUT_STREET_WORD = re.compile(rf"(?<=[\w,:] ){either('street_patterns.prepositions')} (?:\w+ )?[A-ZÄÖÜ]")
# Neither a year, a time, a date, a price nor a share.
HOUSE_NUMBER = re.compile(r"(?<![\d.:/€£$-])(?!(?:1[89]|20)\d\d)\d{1,4}(?![\d%€+]|[.:,h]\d|\. \w| ?[%€])")
NEXT_WORD = re.compile(r" ?(\w*)")


def may_name_street(sentence: Sentence, own: OwnName) -> bool:
    """The organization's own name may hold one: "Mill Road Baptist Church"."""
    text = own.left_out_of(sentence)
    if HOMES.search(NO_HOMES.sub("", fold(text))):
        return True
    if any(pattern.search(text) for pattern in (POST_BOX, WITHOUT_STREET_WORD, POSTCODES["GB"])):
        return True
    others = set(range(len(sentence.words))) - own.positions_in(sentence)
    if any(_is_saints_street(sentence, index) for index in others):
        return True
    tests = (_is_compound_street, _ends_street_name, _begins_street_name, _has_house_number)
    return any(test(sentence, index) for index in open_positions(sentence, own) for test in tests)


def _is_saints_street(sentence: Sentence, index: int) -> bool:
    """ "Sint-Jansstraat" and "St. Annen 4", but not "St. Martin"."""
    if not is_saint(sentence, index):
        return False
    return _is_compound_street(sentence, index) or _is_before_number(sentence, index)


def _is_compound_street(sentence: Sentence, index: int) -> bool:
    """ "Bahnhofstraße" and "Lindenplatz", but not "Spielplatz", which the dictionary has."""
    word = sentence.words[index]
    ending = ENDING.search(word.text[-12:])
    if not ending or (len(ending[0]) == len(word.text) and word.gap != "-"):
        return False
    if _is_before_number(sentence, index):
        return True
    is_listed = sentence.language in lists_with(word.folded)
    if word.folded.endswith(tuple(AFTER_NAME)):
        return word.has_capital or not is_listed
    is_where = bool(PREPOSITION.fullmatch(sentence.before(index).text))
    return word.has_capital and (is_where or not is_listed)


def _ends_street_name(sentence: Sentence, index: int) -> bool:
    """ "Mill Road", "mill road", "Church Close" and "Berliner Platz"."""
    word, before = sentence.words[index], sentence.before(index)
    if before.gap in APOSTROPHES and len(before.text) == 1:  # "St Mary's Close"
        before = sentence.before(index - 1)
    if word.gap not in (" ", "-") or _is_small(before, sentence):
        return False
    if word.folded in BEFORE_NAME and before.has_capital and index > 1:  # "Grande Rue"
        return True
    is_numbered = HOUSE_NUMBER.search(before.gap)  # "19 elm grove"
    if word.folded in AFTER_NAME:
        tells_where = sentence.before(index - 1).folded in WHERE or sentence.is_lower_case
        return bool(before.has_capital or word.has_capital or tells_where or is_numbered)
    is_street_word = TRAILING.fullmatch(word.text) or ENDING.fullmatch(word.text)
    return bool(is_street_word and (is_numbered or (word.has_capital and before.has_capital)))


def _begins_street_name(sentence: Sentence, index: int) -> bool:
    """ "place du Marché", "rue haute" and "Rua 5", but not "dans la rue"."""
    word, after = sentence.words[index], sentence.after(index)
    is_ending = word.folded in AFTER_NAME or ENDING.fullmatch(word.text)
    is_named_after = is_ending and word.has_capital and after.folded in PARTICLES  # "Platz der Einheit"
    if not (word.folded in BEFORE_NAME or LEADING.fullmatch(word.text) or is_named_after):
        return False
    if _is_before_number(sentence, index):
        return True
    if after.gap not in (" ", ". "):
        return False
    if word.folded in BEFORE_NAME and (after.folded in PARTICLES or not _is_small(after, sentence)):
        return True
    following = [one for one in sentence.words[index + 1 : index + 5] if not _is_link(one)]
    return bool(following) and following[0].has_capital


def _has_house_number(sentence: Sentence, index: int) -> bool:
    """ "Wilhelmsdorf 6", "plot 12" and "3 The Willows" need no street word."""
    word = sentence.words[index]
    if word.folded in NO_STREET or word.folded in MEASURES:
        return False
    if word.has_capital and sentence.language not in NOUNS_HAVE_CAPITALS and HOUSE_NUMBER.search(word.gap):
        return word.gap.rstrip(" ,")[-1].isdigit() and (_is_small(word, sentence) or not is_familiar(word.folded))
    is_place = word.folded in UNITS or (word.has_capital and not _is_small(word, sentence))
    return is_place and _is_before_number(sentence, index)


def _is_before_number(sentence: Sentence, index: int) -> bool:
    position = sentence.words[index].end - sentence.start
    rest = sentence.text[position : position + 24].lstrip(" .,°º")
    number = HOUSE_NUMBER.match(rest)
    unit = number and NEXT_WORD.match(rest, number.end())
    return unit is not None and unit[1].lower() not in MEASURES


def _is_link(word: Word) -> bool:
    """As both words of "de l'" are."""
    return not word.has_capital and (word.folded in PARTICLES or len(word.text) == 1)


def _is_small(word: Word, sentence: Sentence) -> bool:
    return word.folded in SMALL_WORDS[sentence.language] or word.folded in sentence.table("redacting.determiners")
