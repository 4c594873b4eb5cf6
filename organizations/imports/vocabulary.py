"""What lists call their columns, kinds and countries. Case, accents, spaces and punctuation make no difference.

The labels of the admin, in each of its languages, are recognized too.
"""

# Where two headers fit one column, the one that stands earlier here wins.
HEADERS = {
    "name": """organization name, organisation name, name of organization, name of organisation, organization,
        organisation, company name, business name, charity name, church name, nom de l'organisation,
        nom de l'association, nom de la structure, nom de l'église, nom de l'entreprise, raison sociale,
        name der organisation, organisationsname, vereinsname, firmenname, name des vereins, name der gemeinde,
        naam organisatie, organisatienaam, naam van de organisatie, naam vereniging, bedrijfsnaam, organisatie,
        name, nom, naam, names, noms, namen, bezeichnung, benaming, company, firma, entreprise, société, organisme,
        structure, institution, einrichtung, instelling, bedrijf, unternehmen, association, verein, vereniging, church,
        église, kirche, kerk, parish, paroisse, pfarrei, kirchengemeinde, parochie, charity, partner, partenaire""",
    "kind": """kind, type, category, organization type, organisation type, type of organization, type of organisation,
        catégorie, type d'organisation, type de structure, art, typ, kategorie, organisationsart, soort, categorie""",
    "city": """city, town, town/city, city/town, place, locality, municipality, ville, localité, commune, lieu, ort,
        stadt, sitz, ortschaft, plz/ort, plaats, stad, woonplaats, vestigingsplaats, plaatsnaam, location, standort""",
    "country": "country, country code, pays, code pays, land, staat, ländercode, landcode",
    "street": """street, street address, address line, rue, rue et numéro, voie, straße, str, straße und hausnummer,
        straße/nr, straße hausnummer, straße hausnr, straat, straatnaam, straat en nummer, straat en huisnummer,
        address, postal address, adresse, adresse postale, anschrift, postanschrift, adres, postadres""",
    "house_number": "house number, street number, numéro de rue, hausnummer, hausnr, huisnummer, huisnr",
    "postcode": "postcode, postal code, zip, zip code, code postal, cp, npa, plz, postleitzahl, pc",
    "postal_town": "postal town, post town",
    "other_addresses": "other addresses",
    "website": """website, web site, web, homepage, url, www, site, internet, web address, website url, web page,
        websites, site web, site internet, adresse web, page web, webseite, internetseite, internetadresse, webadresse,
        webadres, webstek, domain""",
    "email": """email, emails, email address, mail, contact email, courriel, adresse email, adresse mail, mél,
        adresse électronique, adresse courriel, email de contact, email-adresse, mailadresse, emailadres, mailadres""",
    "phone": """phone, phones, phone number, phone no, telephone, telephone number, tel, tel no, mobile, cell,
        mobile phone, landline, numéro de téléphone, n° de téléphone, n° tél, téléphone fixe, portable, gsm, telefon,
        telefonnummer, telefonnr, tel nr, rufnummer, festnetz, mobil, handy, telefoon, telefoonnummer, mobiel""",
    "form": "form, contact form, contact forms, formulaire de contact, kontaktformular, contactformulier",
    "social": """social, social media, facebook, facebook page, instagram, linkedin, youtube, twitter, tiktok,
        réseaux sociaux, page facebook, soziale medien, sociale media""",
    "registration": """registration, registrations, registration number, charity number, company number, siren, siret,
        rna, numéro d'entreprise, n° d'entreprise, bce, registernummer, vereinsregister, handelsregister, zvr, zvr-zahl,
        kvk, kvk-nummer, kbo, ondernemingsnummer""",
    "vat": "vat, vat number, vat id, tva, numéro de tva, n° tva, ust-id, ust-idnr, uid, btw, btw-nummer",
    "legal_form": "legal form, forme juridique, statut juridique, rechtsform, rechtsvorm",
    "description": "description, descriptif, beschreibung, kurzbeschreibung, beschrijving, omschrijving",
    "denomination": "denomination, confession, konfession, denominatie, kerkgenootschap",
    "origin": "origin, origine, herkunft, herkomst",
    "languages": "languages, language, langues, langue, sprachen, sprache, talen, taal",
    "no_advertising": "no advertising",
    "note": """note, notes, comment, comments, remarks, remarque, remarques, commentaire, commentaires, notiz, notizen,
        bemerkung, bemerkungen, anmerkungen, kommentar, opmerking, opmerkingen, notitie, notities""",
}
# Headers with two meanings: the first of these columns that the list has no better header for.
AMBIGUOUS_HEADERS = {
    "gemeinde": ["name", "city"],
    "gemeente": ["name", "city"],
    "denomination": ["name", "denomination"],
}
# Beside one of these, a bare "name" is a person's.
FIRST_NAME_HEADERS = "first name, given name, forename, prénom, vorname, voornaam"
BARE_NAME_HEADERS = "name, nom, naam"
# Right after the street, these are the house number.
NUMBER_HEADERS = "no, nr, n°, number, numéro, nummer"
# A header with one of these words is about a person, or a fax.
FOREIGN_WORDS = """private personal person home privé privée personnel personne perso responsable président privat
    persönlich ansprechpartner persoonlijk contactpersoon pastor pasteur pfarrer fax"""

KINDS = {
    "church": """church, churches, parish, congregation, église, églises, paroisse, kirche, kirchen, gemeinde,
        kirchengemeinde, pfarrei, pfarre, freikirche, kerk, kerken, parochie""",
    "association": """association, associations, charity, ngo, non-profit, club, foundation, asbl, ong, fondation,
        verein, vereine, e.V., stiftung, vereniging, verenigingen, vzw, stichting""",
    "reuse_center": """reuse center, reuse centre, reuse, charity shop, thrift shop, second hand, ressourcerie,
        recyclerie, centre de réemploi, sozialkaufhaus, gebrauchtwarenhaus, gebrauchtwarenkaufhaus, kringloop,
        kringloopwinkel, kringwinkel, kringloopcentrum""",
    "business": """business, businesses, company, shop, entreprise, entreprises, société, commerce, unternehmen, firma,
        betrieb, bedrijf, bedrijven, onderneming""",
}

# Besides the ISO codes and the usual names.
COUNTRIES = {
    "AT": "A",
    "BE": "B",
    "CD": """DRC, RDC, DR Congo, RD Congo, DR Kongo, Democratic Republic of the Congo, Democratic Republic of Congo,
        République démocratique du Congo, Demokratische Republik Kongo, Democratische Republiek Congo""",
    "CG": "Republic of the Congo, République du Congo, Republik Kongo",
    "CI": "Ivory Coast, Elfenbeinküste",
    "CZ": "Czech Republic, République tchèque",
    "DE": "D, BRD, Bundesrepublik Deutschland",
    "ES": "E, España",
    "FR": "F",
    "GB": """UK, Great Britain, Britain, England, Scotland, Wales, Northern Ireland, Angleterre, Grande-Bretagne,
        Écosse, Großbritannien, Schottland, Engeland, Groot-Brittannië""",
    "IT": "I, Italia",
    "LU": "L, Grand-Duché de Luxembourg",
    "NL": "Holland, Hollande, The Netherlands",
    "TR": "Turkey",
    "US": "United States of America",
}

# What people and spreadsheets put in a cell that has no value.
NOTHING = """n/a, na, #n/a, #nv, #ref!, #value!, none, null, nan, unknown, tbd, néant, aucun, aucune, inconnu, nc,
    k.A., keine, keiner, unbekannt, geen, onbekend, nvt"""

NUMBER_BEFORE_STREET = frozenset({"FR", "GB", "IE", "LU", "US", "CA", "ZA", "NG", "GH", "KE"})
