from organizations.values.text import fold


def test_a_long_text_is_folded_as_its_words_are():
    assert fold("Œuvre de l'E\u0301glise, Straße, Łódź. " * 500) == "oeuvre de l'eglise, strasse, lodz. " * 500
