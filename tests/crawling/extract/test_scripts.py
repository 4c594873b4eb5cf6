import pytest

from crawling.extract.document import parse

URL = "https://buchnest.org/"
PROSE = "<p>Wir sammeln Bücher und geben sie an Schulen weiter.</p>" * 8


@pytest.mark.parametrize(
    "html",
    [
        '<script>window.location.href = "/de/";</script>',
        "<script><!--\ntop.location='de/'\n//--></script>",
        '<script>var to = "/de"; document.location.replace(to + "/")</script>',
        '<script>window.onload=function(){location.assign("/de/")}</script>',
        "<script>setTimeout(() => location.href = `/de/`, 3000)</script>",
        "<script>setTimeout(\"location.href='/de/'\", 3000)</script>",
        '<script>function go() { self.location = "/de/" }</script><body onload="go()">',
        '<script>document.addEventListener("DOMContentLoaded", () => { location = "/de/" })</script>',
        '<script>const to = lang === "fr" ? "/fr/" : "/de/"; location.replace(to)</script>',
        '<script>if (/^fr/.test(navigator.language)) location = "/fr/"; else location = "/de/"</script>',
    ],
)
def test_a_script_sends_the_visitor_on(html):
    document = parse(html, URL)
    assert (document.refresh, document.needs_script) == ("https://buchnest.org/de/", False)


@pytest.mark.parametrize(
    "html",
    [
        '<script>function leave() { location.href = "/de/" }</script>',
        '<script>$("#b").on("click", function () { location.href = "/de/" })</script>',
        '<script>b.onclick = () => location.href = "/de/"</script>',
        '<script>// location.href = "/de/"</script>',
        '<script>location.href = "/" + navigator.language</script>',
        '<script>location.href = "#top"</script>',
        '<script>var location = "Kassel"; map.location = "Kassel"</script>',
        f'<script>if (screen.width < 600) location.href = "/mobil/"</script>{PROSE}',
        '<script>if (top != self) top.location = "/de/"</script><frameset><frame src="a"><frame src="b"></frameset>',
        f'<script>(function () {{ if (window.Promise) return; location.href = "/alt/" }})()</script>{PROSE}',
        "<button onclick=\"location.href='/de/'\">Weiter</button>",
    ],
)
def test_a_script_does_not_send_the_visitor_on(html):
    assert parse(html, URL).refresh == ""


@pytest.mark.parametrize(
    "html",
    [
        "<button onclick=\"location.href='k.html'\">Kontakt</button>",
        "<input type=button value=Kontakt onclick=\"window.open('k.html', 'w'); return false\">",
        "<script>function go(to) { location = to + '.html' }</script><td onclick=\"go('k')\">Kontakt",
        "<a href=\"javascript:window.open('k.html')\">Kontakt</a>",
        "<a href=# onclick=\"location='k.html'\">Kontakt</a>",
        "<b id=k>Kontakt</b><script>$('#k').on('click', () => { location.href = 'k.html' })</script>",
        "<div data-href=k.html><img alt=Kontakt></div>",
        "<form><button formaction=k.html>Kontakt</button></form>",
        "<form action=k.html><input type=submit value=Kontakt></form>",
        "<select><option value=1>Wählen<option value=k.html>Kontakt</select>",
        "<script>document.write('<a href=\"k.html\">Kontakt<\\/a>')</script>",
        "<nav id=m></nav><script>document.getElementById('m').innerHTML = `<a href=k.html>Kontakt</a>`</script>",
    ],
)
def test_a_button_is_a_link(html):
    assert [link[:2] for link in parse(html, URL).links] == [("https://buchnest.org/k.html", "Kontakt")]


@pytest.mark.parametrize(
    "html",
    [
        "<form action=k.html method=post><button formaction=k.html>Senden</button></form>",
        "<form action=k.html><input name=q><button>Suchen</button></form>",
    ],
)
def test_a_form_that_sends_something_is_no_link(html):
    assert parse(html, URL).links == []


@pytest.mark.parametrize(
    ("html", "needs_script"),
    [
        ("<div id=app></div><script src=app.js></script>", True),
        (f"<noscript>{PROSE}</noscript><script src=app.js></script>", True),
        (f"{PROSE}<script src=app.js></script>", False),
        ("<h1>Buchnest</h1>", False),
    ],
)
def test_it_tells_a_page_that_needs_javascript(html, needs_script):
    assert parse(html, URL).needs_script is needs_script
