"""Invented pages."""


def html(body="", title="Bücherkiste Fulda", head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def small_site(host="buecherkiste.example", notice=""):
    """A home page and a legal notice with info@<host>, a landline and an address."""
    return {
        "/": html('<h1>Bücherkiste Fulda</h1><p>Wir verschenken Bücher.</p><a href="/impressum">Impressum</a>'),
        "/impressum": html(
            "<h1>Impressum</h1><p>Bücherkiste Fulda e.V.<br>Domweg 4<br>36037 Fulda</p>"
            f"<p>Telefon: 0661 480213<br>E-Mail: info@{host}</p>{notice}"
        ),
    }
