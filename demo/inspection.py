"""A site worth checking, articles about it, a federation's member list, and a stand-in for OpenStreetMap."""

import re
from typing import Any
from urllib.parse import parse_qs

from demo.web import DIRECT, Hit, Pages, Reply, Web, as_json, plain

CHECKED = "malle-bleue.example"
SOURCES = [
    "https://courrier-anjou.example/la-malle-bleue-demenage",
    "https://courrier-anjou.example/archives/2019",
    "https://reemploi-ouest.example/rapport.pdf",
]
MEMBER_LIST = "https://reemploi-ouest.example/membres"

PICTURE = '<meta property="og:image" content="/boutique.png">'
FOOTER = """<footer><a href="/avis">Avis</a> <a href="/collectes">Collectes</a>
<a href="https://www.facebook.com/mallebleue.example">Facebook</a>
<a href="https://www.youtube.com/@studiopixel.example">YouTube</a>
<a href="https://www.instagram.com/mallebleue.example/">Instagram</a></footer>"""
ARTICLE = """<title>La Malle Bleue déménage</title><body><nav><a href="/">Accueil</a> <a href="/sport">Sport</a></nav>
<article><h1>Une ressourcerie plus grande</h1>
<p>La ressourcerie La Malle Bleue quitte son hangar pour mille mètres carrés près de la gare.</p>
<p>Le quartier attendait ce projet depuis trois ans.</p>
<p>La Malle Bleue cherche des bénévoles pour trier les livres : 06 39 98 41 27.</p></article>"""
MEMBERS = """<title>Nos membres</title><h1>Nos membres</h1><ul>
<li><a href="https://malle-bleue.example/">Ressourcerie La Malle Bleue</a>, Angers</li>
<li><a href="https://grenier-partage.example/">Le Grenier Partagé</a>, Cholet</li>
<li><a href="https://recyclerie-des-mauges.example/">Recyclerie des Mauges</a>, Beaupréau</li>
<li>Atelier Seconde Page, Saumur</li></ul>"""

AREAS = {
    1: {"name": "Liège", "admin_level": "8"},
    2: {"name": "Liège", "admin_level": "6", "wikipedia": "fr:Province de Liège"},
    3: {"name": "Hessen", "name:en": "Hesse", "admin_level": "4"},
}
PLACES = {
    "place_of_worship": [
        {"name": "Paroisse Sainte-Aubierge", "addr:city": "Liège", "website": "https://sainte-aubierge.example/"},
        {"name": "Église du Bon Rivage (stand-in)", "addr:street": "Quai des Saules", "addr:housenumber": "3"},
    ],
    "second_hand": [
        {"name": "Zweite Runde (stand-in)", "addr:city": "Kassel", "website": "zweite-runde.example"},
        {"name": "Fundgrube (stand-in)", "addr:city": "Gießen", "phone": "+49 641 990417"},
    ],
}


def prepare(web: Web) -> dict[str, str]:
    """After `sites`, whose pages it adds to."""
    pages = web.sites[CHECKED][0]
    added: Pages = {
        "/": str(pages["/"]).replace("</head>", f"{PICTURE}</head>").replace("</body>", f"{FOOTER}</body>"),
        "/avis": "<h1>Avis</h1><p>4,7 sur 5 d'après 86 avis</p>",
        "/boutique.png": Reply(content_type="image/png"),
    }
    web.serve(CHECKED, {**pages, **added})
    web.serve("www.facebook.com", {"/mallebleue.example": "<title>La Malle Bleue | Facebook</title>"})
    web.serve("www.youtube.com", {"/@studiopixel.example": "<title>Studio Pixel - YouTube</title>"})
    web.serve("www.instagram.com", {"/robots.txt": plain("User-agent: *\nDisallow: /\n")})
    archives = plain("User-agent: *\nDisallow: /archives/\n")
    web.serve("courrier-anjou.example", {"/robots.txt": archives, "/la-malle-bleue-demenage": ARTICLE})
    web.serve("reemploi-ouest.example", {"/membres": MEMBERS})
    web.serve(DIRECT, {**web.sites.get(DIRECT, ({}, ""))[0], "/api/interpreter": overpass})
    return {"OVERPASS_URL": f"{web.url}/api/interpreter"}


def overpass(hit: Hit) -> Reply:
    """Knows two places, and a few invented churches and shops that it finds in any of them."""
    query = parse_qs(hit.body.decode())["data"][0]
    found: dict[int, dict[str, Any]]
    if named := re.search(r'\$"~"(.*)",i\]', query):
        found = {
            key: tags for key, tags in AREAS.items() if any(re.search(named[1], one, re.I) for one in tags.values())
        }
    else:
        found = dict(enumerate(next((places for tag, places in PLACES.items() if tag in query), []), 1))
    elements = [{"type": "relation" if named else "node", "id": key, "tags": tags} for key, tags in found.items()]
    return as_json({"elements": elements})
