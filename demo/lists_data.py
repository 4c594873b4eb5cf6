"""A list that waits in its preview, a possible duplicate, and an export."""

from django.contrib.auth.models import User

from organizations.duplicates import suggesting
from organizations.exports import exporting
from organizations.imports import importing, reading
from organizations.models import Organization

BOOK_FAIR = """Name;Art;Ort;Land;Telefon
Lesebrüke Marburg;Verein;Marburg;Deutschland;
"""
DIRECTORY = """Annuaire du salon du livre

Nom;Type;Adresse;CP;Ville;Pays;Tél.;Courriel;Responsable
Boîte à livres du Parc ASBL;asbl;Rue des Tilleuls 3;5000;Namur;Belgique;081 99 04 17;info@boite-du-parc.example;
Ressourcerie La Malle Bleue;ressourcerie;;;Angers;France;;dons@malle-bleue.example;Odile Verchamp
Les Mots Voyageurs;association;2 rue du Lavoir;1500;Ambérieu-en-Bugey;France;;odile.verchamp@poste.example;
Librairie du Pont;entreprise;;;Tours;Frnace;;;
;;;;Mons;Belgique;;;
"""


def fill() -> None:
    user = User.objects.filter(is_superuser=True).first()
    upload = importing.draft(reading.read(BOOK_FAIR), "Buchmesse.csv", user=user)
    importing.start(upload, user)
    importing.run(upload)
    suggesting.refresh()
    importing.draft(reading.read(DIRECTORY), "Salon du livre.csv", user=user)
    list(exporting.records(exporting.begin("xlsx", user, "admin"), Organization.objects.filter(kind="church")))
