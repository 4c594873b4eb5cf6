from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from organizations.values.impersonal import impersonal_text, names_somebody
from organizations.values.types import Subject

CHURCH = Subject("Paroisse Saint Martin", "Liège")


def labelled(file, label):
    """The lines under each "[label]" of a file in sentences/."""
    found, current = [], ""
    for line in (Path(__file__).parent / "sentences" / file).read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            current = line.strip("[]")
        elif current == label:
            found.append(line)
    return found


@pytest.mark.parametrize("label", ["names", "streets"])
def test_a_sentence_with_a_name_or_a_street_goes_whole(label):
    assert [sentence for sentence in labelled("development.txt", label) if impersonal_text(sentence, CHURCH)] == []


def test_what_describes_the_organization_stays():
    harmless = labelled("development.txt", "harmless")
    assert [impersonal_text(sentence, CHURCH) for sentence in harmless] == harmless
    assert [sentence for sentence in harmless if names_somebody(sentence, CHURCH)] == []


@pytest.mark.parametrize(("label", "least", "most"), [("names", 0, 0.01), ("streets", 0, 0.01), ("harmless", 0.9, 1)])
def test_the_share_of_other_sentences_that_stays(label, least, most):
    stays = [bool(impersonal_text(sentence, CHURCH)) for sentence in labelled("fresh.txt", label)]
    assert least <= sum(stays) / len(stays) <= most


@pytest.mark.parametrize(
    "personal",
    [
        "Write to zq.xw [at] lesehaus [dot] de.",
        "Call 0661 480213.",
        "See okwuosa.de for more.",
        "Dr. Young gives the talk.",
        "Will Young leads the choir. He was born in 1970. His wife is a nurse.",
        "Rue Haute 12\n4000 Liège",
    ],
)
def test_the_sentences_around_a_personal_one_stay(personal):
    text = f"We collect books.\n{personal}\nWe mend toys. We sell cakes."
    assert impersonal_text(text, CHURCH) == "We collect books.\nWe mend toys. We sell cakes."


def test_a_word_that_was_a_name_once_is_one_throughout():
    assert (
        impersonal_text("Frau Schrank öffnet den Laden. Wir lesen vor. Der Schrank dankt.", CHURCH) == "Wir lesen vor."
    )


@pytest.mark.parametrize(
    ("name", "stays", "goes"),
    [
        ("Helga Brandt Stiftung", "Die Helga Brandt Stiftung fördert Schulen.", "Helga Brandt ist krank."),
        ("Mill Road Baptist Church", "Mill Road Baptist Church is open to all.", "The group meets at 27 Mill Road."),
        ("Grace Chapel", "Grace Chapel feeds the hungry.", "Grace feeds the hungry."),
    ],
)
def test_the_organizations_name_stays_but_not_the_person_or_street_in_it(name, stays, goes):
    assert impersonal_text(f"{stays} {goes}", Subject(name)) == stays


def test_a_language_without_a_dictionary_stays_at_home():
    assert impersonal_text("Tunakusanya vitabu kwa ajili ya shule.", CHURCH) == ""


def test_the_models_answer_may_name_a_town_that_we_do_not_know():
    assert not names_somebody("It sends books to Kimenyede and Rosscarbery.", CHURCH)


@given(st.lists(st.sampled_from([*"aZ1 .,-'\n@é(", "St", "Dr", "Road", "rue", "the", "Will", "ß", "İ"])).map("".join))
def test_any_text_comes_out_printable_and_without_an_at_sign(text):
    kept = impersonal_text(text, CHURCH)
    assert "@" not in kept and kept.replace("\n", "").isprintable()


@pytest.mark.parametrize(
    "biography",
    [
        "I was born in a small town in 1961. I worked as a nurse. The marriage did not last.",
        "Our pastor came here as a refugee. His wife is a nurse.",
        "Tendai Moyo\nHe has been ill since last year.",
        "Margaret plays the organ.\nHer work is with the sick.",
        "Anna de Vries is onze predikant. Zij is gescheiden. Ze is al lang ziek.",
        "Anne Dupont est notre pasteure. Sa santé est fragile.",
        "Unser Pfarrer ist verheiratet. Die Kinder gehen noch zur Schule.",
        "O nosso pastor é casado e tem dois filhos.",
    ],
)
def test_what_is_told_of_a_person_goes_though_it_holds_no_name(biography):
    assert impersonal_text(biography, CHURCH) == ""


@pytest.mark.parametrize(
    "personal",
    [
        "Unter Langes Leitung wuchs der Chor.",
        "Die Müllers helfen im Laden.",
        "Wir feiern in Mbekis Garten.",
        "Pastor Gospel preaches today.",
        "A São Ferreira trata da loja.",
        "We meet in St Mary's Close.",
        "Don leads the choir.",
    ],
)
def test_a_name_or_street_that_looks_like_something_else_goes(personal):
    assert impersonal_text(personal, CHURCH) == ""


@pytest.mark.parametrize(
    "harmless",
    [
        "We grow together in His love.",
        "Don't throw it away.",
        "Our members are Korean students.",
        "De gemeente telt veel Indonesische studenten.",
        "Onze school in Kisumu heeft veel leerlingen.",
        "We are a house of prayer that changes lives in Malawi.",
    ],
)
def test_what_only_looks_like_a_person_or_a_home_stays(harmless):
    assert impersonal_text(harmless, CHURCH) == harmless


def test_a_title_makes_the_organizations_name_a_persons():
    assert impersonal_text("Kaiser baut Möbel. Herr Kaiser ist krank.", Subject("Kaiser")) == "Kaiser baut Möbel."


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("House of Mercy", "House of Mercy feeds the hungry."),
        ("Casa do Livro", "A Casa do Livro vende livros usados."),
        ("Kirche Am Markt", "Die Kirche Am Markt sammelt Bücher."),
    ],
)
def test_the_organizations_name_is_nobodys_home(name, written):
    assert not names_somebody(written, Subject(name))
    assert impersonal_text(written, Subject(name)) == written


@pytest.mark.parametrize(
    "personal",
    [
        "De kring komt samen in de Sint-Jansstraat.",
        "De pastorie is Sint-Andriesplaats 2.",
        "Der Hauskreis ist in der St.-Annen-Gasse.",
        "Vos zit sinds vorig jaar in het bestuur van de kerk.",
    ],
)
def test_a_saint_or_a_foreign_word_hides_no_street_and_no_surname(personal):
    assert impersonal_text(personal, CHURCH) == ""
