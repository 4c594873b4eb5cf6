import pytest
from django.contrib.auth.models import Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from demo import sample_data
from organizations import objections, tasks
from organizations.duplicates import suggesting
from organizations.imports import reading
from organizations.models import Organization
from organizations.models.lists import Duplicate, Export, Import
from organizations.values.normalize import normalize
from tests.helpers import make_contact, make_organization

pytestmark = pytest.mark.django_db
LIST = "name;town;email;colour\n<b>Lesehaus</b>;Ulm;petra.maier@gmx.example;red\n;Bonn;;\n"
AS_PREVIEWED = {"column_0": "name", "column_1": "city", "column_2": "email"}


def url(name, *args):
    return reverse(f"admin:organizations_{name}", args=args)


def act(client, action, *organizations):
    chosen = {"action": action, "_selected_action": [one.pk for one in organizations]}
    return client.post(url("organization_changelist"), chosen)


@pytest.fixture
def reader(client, django_user_model):
    """Signed in, and allowed to view everything but to change nothing."""
    user = django_user_model.objects.create_user("reader", is_staff=True)
    user.user_permissions.set(Permission.objects.filter(codename__startswith="view_"))
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def test_a_preview_shows_text_as_text_and_masks_a_persons_mailbox(admin_client):
    page = admin_client.post(url("import_add"), {"file": SimpleUploadedFile("a.csv", LIST.encode())}, follow=True).text
    assert "&lt;b&gt;Lesehaus" in page and "The name is missing." in page
    assert "<b>Lesehaus" not in page and "petra.maier" not in page


@pytest.mark.parametrize(
    ("sent", "message"), [({}, "Either choose a file or paste rows."), ({"pasted": "name\ttown"}, "has no rows")]
)
def test_an_unusable_upload_is_refused_with_the_cause(admin_client, sent, message):
    assert message in admin_client.post(url("import_add"), sent).text
    assert not Import.objects.exists()


def test_changed_settings_are_previewed_before_they_are_imported(admin_client, preview):
    upload = preview(LIST)
    changed = AS_PREVIEWED | {"column_3": "note", "default_country": "DE", "start": ""}
    assert "preview now shows" in admin_client.post(url("import_confirm", upload.pk), changed, follow=True).text
    assert Import.objects.get().state == "draft"
    admin_client.post(url("import_confirm", upload.pk), changed)
    tasks.run_imports()
    organization = Organization.objects.get()
    assert (organization.country, organization.events.get(kind="note").text) == ("DE", "colour: red")
    assert admin_client.get(url("import_progress", upload.pk))["HX-Refresh"] == "true"


def test_one_meaning_cannot_be_given_to_two_columns(admin_client, preview):
    answer = admin_client.post(url("import_confirm", preview(LIST).pk), AS_PREVIEWED | {"column_3": "name"})
    assert "Only one column can be: name." in answer.text


def test_unknown_headers_are_mapped_by_hand(admin_client, preview):
    upload = preview("Nominativo;Città\nCasa del Libro;Roma\n")
    assert "Choose the column" in admin_client.get(upload.get_absolute_url()).text
    for _ in range(2):
        admin_client.post(url("import_confirm", upload.pk), AS_PREVIEWED | {"skip_first_row": "on", "start": ""})
    tasks.run_imports()
    assert Organization.objects.values_list("name", "city").get() == ("Casa del Libro", "Roma")


def test_only_a_draft_can_be_discarded(admin_client, preview, load):
    done = load(LIST)
    for upload in (preview(LIST), done):
        admin_client.post(url("import_discard", upload.pk))
    assert Import.objects.get() == done


def test_the_rows_to_mend_are_for_whoever_uploaded_them(admin_client, admin_user, preview, django_user_model):
    answer = admin_client.get(url("import_mend", preview(LIST, user=admin_user).pk))
    assert "Bonn" in reading.read(answer.getvalue()).lines[0].cells
    anothers = preview(LIST, user=django_user_model.objects.create_user("colleague"))
    assert admin_client.get(url("import_mend", anothers.pk)).status_code == 403


def test_viewing_allows_neither_importing_nor_merging_nor_exporting(reader, preview):
    one, other = make_organization(), make_organization("Other")
    upload, pair = preview(LIST), suggesting.pair(one, other)
    pages = [url("import_add"), *(url(f"import_{name}", upload.pk) for name in ("confirm", "discard", "undo"))]
    pages += [url("duplicate_merge", pair.pk), url("duplicate_dismiss", pair.pk)]
    assert {reader.post(page).status_code for page in pages} == {403}
    assert not act(reader, "export_csv", one).streaming
    assert not Export.objects.exists()


@pytest.mark.parametrize("action", ["export_csv", "export_xlsx"])
def test_an_export_holds_the_selection_and_is_recorded(admin_client, action):
    chosen, _other = make_organization(), make_organization("Other", "")
    table = reading.read(act(admin_client, action, chosen).getvalue())
    assert [line.cells[0] for line in table.lines] == [chosen.name]
    objections.record("form", organizations=[chosen])
    assert "Have objected since" in admin_client.get(url("export_change", Export.objects.get(taken_by="admin").pk)).text


def test_two_records_are_compared_and_merged(admin_client):
    one, other = make_organization(), make_organization("Lesefreunde", "")
    make_contact(other, "email", "petra.maier@gmx.example", personal=True)
    page = admin_client.get(act(admin_client, "compare_two", one, other).url).text
    assert "Lesefreunde" in page and "petra.maier" not in page
    merge = url("duplicate_merge", Duplicate.objects.get().pk)
    admin_client.post(merge, {"name": other.pk})
    assert Organization.objects.values_list("name", "website").get() == ("Lesefreunde", one.website)
    assert "in the meantime" in admin_client.post(merge, follow=True).text


@pytest.mark.parametrize("model", ["import", "export", "duplicate"])
def test_the_lists_open(reader, preview, model):
    preview(LIST), suggesting.pair(make_organization(), make_organization("Other"))
    Export.objects.create(taken_by="Print shop", format="csv")
    assert len(reader.get(url(f"{model}_changelist")).context["cl"].result_list) == 1


def test_the_demo_has_something_to_show_on_each_page(admin_user):
    make_organization("Lesebrücke Marburg e.V.", city="Marburg")
    sample_data.lists()
    assert list(Import.objects.order_by("pk").values_list("state", flat=True)) == ["done", "draft"]
    assert (Duplicate.objects.suggested().count(), Export.objects.count()) == (1, 1)


def test_the_comparison_hides_a_number_that_a_person_claimed_as_their_own(admin_client):
    one, other = make_organization(), make_organization("Bücherkiste e.V.")
    make_contact(one, "phone", "0661 480213")
    objections.record("form", values=[normalize("phone", "+49661480213")], own_details_only=True)
    page = admin_client.get(act(admin_client, "compare_two", one, other).url).text
    assert "•••••" in page and "480213" not in page
