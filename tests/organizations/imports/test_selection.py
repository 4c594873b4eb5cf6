import pytest
from django.urls import reverse

from organizations import objections, tasks
from organizations.imports import importing
from organizations.imports.selection import Selection
from organizations.models import Organization

pytestmark = pytest.mark.django_db
LIST = "name;postcode;town\nChurches;;\nBookshop;49100;Angers\nBook Aid;44000;Nantes\nTennis Club;49100;Angers\n"
AS_PREVIEWED = {"column_0": "name", "column_1": "postcode", "column_2": "city"}


def outcomes(upload):
    return list(upload.rows.order_by("number").values_list("outcome", flat=True))


@pytest.mark.parametrize("checked_at_once", [1000, 1], ids=["short", "long"])
def test_staffs_choice_of_rows_outranks_ours_and_survives_other_settings(
    admin_client, preview, monkeypatch, checked_at_once
):
    upload = preview(LIST)
    monkeypatch.setattr(importing, "CHECKED_AT_ONCE", checked_at_once)

    def post(**fields):
        admin_client.post(reverse("admin:organizations_import_confirm", args=[upload.pk]), AS_PREVIEWED | fields)
        tasks.run_imports()
        upload.refresh_from_db()

    for choice in ({"take_in": 1}, {"leave_out": 2}, {"leave_out": 2}, {"leave_out": "x"}):
        post(**choice)
    assert (outcomes(upload), upload.counts) == (["new", "left_out", "new", "new"], {"new": 3, "left_out": 1})
    post(only_words="book")
    assert outcomes(upload) == ["new", "left_out", "new", "left_out"]
    post(only_words="book", start="")
    assert set(Organization.objects.values_list("name", flat=True)) == {"Churches", "Book Aid"}
    assert not upload.rows.exists()


def test_words_and_postcodes_must_both_fit(load):
    load(LIST, only_words="book, livre", only_postcodes="49")
    assert Organization.objects.get().name == "Bookshop"


def test_the_row_of_an_objector_cannot_be_taken_in(preview):
    objections.record("form", website="https://no.example/")
    upload = preview("name;website\nNo;no.example\n", only_words="other")
    importing.choose(upload, 1, wanted=True)
    assert list(upload.rows.values_list("outcome", "cells")) == [("objected", [])]


@pytest.mark.parametrize(
    ("typed", "taken"),
    [
        ("B", "B1 1AA,B12 9ZZ"),
        ("b1", "B1 1AA"),
        ("BS1 4", "BS1 4DJ"),
        ("49 44", "49100,44000"),
        ("B1 BS1", "B1 1AA,BS1 4DJ"),
    ],
)
def test_a_postcode_is_chosen_by_its_beginning(typed, taken):
    postcodes = ["B1 1AA", "B12 9ZZ", "BS1 4DJ", "49100", "44000", "14900"]
    assert [code for code in postcodes if Selection("", typed).takes([], [code])] == taken.split(",")
