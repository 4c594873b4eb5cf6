import pytest

from organizations import tasks
from organizations.imports import reading
from organizations.models.lists import Export

pytestmark = [pytest.mark.browser, pytest.mark.django_db(transaction=True)]
LIST = """Annuaire;;;

Nom;Ville;Téléphone;Courriel
Église du Phare;Liège;04 222 33 44;info@phare.example
Boîte à livres;Namur;;claire.dubois@gmail.com
;Mons;;
"""


def test_a_list_goes_from_upload_to_export(staff_page):
    from playwright.sync_api import expect

    page = staff_page
    page.goto("/admin/organizations/import/add/")
    page.get_by_label("File", exact=True).set_input_files(
        {"name": "annuaire.csv", "mimeType": "text/csv", "buffer": LIST.encode("cp1252")}
    )
    page.get_by_role("button", name="Show the preview").click()
    expect(page.get_by_text("The name is missing.")).to_be_visible()
    page.get_by_label("Country, where the list gives none").select_option("BE")
    page.get_by_role("button", name="Update the preview").last.click()
    expect(page.get_by_text("+3242223344")).to_be_visible()
    with page.expect_navigation():
        page.get_by_label("Only rows with one of these words").press("Enter")
    expect(page.get_by_text("This is a preview.")).to_be_visible()

    row = page.get_by_role("row").filter(has_text="Boîte à livres").last
    row.get_by_role("button", name="Leave out").click()
    expect(row.get_by_text("Somebody chose to leave it out.")).to_be_visible()
    row.get_by_role("button", name="Take in").click()
    expect(row.get_by_role("button", name="Leave out")).to_be_visible()

    page.get_by_role("button", name="Import the list").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    tasks.run_imports()
    page.get_by_role("link", name="Show the organizations").click()

    page.locator("#action-toggle").check()
    page.locator("select[name=action]").select_option("export_xlsx")
    with page.expect_download() as download:
        page.locator("button[name=index]").click()
    table = reading.read(download.value.path().read_bytes())
    rows = [dict(zip(table.headers, line.cells, strict=True)) for line in table.lines]
    assert [(row["Name"], row["Phone number"], row["E-mail address"]) for row in rows] == [
        ("Boîte à livres", "", ""),
        ("Église du Phare", "+3242223344", "info@phare.example"),
    ]
    assert Export.objects.get().count == 2
