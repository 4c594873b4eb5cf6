import re
from pathlib import Path

import pytest

from organizations.contacts import REASONS
from organizations.values.judge import A_PERSON, A_THIRD_PARTY, COLUMNS, FEATURES, judge
from organizations.values.normalize import classify, normalize
from organizations.values.types import Subject

ON_THE_CONTACT_PAGE = {"in_contact", "contact_label", "phone_label"}


def test_every_feature_has_a_meaning_and_a_reason_that_staff_can_read():
    assert all(feature.meaning for feature in FEATURES.values())
    assert {feature.reason for feature in FEATURES.values()} - {""} <= REASONS.keys()
    assert REASONS.keys() >= A_PERSON | A_THIRD_PARTY


def test_every_row_of_the_table_is_a_feature_that_the_code_gives():
    root = Path(__file__).parents[3]
    paths = [*root.glob("crawling/extract/**/*.py"), *root.glob("organizations/values/*.py")]
    quoted = set(re.findall(r'(?:"|def )(\w+)["(]', "".join(path.read_text(encoding="utf-8") for path in paths)))
    stems = {name: re.sub(r"^in_|_(?:beside|above|heading|card)$", "", name) for name in FEATURES}
    assert [name for name, stem in stems.items() if name not in quoted and stem not in quoted] == []


@pytest.mark.parametrize("kind", ["email", "phone", "address", "social"])
def test_without_evidence_nothing_is_the_organizations(kind):
    verdict = judge(kind, set())
    assert (verdict.personal, verdict.doubtful) == (True, True)


def test_prose_that_we_do_not_understand_turns_a_number_into_a_doubt():
    assert not judge("phone", ON_THE_CONTACT_PAGE).personal
    verdict = judge("phone", ON_THE_CONTACT_PAGE | {"unknown_prose"})
    assert verdict.doubtful and "unknown_prose" in verdict.reasons


def test_nothing_outweighs_a_veto():
    in_favour = {name for name, feature in FEATURES.items() if feature.weights.get("email", 0) > 0}
    verdict = judge("email", in_favour | {"persons_name"})
    assert (verdict.personal, verdict.doubtful, verdict.reasons) == (True, False, ("named_after_person",))
    assert judge("email", in_favour | {"third_party_domain"}) is None


def test_a_persons_value_is_marked_and_a_third_partys_is_dropped():
    verdict = judge("phone", {"person_beside", "mobile"})
    assert (verdict.personal, verdict.doubtful, verdict.reasons[0]) == (True, False, "beside_person")
    assert judge("phone", {"third_party_beside", "in_legal"}) is None


def test_the_reasons_are_the_heaviest_features_on_the_winning_side():
    verdict = judge("email", {"role_on_own_domain", "in_footer", "person_above"})
    assert verdict.reasons == ("role_on_own_domain", "in_footer")


@pytest.mark.parametrize("kind", COLUMNS)
def test_what_a_list_gives_without_anything_against_it_is_the_organizations(kind):
    verdict = judge(kind, {"in_list", "role_elsewhere"} if kind == "email" else {"in_list"})
    assert not verdict.personal


@pytest.mark.parametrize("kind", ["association", "business"])
def test_a_european_mobile_in_a_list_is_doubtful(kind):
    verdict = classify(normalize("phone", "0171 3920012", "DE"), Subject("Buchnest", country="DE", kind=kind))
    assert (verdict.doubtful, verdict.reasons) == (True, ("mobile",))
