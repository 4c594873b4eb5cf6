import pytest

from organizations.values.finding import detail_spans
from organizations.values.mailboxes_in_text import mailbox_spans
from organizations.values.numbers_in_text import phone_spans


@pytest.mark.parametrize(
    ("text", "mailboxes"),
    [
        ("Mail:Info@Buchladen.de.", ["info@buchladen.de"]),
        ("post {at} buchladen {dot} de", ["post@buchladen.de"]),
        ("anna (punkt) roth (ät) web (punkt) de", ["anna.roth@web.de"]),
        ("post at buchladen dot org", ["post@buchladen.org"]),
        ("E-Mail: post at buchladen.org", ["post@buchladen.org"]),
        ("post AT buchladen.org", ["post@buchladen.org"]),
        ("post @ buchladen.org", ["post@buchladen.org"]),
        ("post[@]buchladen[.]co.uk", ["post@buchladen.co.uk"]),
        ("post(ATT)buchladen.de or post-at-buchladen.de", ["post@buchladen.de", "post@buchladen.de"]),
        ("post@buchladen.deTelefon", ["post@buchladen.de"]),
        ("post@buchladen.de.Wir antworten", ["post@buchladen.de"]),
        ("a@buchladen.de/b@buchladen.de", ["a@buchladen.de", "b@buchladen.de"]),
        ("l'adresse d'envoi:contact@librairie.fr", ["contact@librairie.fr"]),
        ("sean.o'neill@books.ie", ["sean.o'neill@books.ie"]),
        ("post@bücher.de", ["post@bücher.de"]),
        ("post@xn--bcher-kva.de", ["post@bücher.de"]),
        ("geral (arroba) livraria (ponto) pt", ["geral@livraria.pt"]),
        ("E-mailinfo@boekhandel.nl, emailing@books.org", ["info@boekhandel.nl", "emailing@books.org"]),
        ("post@my-books.co.uk", ["post@my-books.co.uk"]),
        ("Follow @buchladen.de or buy at books.org, open Sunday@10.30am", []),
        ("logo@2x.png and https://social.example.org/@anna@host.de", []),
    ],
)
def test_it_finds_mailboxes_however_they_are_spelled(text, mailboxes):
    assert [value.text for _, _, value in mailbox_spans(text)] == mailboxes


@pytest.mark.parametrize(
    ("country", "text", "numbers"),
    [
        ("DE", "Tel.0561/765432 9-12 Uhr", ["+49561765432"]),
        ("DE", "0561 765432 / 0171 3920012", ["+49561765432", "+491713920012"]),
        ("DE", "0561 765432 0171 3920012", ["+49561765432", "+491713920012"]),
        ("DE", "(05 61) 7 65 43 - 0", ["+49561765430"]),
        ("DE", "+49.561.765432", ["+49561765432"]),
        ("DE", "Telefon 0049-(0)561-765432 (8 bis 12)", ["+49561765432"]),
        ("DE", "Tel: +49 0561 765432", ["+49561765432"]),
        ("DE", "vom 01.02.2024 - 03.04.2024, 08.00-12.30, 09:00 10:30", []),
        ("DE", "Konto 0532013000, Az. 0412/2019, Heft 03/2021 04/2022", []),
        ("DE", "Stand: 05.2018 bis 09.2021", []),
        ("DE", "01067 01069 01097", []),
        ("FR", "Tél : 04.12.10.20.24 ou 06-12-10-20-24", ["+33412102024", "+33612102024"]),
        ("FR", "+33 (0) 1 42 68 53 00 01 42 68 53 01", ["+33142685300", "+33142685301"]),
        ("BE", "02/511.12.34 - 010 22.10.15", ["+3225111234", "+3210221015"]),
        ("NL", "020-624 11 11 (ma-vr)", ["+31206241111"]),
        ("CH", "T +41 (0)44 221 10 10", ["+41442211010"]),
        ("GB", "020 7946 0958 ext. 21", ["+442079460958"]),
        ("GB", "Sort code 08-92-99 01234567", []),
        ("KE", "254722418930", ["+254722418930"]),
        ("KE", "Call 0722418930/0733902114", ["+254722418930", "+254733902114"]),
        ("UG", "Tel: 256-772-418093", ["+256772418093"]),
        ("CI", "(+225) 07 08 44 18 20", ["+2250708441820"]),
        ("SN", "77 630 22 18, budget 77 000 000", ["+221776302218"]),
        ("US", "(415) 726-4410", ["+14157264410"]),
        ("DE", "Tel. 0561 | 765 432", ["+49561765432"]),
        ("DE", "Tel. [0561] 765432", ["+49561765432"]),
        ("DE", "++49 561\u00a0765432", ["+49561765432"]),
        ("DE", "Tel. Handy D2 0171/ 3920012", ["+491713920012"]),
        ("DE", "Tel. 0561 7654 XXXX", []),
        ("CH", "Tel. 044'221'10'10", ["+41442211010"]),
        ("GH", "+233244182093+233204182093", ["+233244182093", "+233204182093"]),
        ("NG", "2348034182093", ["+2348034182093"]),
        ("CM", "(237) 677 41 82 09 / 699 41 82 09", ["+237677418209", "+237699418209"]),
        ("PT", "21 841 8209", ["+351218418209"]),
        ("MZ", "84 418 2093", ["+258844182093"]),
        ("BJ", "(+229) 21 30 41 18 / 96 10 41 18", ["+2290121304118", "+2290196104118"]),
        ("BJ", "45 250 500 FCFA", []),
        ("CI", "Tél 22 41 82 09, 05 11 22 34, 41 18 20 93", ["+2252722418209", "+2250505112234", "+2250141182093"]),
        ("CI", "+225 27 22 41 82 09 / 07 08 44 18 20", ["+2252722418209", "+2250708441820"]),
        ("CI", "le 01 02 2024, Tél 06 12 10 20 24", []),
    ],
)
def test_it_tells_phone_numbers_from_dates_and_identifiers(country, text, numbers):
    assert [value.text for _, _, value in phone_spans(text, country)] == numbers


@pytest.mark.parametrize(
    ("country", "text", "others"),
    [
        ("DE", "Telefon: 0561 76543 oder 81920", ["+4956181920"]),
        ("DE", "0561/76543/8192044", ["+495618192044"]),
        ("DE", "Tel. 0561 7654-100/-101", ["+495617654101"]),
        ("DE", "Tel. 0561 7654-0 oder -11, -12", ["+49561765411", "+49561765412"]),
        ("FR", "01 42 68 53 00 ou 01", ["+33142685301"]),
        ("GB", "020 7946 0958 or 7946 0731", ["+442079460731"]),
        ("UG", "0772 418206/7/8", ["+256772418207", "+256772418208"]),
        ("GH", "0302 221834/5678", ["+233302225678"]),
        ("CD", "(+243) 0814182093 - 998418209", ["+243998418209"]),
        ("DE", "Tel./Fax 0561 76543 / 81920", []),
        ("DE", "Tel. 0561 76543 / 81920 (Fax)", []),
        ("DE", "Tel. 0561 76543 / 34117 Kassel", []),
        ("DE", "Tel. 0561 76543, 34117", []),
        ("DE", "Tel. 0561 76543 oder 112", []),
        ("DE", "Tel. 0561 76543 / 12.03.2024", []),
        ("AT", "Tel. 01/512 34 56/12", []),
        ("GB", "Tel 01237 418209 / 24 hours", []),
    ],
)
def test_a_second_number_may_give_only_its_ending(country, text, others):
    _first, *found = phone_spans(text, country)
    assert [value.text for _, _, value in found] == others


def test_an_ending_is_never_a_spelling_by_itself():
    text = "0772 418206/7"
    assert [text[start:end] for start, end, _ in phone_spans(text, "UG")] == ["0772 418206", text]


def test_spans_cover_the_spelling():
    text = "Ruf 0561 / 765432 an, oder schreib an anna [at] web.de!"
    assert [text[start:end] for start, end, _ in detail_spans(text, "DE")] == ["0561 / 765432", "anna [at] web.de"]


@pytest.mark.parametrize("number", ["0171 39200", "+225 07 08 44 18", "0474 38 12 34", "Tel. 765432", "Tel. 76 54 32"])
def test_for_masking_a_number_need_not_be_valid_where_we_think_it_is(number):
    text = f"Anna, {number}."
    assert [text[start:end] for start, end, _ in detail_spans(text)] == [number.removeprefix("Tel. ")]
