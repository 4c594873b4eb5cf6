import pytest

from organizations.values.people import is_word


@pytest.mark.parametrize("word", ["vestry", "borrowed", "localisation", "anreise", "wegwijzer", "schiessabend"])
def test_words_and_their_compounds_are_known(word):
    assert is_word(word)


@pytest.mark.parametrize("word", ["aaltje", "joop", "imogen", "thackeray", "achterberg", "oluwaseun"])
def test_names_are_not_though_a_word_list_may_hold_them(word):
    assert not is_word(word)
