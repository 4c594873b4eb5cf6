import zipfile

import pytest

from organizations.values.dictionary import DATA, NAME, RARE, lists_with
from organizations.values.people import is_word
from organizations.values.words import table


@pytest.mark.parametrize("word", ["vestry", "borrowed", "localisation", "anreise", "wegwijzer", "schiessabend"])
def test_words_and_their_compounds_are_known(word):
    assert is_word(word)


@pytest.mark.parametrize("word", ["aaltje", "joop", "imogen", "thackeray", "achterberg", "oluwaseun"])
def test_names_are_not_though_a_word_list_may_hold_them(word):
    assert not is_word(word)


@pytest.mark.parametrize("word", ["comunidade", "paroquia", "voluntarios"])
def test_portuguese_words_are_known(word):
    assert "pt" in lists_with(word)


@pytest.mark.parametrize("text", ["", "'", "zzzzzz", "kind de", "kind\n", "ሰላም"])
def test_what_is_no_word_is_in_no_list(text):
    assert lists_with(text) == set()


def test_the_first_and_last_word_of_each_block_are_found():
    with zipfile.ZipFile(DATA / "words.zip") as archive:
        blocks = [archive.read(name).decode().splitlines() for name in archive.namelist()]
    for word, *lists in (line.split() for block in blocks for line in (block[0], block[-1])):
        assert lists_with(word) == set(lists)


def test_the_lists_were_made_for_the_languages_that_the_word_files_name():
    with zipfile.ZipFile(DATA / "words.zip") as archive:
        lines = [line for name in archive.namelist()[::20] for line in archive.read(name).decode().splitlines()]
    assert {name for line in lines for name in line.split()[1:]} == table("word_lists.dictionaries") | {NAME, RARE}
