import pytest

from tests.organizations.outreach.inbox.raw import parsed

OURS = "Would you like books?\n\nYou can unsubscribe. Stop."
MARKED = "> Would you like books?\n>\n> Stop."
INTRODUCTIONS = [
    "On Tue, 5 Jan 2027 at 10:02, Amara Lindqvist <partners@betfrika.example> wrote:",
    "On Tue, Jan 5, 2027 at 10:02 AM Amara Lindqvist <\npartners@betfrika.example> wrote:",
    "Le mar. 5 janv. 2027 à 10:02, Amara Lindqvist <partners@betfrika.example> a\nécrit\xa0:",
    "Am 05.01.27 um 10:02 schrieb Amara Lindqvist:",
    "Amara Lindqvist <partners@betfrika.example> hat am 05.01.2027 10:02 CET geschrieben:",
    "Amara Lindqvist <partners@betfrika.example> schrieb am Di., 5. Jan. 2027,\n10:02:",
    "Op di 5 jan 2027 om 10:02 schreef Amara Lindqvist <partners@betfrika.example>:",
    "-----Original Message-----\nFrom: Amara\nSent: Tuesday\nSubject: Books",
    "________________________________\nVon: Amara\nGesendet: Dienstag\nAn: info\nBetreff: Bücher",
    "De\xa0: Amara\nEnvoyé\xa0: mardi 5 janvier\nÀ\xa0: info\nObjet\xa0: Livres",
    "*Van:* Amara\n*Verzonden:* dinsdag\n*Aan:* info\n*Onderwerp:* Boeken",
    "Gesendet: Dienstag, 05. Januar 2027 um 10:02 Uhr\nVon: Amara\nAn: info\nBetreff: Bücher",
]


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
@pytest.mark.parametrize("quote", [OURS, MARKED], ids=["unmarked", "marked"])
def test_the_quote_goes_with_the_lines_that_introduce_it(introduction, quote):
    incoming = parsed(f"Yes, gladly.\n\nMireille\n\n{introduction}\n\n{quote}")
    assert incoming.own_words == "Yes, gladly.\n\nMireille" and "Would you like books?" in incoming.whole_text


@pytest.mark.parametrize("introduction", INTRODUCTIONS)
def test_an_answer_below_or_between_quotes_stays(introduction):
    text = f"{introduction}\n> Books?\n\nOui.\n\n> How many?\nDix cartons.\n> Stop.\n\nMerci"
    assert parsed(text).own_words == "Oui.\n\nDix cartons.\n\nMerci"


@pytest.mark.parametrize(
    "text",
    [
        "We need:\n- atlases\n- novels\n\n--\nMireille\n+32 2 555 01 23",
        "On 5 January 2027 you wrote:\nthat you have books. We would like some.",
        "Our pastor wrote:\nyes to all of it.",
        "We are open\nFrom: Monday\nTo: Friday\n\nCome by.",
        "Die Abholung:\nVon: Fulda\nDatum: 5. Mai\n\nPasst das?",
    ],
)
def test_what_only_looks_like_a_quote_stays(text):
    assert parsed(text).own_words == text


@pytest.mark.parametrize(
    "quote",
    [
        '<div class="gmail_quote"><div class="gmail_attr">Il giorno 5 gen Amara ha scritto:<br></div>'
        '<blockquote class="gmail_quote"><p>Books?</p><blockquote>Older</blockquote>Stop.</blockquote></div>',
        '<hr><div id="divRplyFwdMsg"><b>Da:</b> Amara<br><b>Inviato:</b> oggi</div><div>Books?<br>Stop.</div>',
        '<div style="border-top:solid"><p><b>From:</b> Amara<br><b>Sent:</b> today<br><b>To:</b> info<br>'
        "<b>Subject:</b> Books</p></div><p>Books?</p><p>Stop.</p>",
        '<div><br><blockquote type="cite">On 5 Jan 2027, at 10:02, Amara wrote:<br></blockquote></div>'
        '<blockquote type="cite"><div>Books?<br>Stop.</div></blockquote>',
        '<div class="moz-cite-prefix">Am 05.01.27 um 10:02 schrieb Amara:<br></div>'
        '<blockquote type="cite"><pre>Books?\n\nStop.</pre></blockquote>',
    ],
    ids=["Gmail", "Outlook on the web", "Outlook", "Apple Mail", "Thunderbird"],
)
def test_html_becomes_text_without_its_quote(quote):
    head = "<head><title>Mail</title><style>p {color: red}</style></head><script>alert(1)</script>"
    own = '<div>Oui,\n <b>très</b> volontiers &amp; vite<img src="https://spy.example/x.gif"></div><ul><li>atlas</ul>'
    incoming = parsed(f"<html>{head}<body>{own}{quote}</body></html>", "html")
    assert incoming.own_words == "Oui, très volontiers & vite\n\n- atlas"
    assert "Books?" in incoming.whole_text and not incoming.seems_stop


@pytest.mark.parametrize("before", ["\n", ""])
def test_a_quote_that_is_run_together_on_one_line_goes(before):
    quote = "-------- Message d'origine --------De : Amara Date : 05/01/2027 10:02 Objet : Livres Des livres ? Stop."
    incoming = parsed(f"Oui{before}{quote}")
    assert (incoming.own_words, incoming.seems_stop) == ("Oui", False)


def test_an_answer_between_quotes_in_html_stays():
    html = '<div class="gmail_quote"><blockquote>Books?</blockquote><div>Oui.</div><blockquote>When?</blockquote>Jeudi.'
    assert parsed(html, "html").own_words == "Oui.\n\nJeudi."
