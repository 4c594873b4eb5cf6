import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from organizations.values.redacting import redact_traceable


@pytest.mark.parametrize(
    "mailbox",
    [
        "zq.xw@lesehaus.de",
        "ZQ.XW@LESEHAUS.DE",
        "zq.xw @ lesehaus . de",
        "zq.xw [at] lesehaus [dot] de",
        "zq.xw(ät)lesehaus(punkt)de",
        "zq.xw (a) lesehaus.de",
        "zq.xw{at}lesehaus.de",
        "zq.xw_at_lesehaus.de",
        "zq.xw -at- lesehaus.de",
        "zq dot xw at lesehaus dot org",
        "zq.xw arobase lesehaus point fr",
        "zq.xw chez lesehaus.fr",
        "zq.xw apenstaartje lesehaus punt nl",
        "zq.xw＠lesehaus．de",
        "zq.xw\u200b@\u00adlesehaus.de",
        "zq.xw\n@\nlesehaus.de",
        "zq.xw#lesehaus.de",
        "zq.xw@lesehaus",
        "mailto:zq.xw%40lesehaus.de",
    ],
)
def test_no_mailbox_leaves_however_it_is_spelled(mailbox):
    assert redact_traceable(f"bitte an {mailbox} schreiben") == "bitte an […] schreiben"


@pytest.mark.parametrize(
    "number",
    [
        "0661 480213",
        "+49 (0)661 / 48 02 - 13",
        "04.222.70.18",
        "(+221) 77 123 45 67",
        "48 02 13",
        "０６６１４８０２１３",
    ],
)
def test_no_number_leaves(number):
    assert redact_traceable(f"call {number} today") == "call […] today"


@given(st.text("0123456789", min_size=6, max_size=14), st.sampled_from(["", " ", ".", "-", " / ", "\u00a0", "\u2011"]))
def test_no_long_run_of_digits_leaves_whatever_parts_them(digits, separator):
    assert not re.search(r"\d", redact_traceable(f"tel{separator.join(digits)}fax"))


@given(st.text(max_size=60))
def test_any_text_comes_out_printable_and_without_an_at_sign(text):
    prepared = redact_traceable(text)
    assert "@" not in prepared and prepared.replace("\n", "").isprintable()
