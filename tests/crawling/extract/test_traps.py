"""One small page for each way in which a value is hidden, disguised, or somebody else's."""

import pytest

from crawling.extract.document import parse
from crawling.extract.findings import conclude, read_page
from organizations.values.types import Subject

# The country, the page, and all that may be exported from it.
TRAPS = {
    "entities": ("DE", "<p>&#105;&#110;fo&#64;buchnest&#46;org</p>", ["info@buchnest.org"]),
    "hidden decoy": ("DE", 'info@<span style="display:none">weg.</span>buchnest.org', ["info@buchnest.org"]),
    "hidden attribute": ("DE", "info<span hidden>x</span>@buchnest.org", ["info@buchnest.org"]),
    "comment": ("DE", "<!-- alt@buchnest.org 0561 765432 -->info<!-- x -->@buchnest.org", ["info@buchnest.org"]),
    "script": ("DE", "<script>document.write('info@buchnest.org')</script>", ["info@buchnest.org"]),
    "soft hyphen": ("DE", "in&shy;fo@buch&#8203;nest.org", ["info@buchnest.org"]),
    "picture for the at sign": ("DE", 'info<img src="at.gif" alt="@">buchnest.org', ["info@buchnest.org"]),
    "reversed": (
        "DE",
        '<span style="unicode-bidi:bidi-override;direction:rtl">gro.tsenhcub@ofni</span>',
        ["info@buchnest.org"],
    ),
    "encoded link": ("NL", '<a href="mailto:%69nfo%40buchnest.org">Mail</a>', ["info@buchnest.org"]),
    "share by mail": ("GB", '<a href="mailto:?subject=Look&body=info@buchnest.org">Share</a>', []),
    "CDN link": ("FR", '<a href="/cdn-cgi/l/email-protection#1079 7e">x</a>', []),
    "spam guard": (
        "GB",
        "<p>Email: info@NOSPAMbuchnest.org, office-removethis@buchnest.org</p>",
        ["info@buchnest.org", "office@buchnest.org"],
    ),
    "form hint": ("GB", "<form><label>Email (e.g. jo@gmail.com)</label><input value='a@b.org'></form>", []),
    "package version": ("GB", "<p>Built with bootstrap@5.3.min.js and vue@next.js</p>", []),
    "link only": ("DE", '<a href="tel:+49-561-765432">Anrufen</a>', ["+49561765432"]),
    "stale link": ("DE", '<a href="tel:+4930111222">0561 765432</a>', ["+49561765432"]),
    "local number with a full link": ("DE", 'Tel. <a href="tel:+49561765432">765432</a>', ["+49561765432"]),
    "phone and fax": ("FR", "<p>Tél./Fax : 04 65 71 20 30</p>", ["+33465712030"]),
    "fax after": ("GB", "<p>020 7946 0958 (phone), 020 7946 0959 (fax)</p>", ["+442079460958"]),
    "fax in a cell": (
        "NL",
        "<table><tr><th>Telefoon<th>Fax<tr><td>020 624 1111<td>020 624 1112</table>",
        ["+31206241111"],
    ),
    "fax icon": (
        "DE",
        '<p><i class="fa fa-phone"></i> 0561 765432 <i class="fa fa-fax"></i> 0561 765433</p>',
        ["+49561765432"],
    ),
    "two faxes": ("DE", "<p>Fax: 0561 765433 oder 0561 765434</p>", []),
    "bank": ("FR", "<p>IBAN FR76 3000 6000 0112 3456 7890 189<br>RIB 30006 00001 01423456789 18</p>", []),
    "opening hours": ("DE", "<p>Mo 08.00 - 12.00 14.00 - 18.00<br>Di 0800-1200</p>", []),
    "coordinates and prices": ("LU", "<p>49.611 621, 6.131 935. Budget : 26 541 870 €</p>", []),
    "emergency": ("DE", "<p>Giftnotruf: 030 19240</p><p>Ärztlicher Notdienst 0561 765999</p>", []),
    "office mobile": ("DE", "<p>Vereinshandy: 0171 3920012</p>", ["+491713920012"]),
    "plain mobile": ("FR", "<h2>Contact</h2><p>Tél. 06 44 71 20 30</p>", ["+33644712030"]),
    "car pool": ("DE", "<p>Mitfahrgelegenheit bei Kalle (0171 3920012)</p>", []),
    "role without a name": ("GB", "<p>Treasurer: 020 7946 0958</p>", []),
    "a surname that is a place": ("GB", "<p>Peter Hall 020 7946 0958</p>", []),
    "name after": ("NL", "<p>020 624 1111, Wim de Boer</p>", []),
    "unknown name": ("GB", "<p>Xolisile Qwabe<br>020 7946 0958</p>", []),
    "office after a person": ("DE", "<p>Vorsitz: Ute Roth, 0171 3920012</p><p>Büro: 0561 765432</p>", ["+49561765432"]),
    "footer after a person": (
        "DE",
        "<div><p>Ute Roth</p><p>0171 3920012</p></div><footer>0561 765432</footer>",
        ["+49561765432"],
    ),
    "a person's work number": ("DE", "<p>Ute Roth<br>Büro: 0561 765432<br>privat: 0561 765000</p>", []),
    "care of": ("CH", "<p>Buchnest<br>c/o Urs Odermatt<br>Seeweg 4<br>6003 Luzern</p>", []),
    "care of a firm": (
        "DE",
        "<p>Buchnest e.V.<br>c/o Stadtbibliothek<br>Ring 4<br>34117 Kassel</p>",
        ["Ring 4, 34117 Kassel"],
    ),
    "street named after a person": (
        "FR",
        "<p>Salle Jean Moulin, 3 rue Victor Hugo, 69002 Lyon<br>04 65 71 20 30</p>",
        ["3 rue Victor Hugo, 69002 Lyon", "+33465712030"],
    ),
    "house named after a person": (
        "DE",
        "<p>Dietrich-Bonhoeffer-Haus<br>Ring 4<br>34117 Kassel</p>",
        ["Ring 4, 34117 Kassel"],
    ),
    "African pastor": ("GH", "<p>Office: 030 222 4410</p><p>Rev. Kofi Mensah: 024 471 9052</p>", ["+233302224410"]),
    "authority": (
        "NL",
        "<p>Klacht? Autoriteit Persoonsgegevens, Postbus 93374, 2509 AJ Den Haag, 070 888 8501</p>",
        [],
    ),
    "agency after its values": ("DE", "<p>mail@pixelhof.de, 0381 4401729 (Webdesign)</p>", []),
    "host abroad": (
        "FR",
        "<p>Ce site est hébergé par Nimbus Ltd, 5 Mill Lane, London EC1A 4HD, +44 20 7946 0958.</p>",
        [],
    ),
    "umbrella body": ("DE", "<p>Wir sind Mitglied im Leseverband e.V., Ring 9, 10115 Berlin, VR 9917.</p>", []),
    "role on the agency's domain": (
        "GB",
        "<footer>Site: <a href='mailto:hello@pixelfarm.co.uk'>Pixelfarm</a></footer>",
        [],
    ),
    "person in JSON-LD": (
        "DE",
        '<script type="application/ld+json">{"@type":"NGO","founder":{"telephone":"0561 765432"}}</script>',
        [],
    ),
    "fax in JSON-LD": (
        "DE",
        '<script type="application/ld+json">[{"@type":"NGO","faxNumber":"0561 765433",'
        '"contactPoint":{"telephone":"0561 765432"}}]</script>',
        ["+49561765432"],
    ),
    "broken JSON-LD": (
        "DE",
        '<script type="application/ld+json">{"@type":"NGO",</script>info@buchnest.org',
        ["info@buchnest.org"],
    ),
    "microdata": ("DE", '<div itemscope><meta itemprop="telephone" content="+49 561 765432"></div>', ["+49561765432"]),
    "a member's profile": ("GB", '<p>Photos by <a href="https://instagram.com/anna.shoots">Anna</a></p>', []),
    "a post": (
        "GB",
        '<a href="https://x.com/buchnest/status/1">Post</a><a href="https://facebook.com/watch/?v=1">Film</a>',
        [],
    ),
    "chat group": (
        "KE",
        '<a href="https://chat.whatsapp.com/Ab12">Join</a><a href="https://wa.me/?text=hi">Share</a>',
        [],
    ),
    "template": ("DE", "<p>Musterstraße 1, 12345 Musterstadt, Tel. 0123 456789, +49 (0) 123 44 55 66</p>", []),
    "labels in a column": ("DE", "<p>Telefon:<br>Fax:</p><p>0561 765432<br>0561 765433</p>", ["+49561765432"]),
    "a volunteer takes the bookings": ("FR", "<p>Réservations avant lundi au 04 65 71 20 30</p>", []),
    "an activity's mobile": ("DE", "<h2>Vorlesen</h2><p>Infos: 0171 3920012</p>", []),
    "mobile money": ("GH", "<h3>MoMo</h3><p>024 441 8930</p>", []),
    "a secretary at home": ("NL", "<p>Secretariaat: Wim de Boer, Vinklaan 7, 3572 CD Utrecht</p>", []),
    "care of a school": ("DE", "<p>c/o Grundschule Au, Ring 4, 34117 Kassel</p>", ["Ring 4, 34117 Kassel"]),
    "the agency's account": ("DE", '<p>Webdesign: Pixelhof, <a href="//instagram.com/pxh">Instagram</a></p>', []),
    "a slogan before a town": ("UG", "<footer>Empowering Youth, Kampala, Uganda</footer>", []),
    "a neighbourhood": ("UG", "<footer>Ntinda, Kampala, Uganda</footer>", ["Ntinda, Kampala"]),
    "an office in Dakar": ("SN", "<h4>Bureau</h4><p>Tél. 33 821 44 18</p>", ["+221338214418"]),
    "overseas France": ("FR", "<p>Tél. 0262 41 44 18</p>", ["+262262414418"]),
    "a plain word for a mailbox": ("GB", "<p>stay@buchnest.org wisdom@buchnest.org</p>", ["stay@buchnest.org"]),
    "a rarer word for a mailbox": ("GB", "<p>borrow@buchnest.org imogen@buchnest.org</p>", ["borrow@buchnest.org"]),
    "a nickname that is a word": ("GB", '<p>Ask <a href="mailto:ginger@buchnest.org">Ginger</a></p>', []),
    "a surname in the label": ("DE", "<p>Büro 0951 407712, sonst Tel. Vosskamp 0951 407745</p>", ["+49951407712"]),
    "a surname in a sentence": (
        "DE",
        "<p>Wer mitfahren möchte, meldet sich bitte bis Freitag bei Brodersen unter 0561 407745.</p>",
        [],
    ),
    "a short name after": ("NL", "<p>030-2207745 (Ank)</p>", []),
    "chez for the at sign": (
        "FR",
        "<p>contact chez buchnest point org, vu chez buchnest.org</p>",
        ["contact@buchnest.org"],
    ),
    "the street after the town": (
        "AT",
        "<p>Gruppe 2</p><p>1070 Wien, Neubaugasse 12</p>",
        ["Neubaugasse 12, 1070 Wien"],
    ),
    "a rare street word": ("FR", "<p>27 lices Pompidou, 81000 Albi</p>", ["27 lices Pompidou, 81000 Albi"]),
    "one's own mobile": ("GB", "<h2>Contact us</h2><p>Ring my own phone, 07911 123457</p>", []),
    "a number at home": ("NL", "<h2>Contact</h2><p>Na zes uur ben ik thuis te bereiken op 020 624 1111</p>", []),
    "a host's home": ("FR", "<h2>Contact</h2><p>Le groupe se réunit chez nous, 3 rue Haute, 69002 Lyon</p>", []),
    "prose that we do not understand": (
        "DE",
        "<h2>Kontakt</h2><p>Den Schlüssel verwahrt die Dame nebenan, 0561 765432</p>",
        [],
    ),
    "an icon beside a person's mailbox": (
        "DE",
        '<h2>Kontakt</h2><p><a href="mailto:ute.roth@web.de"><i></i></a> <a href="tel:01713920012"><i></i></a></p>',
        [],
    ),
    "an office care of nobody": ("NL", "<h2>Contact</h2><p>Secretariaat: p/a Vinklaan 7, 3572 CD Utrecht</p>", []),
    "the club's own mobile": ("BE", "<h2>Contact</h2><p>GSM du club : 0492 93 24 07</p>", ["+32492932407"]),
    "a Portuguese agency": ("PT", "<footer><p>Criado por Nuvem, Lda.</p><p>213 600 907</p></footer>", []),
    "a subheading on somebody's card": (
        "DE",
        "<h3>Holger Rehbein</h3><h4>Kontakt</h4><p>Amselweg 4, 99867 Gotha<br>Tel. 03621 765432</p>",
        [],
    ),
    "a private label": ("DE", "<h2>Kontakt</h2><p>Tel. priv.: 0561 765432</p>", []),
    "a house group's heading": ("NL", "<h2>Huiskring</h2><p>Woensdag, Vinklaan 7, 3572 CD Utrecht</p>", []),
    "a name of ordinary words": ("GB", "<footer>Contact: Will Green 07911 123457</footer>", []),
    "a street within another's name": (
        "DE",
        "<p>Ute Roth<br>Weinbergstraße 4<br>34117 Kassel</p><footer>Bergstraße 4, 34117 Kassel</footer>",
        ["Bergstraße 4, 34117 Kassel"],
    ),
    "the Swiss letter for private": ("CH", "<p>Tel. P 052 721 46 83<br>Büro 052 728 31 50</p>", ["+41527283150"]),
    "a first name that is a country's": ("DE", "<p>Jugend: malte@buchnest.org</p>", []),
    "a house with a name and no number": (
        "GB",
        "<h2>Contact</h2><p>The Old Hall<br>Church Lane<br>Kirkby Stephen<br>CA17 4QT</p>",
        ["The Old Hall, Church Lane, Kirkby Stephen CA17 4QT"],
    ),
    "the app's link to a page": (
        "GB",
        '<a href="//facebook.com/share/1Ab4418xYz/">Facebook</a>'
        '<a href="//facebook.com/share/p/1Ab4418xYa/">Facebook</a>',
        ["https://www.facebook.com/share/1Ab4418xYz"],
    ),
}


@pytest.mark.parametrize(("country", "body", "exported"), TRAPS.values(), ids=TRAPS)
def test_only_the_organizations_own_values_are_exported(country, body, exported):
    subject = Subject("Buchnest", "", country, "association", "buchnest.org")
    findings = conclude([read_page(parse(f"<h1>Buchnest</h1>{body}", "https://buchnest.org/"), subject)], subject)
    assert sorted(found.value.text for found in findings.contacts if not found.verdict.personal) == sorted(exported)
