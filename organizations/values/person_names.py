"""Where people's names may stand in running text.

No list holds every name, and many names are ordinary words. So we ask the other way round: a word counts as a name
unless we can tell what else it is and, if it has a capital, why.
"""

from collections.abc import Iterator
from itertools import groupby

from organizations.values.dictionary import lists_with
from organizations.values.known_words import (
    DETERMINERS,
    is_any_name,
    is_familiar,
    is_first_name,
    is_rare_word,
    is_surname,
)
from organizations.values.people import first_names, is_plain_word, is_word
from organizations.values.public_names import OwnName, is_saint, open_positions
from organizations.values.sentences import APOSTROPHES, SMALL_WORDS, TITLES, Sentence, Word, sentences_in
from organizations.values.words import phrases, table

ROLE = phrases("cues.role")
PARTICLES = table("people.particles") | table("people.more_particles")
HARDLY_NAMES = table("redacting.hardly_names")
AFTER_PEOPLE = table("redacting.after_people")
CONTRACTIONS = table("redacting.contractions")
NOUNS_HAVE_CAPITALS = table("spelling.nouns_have_capitals")
WITHIN_NAME = (" ", "-")
LONGEST_ACRONYM = 4


def name_spans(text: str, own_name: str) -> list[tuple[int, int]]:
    """In order. `own_name` is the organization's, and stays."""
    return [(word.start, word.end) for word in possible_names(sentences_in(text), OwnName(own_name))]


def possible_names(sentences: list[Sentence], own: OwnName) -> Iterator[Word]:
    """What was surely a name once is one throughout the text."""
    sure = [word for sentence in sentences for word in sure_names(sentence, own)]
    places = {word.start for word in sure}
    named = {word.folded for word in sure if len(word.folded) > 2 and not is_familiar(word.folded)}
    for sentence in sentences:
        for index in open_positions(sentence, own):
            word = sentence.words[index]
            is_named = word.start in places or (word.has_capital and word.folded in named)
            if is_named or not _is_understood(sentence, index, own):
                yield word


def sure_names(sentence: Sentence, own: OwnName) -> Iterator[Word]:
    """Each run of words with capitals, from the title, first name or initial that shows it to be a name."""
    positions = set(open_positions(sentence, own))
    for is_name_like, group in groupby(range(len(sentence.words)), lambda index: _is_name_like(sentence, index)):
        is_name = False
        for index in group if is_name_like else ():
            is_name = (is_name and _is_joined(sentence, index)) or _begins_name(sentence, index)
            if is_name and index in positions:
                yield sentence.words[index]


def _is_name_like(sentence: Sentence, index: int) -> bool:
    word = sentence.words[index]
    return word.has_capital and word.folded not in TITLES and not is_saint(sentence, index)


def _is_joined(sentence: Sentence, index: int) -> bool:
    gap = sentence.words[index].gap
    return gap in WITHIN_NAME or (len(sentence.before(index).text) == 1 and gap in (".", ". ", ".-"))


def _has_capital_after(sentence: Sentence, index: int) -> bool:
    return sentence.after(index).has_capital and _is_joined(sentence, index + 1)


def _begins_name(sentence: Sentence, index: int) -> bool:
    word, before, after = sentence.words[index], sentence.before(index), sentence.after(index)
    if before.folded in TITLES and word.gap in (" ", ".", ". "):
        return not is_familiar(word.folded) or is_any_name(word.folded)
    if (before.folded in TITLES or ROLE.fullmatch(before.folded)) and word.gap.strip() in ("", ":", ",", "-", "–"):
        return not is_familiar(word.folded) and not ROLE.fullmatch(word.folded)
    if not _has_capital_after(sentence, index):
        return False
    if len(word.text) == 1:
        return "." in after.gap and word.gap not in (".", ". ") and len(after.text) > 1 and is_any_name(after.folded)
    if is_familiar(word.folded):  # "Christian Mbarga", but not "Christian Aid"
        is_also_name = word.folded in first_names() and word.folded not in HARDLY_NAMES
        return is_also_name and not is_familiar(after.folded) and _may_be_surname(after)
    return is_first_name(word.folded) and (not is_familiar(after.folded) or is_surname(after.folded))


def _may_be_surname(word: Word) -> bool:
    return is_any_name(word.folded) or not is_word(word.folded)


def _is_understood(sentence: Sentence, index: int, own: OwnName) -> bool:
    word = sentence.words[index]
    if _is_contraction(sentence, index):
        return True
    if not word.has_capital:
        return _is_plain_without_capital(sentence, index, own)
    if is_familiar(word.folded) or word.folded in TITLES or ROLE.fullmatch(word.folded):
        return _is_plain_familiar(sentence, index)
    if len(word.text) == 1:
        return word.folded.isascii()
    if is_first_name(word.folded) or _is_name_with_s(word) or _is_spoken_of_as_person(sentence, index):
        return False
    if word.folded in own.words or _is_acronym(word) or _is_place(sentence, index):
        return not _unfamiliar_beside(sentence, index)
    if len(word.text) == 2 or not (is_word(word.folded, sentence.language) or _is_loan_word(word)):
        return word.folded in SMALL_WORDS[sentence.language]
    if sentence.language in NOUNS_HAVE_CAPITALS:
        return _is_plain_noun(sentence, index)
    return _is_plain_with_capital(sentence, index)


def _is_contraction(sentence: Sentence, index: int) -> bool:
    """ "Don't" is not Don."""
    after = sentence.after(index)
    return after.gap in APOSTROPHES and f"{sentence.words[index].folded} {after.folded}" in CONTRACTIONS


def _is_name_with_s(word: Word) -> bool:
    """ "Ottos Werkstatt", "die Müllers"."""
    stem = word.folded.removesuffix("s")
    return stem in first_names() or (stem != word.folded and is_surname(stem) and not is_familiar(stem))


def _is_plain_without_capital(sentence: Sentence, index: int, own: OwnName) -> bool:
    """Some people type names so: "thanks to will young"."""
    word, after = sentence.words[index], sentence.after(index)
    is_contraction = word.gap in APOSTROPHES or after.gap in APOSTROPHES
    if len(word.text) < 3 or (is_contraction and len(word.text) < 7 and not is_first_name(word.folded)):
        return True
    if is_familiar(word.folded) and not is_first_name(word.folded):
        return True
    is_careless = sentence.is_lower_case or _is_spoken_of_as_person(sentence, index)
    if not is_word(word.folded, sentence.language):
        return word.folded in own.words or (not is_careless and is_rare_word(word.folded, sentence.language))
    if sentence.before(index).folded in TITLES and word.gap in (" ", ". ") and is_surname(word.folded):
        return False
    if not is_first_name(word.folded) or _follows_determiner(sentence, index):
        return True
    is_full_name = after.gap == " " and is_surname(after.folded) and after.folded not in SMALL_WORDS[sentence.language]
    return word.folded in PARTICLES or not (is_full_name or (is_careless and word.folded in first_names()))


def _is_plain_familiar(sentence: Sentence, index: int) -> bool:
    """People are called "Hall", "Sunday" and "Christian" too."""
    word = sentence.words[index]
    if word.folded in HARDLY_NAMES or word.folded in SMALL_WORDS[sentence.language]:
        return True
    if _may_be_nickname(sentence, index) or _follows_title(sentence, index):
        return False
    if not is_any_name(word.folded):
        return True
    if is_surname(word.folded) and word.folded in DETERMINERS - sentence.table("redacting.determiners"):
        return False  # "Vos" is "your" in French alone
    if _is_spoken_of_as_person(sentence, index) or (word.gap in APOSTROPHES and sentence.before(index).text == "O"):
        return False
    return word.folded not in first_names() or _is_adjective(sentence, index)


def _may_be_nickname(sentence: Sentence, index: int) -> bool:
    """ "Zé" and "Mo" are short words of other languages, but stand alone with a capital."""
    word = sentence.words[index]
    is_short = word.text.istitle() and len(word.text) in (2, 3) and word.folded not in TITLES
    is_amid_words = index > 0 and word.gap == " " and not _is_in_title(sentence, index)
    return is_short and is_amid_words and sentence.language not in NOUNS_HAVE_CAPITALS


def _follows_title(sentence: Sentence, index: int) -> bool:
    """ "Pastor Gospel", but not "Herr Pfarrer"."""
    word, before = sentence.words[index], sentence.before(index)
    is_after_title = before.has_capital and before.folded in TITLES and word.gap == " "
    return is_after_title and word.folded not in TITLES and not ROLE.fullmatch(word.folded)


def _is_adjective(sentence: Sentence, index: int) -> bool:
    """As in "a lively Christian group" and "Christian Aid", but not "Christian plays the organ"."""
    after = sentence.after(index)
    if after.gap not in WITHIN_NAME:
        return _follows(sentence, index, "redacting.before_places")
    is_before_noun = is_familiar(after.folded) and len(after.folded) > 4
    return is_before_noun or any(_follows_determiner(sentence, position) for position in range(index + 1)[-3:])


def _is_spoken_of_as_person(sentence: Sentence, index: int) -> bool:
    before = sentence.before(index).folded
    lead_ins = {before, f"{sentence.before(index - 1).folded} {before}"}
    return bool(lead_ins & sentence.table("redacting.before_people")) or sentence.after(index).folded in AFTER_PEOPLE


def _is_acronym(word: Word) -> bool:
    return word.text.isupper() and len(word.text) <= LONGEST_ACRONYM and not is_any_name(word.folded)


def _is_place(sentence: Sentence, index: int) -> bool:
    """A town that we don't know: "in Lekki", but not "in Tendai's garden" or "in Mbekis Garten"."""
    word = sentence.words[index]
    is_before_noun = word.folded.endswith("s") and _has_capital_after(sentence, index)
    is_owner = (
        is_before_noun or sentence.after(index).gap in APOSTROPHES or is_first_name(word.folded.removesuffix("s"))
    )
    return _follows(sentence, index, "redacting.before_places") and not is_owner


def _is_loan_word(word: Word) -> bool:
    return "en" in lists_with(word.folded) and not is_any_name(word.folded)


def _unfamiliar_beside(sentence: Sentence, index: int) -> list[Word]:
    """The words with capitals that it makes a pair with, as a first name does with a surname."""
    neighbours = [sentence.before(index)] if sentence.words[index].gap == " " else []
    neighbours += [sentence.after(index)] if sentence.after(index).gap == " " else []
    return [word for word in neighbours if word.has_capital and not is_familiar(word.folded)]


def _follows_determiner(sentence: Sentence, index: int) -> bool:
    return _follows(sentence, index, "redacting.determiners")


def _follows(sentence: Sentence, index: int, table_name: str) -> bool:
    is_directly_after = sentence.words[index].gap in (" ", *APOSTROPHES)
    return is_directly_after and sentence.before(index).folded in sentence.table(table_name)


def _is_plain_with_capital(sentence: Sentence, index: int) -> bool:
    """A word of the dictionary, whose capital is explained if it begins its sentence or stands in a title."""
    word, after = sentence.words[index], sentence.after(index)
    if is_surname(word.folded) or is_surname(word.folded.removesuffix("s")) or _unfamiliar_beside(sentence, index):
        return False
    if _follows_determiner(sentence, index):
        return True
    if index == 0:
        return not is_any_name(word.folded) or (is_plain_word(word.folded) and after.gap in WITHIN_NAME)
    return not is_any_name(word.folded) and _is_in_title(sentence, index)


def _is_in_title(sentence: Sentence, index: int) -> bool:
    """Beside a familiar word with a capital, as in "Youth Fellowship"."""
    after_capital = index > 1 and sentence.before(index).has_capital and _is_joined(sentence, index)
    return after_capital or _has_capital_after(sentence, index)


def _is_plain_noun(sentence: Sentence, index: int) -> bool:
    """Where every noun has a capital: "der Koch" is a cook, and "Koch" alone may be anybody."""
    word = sentence.words[index]
    if any(is_any_name(word.folded) or is_any_name(other.folded) for other in _unfamiliar_beside(sentence, index)):
        return False
    if not is_any_name(word.folded) or _follows_determiner(sentence, index):
        return True
    is_in_phrase = index > 1 and _follows_determiner(sentence, index - 1)  # "die alte Mauer"
    return is_in_phrase and not sentence.before(index).has_capital and not is_surname(word.folded)
