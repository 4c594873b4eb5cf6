from organizations.values.caching import word_cache


def test_it_remembers_a_word_but_not_a_page_without_spaces():
    asked = []

    @word_cache(maxsize=10)
    def length(word):
        asked.append(len(word))
        return len(word)

    assert [length(word) for word in ["buch", "buch", "a" * 500, "a" * 500]] == [4, 4, 500, 500]
    assert asked == [4, 500, 500]
