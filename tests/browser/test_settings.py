import pytest
from PIL import Image

from betfrika.lib import setting

pytestmark = pytest.mark.browser


def test_choosing_a_logo_changes_no_other_field_and_the_next_step_is_offered(staff_page, tmp_path):
    Image.new("RGB", (400, 120)).save(tmp_path / "logo.png")
    staff_page.click("#step-who_we_are >> text=Set up")
    staff_page.set_input_files("[name=logo]", tmp_path / "logo.png")
    staff_page.get_by_label("Postal address").fill("Rue du Livre 1, 4000 Liège")
    staff_page.get_by_label("privacy questions").fill("privacy@livres.example")
    staff_page.click("text=Save and try")
    staff_page.click("text=Next: The mailbox")
    staff_page.wait_for_url("**/settings/mailbox/")
    assert setting.get("CONTROLLER_NAME") == "Betfrika ASBL/e.V." and setting.logo()
