"""The words around a value that tell whose it is, in English, French, German and Dutch.

All are folded: lower case, no accents, a space for any punctuation. "*" lets a word go on.
"""

from organizations.values.tables import phrases, table

PHONE = phrases(
    """tel, ph, tele, telephon*, phone*, call, calls, ring, dial, text, cell*, mobil*, mob, whatsapp, hotline*, helpline
    landline, line, lines, contact*, sms, appel*, portable, port, gsm, fixe, joindre, joignable, infoline, standard
    fax, telefax, telefon*, fon, ruf, rufnummer, rufen, anruf*, handy*, festnetz, erreichbar, erreichen, kontakt
    natel, simu, cel, airtel, mtn, safaricom, vodacom, moov, telecopie*, telefoon*, bel, bellen, mobiel*, bereikbaar"""
)
FAX = phrases("fax*, telefax*, telecopie*, telecopieur")
IDENTIFIER = phrases(
    """iban, bic, swift, account*, acct, a c, sort code, paybill, till
    isbn, issn, ean, id, tin, pin, code, ref, reference, invoice, order no, licen*, registration, reg, vat, charity
    company no, company number, zoom, meeting id, passcode, lat, lon, gps, version
    compte, rib, siret, siren, tva, rcs, rna, bce, entreprise, agrement, ninea, nif, ifu, rccm, capital, matricule
    adeli, rpps, finess, declaration, konto*, kto, blz, bankleitzahl, steuer*, st nr, stnr, ust*, zvr, dvr, uid
    aktenzeichen, az, glaubiger*, register*, vereinsnummer, betriebsnummer, ik, artikel*, bestellnummer, kenncode
    spendenkonto, rekening*, kvk, rsin, btw, kbo, ondernemings*, fiscaal*, agb, big"""
)
# "Write to us at lesehaus.org" names no mailbox "us".
BEFORE_AT = table("us me him her them online website site found available look more out or is are visit follow meet")

# The organization's own office: decisive even below a person's name.
OFFICE = phrases(
    """parish office, church office, head office, main office, registered office, registered address, headquarters
    hq, general enquir*, general inquir*, reception, switchboard, presbytery, our office*, call center, call centre
    secretariat*, siege, siege social, presbytere, maison paroissiale, accueil paroissial, permanence*, standard
    geschaftsstelle, geschaeftsstelle, pfarramt*, pfarrburo, pfarrbuero, gemeindeburo, kirchenburo, pfarrkanzlei
    pfarrsekretariat, sekretariat, vereinsburo, vereinshandy, vereinstelefon, gemeindehandy, gemeindetelefon
    hauptburo, zweigstelle, zentrale, firmensitz, vereinssitz, sitz des vereins, vereinsanschrift, vereinsadresse
    vereinsheim, clubhaus, clubheim, vereinshaus, sportheim, tennisheim, pfarrhaus, kerkelijk bureau
    parochiecentrum, pastorie, maatschappelijke zetel, hoofdkantoor, clubhuis, bezoekadres"""
)
# An office too, but with a name it is that person's home.
HOME_OFFICE = phrases("secretariaat, scribaat, ledenadministratie, correspondentieadres, aktuariat")
# The organization speaks of itself.
WE = phrases(
    """call us, contact us, email us, e mail us, mail us, write to us, reach us, phone us, text us, ring us
    whatsapp us, come and see us, find us, visit us, give us, send us, drop us, get in touch, our address
    our location, talk to us, chat with us, contactez nous, nous contacter, appelez nous, nous appeler, ecrivez nous
    nous ecrire, nous joindre, nous trouver, nos coordonnees, notre adresse, rufen sie uns, ruf uns
    schreiben sie uns, schreib uns, erreichen sie uns, sie erreichen uns, erreichst du uns, erreicht ihr uns
    kontaktieren sie uns, finden sie uns, sie finden uns, unsere anschrift, unsere adresse, bel ons, mail ons
    contacteer ons, ons bereiken, ons adres, contact met ons, published by, site owner, operated by, data controller
    editeur, edite par, editee par, proprietaire, proprietaire du site, responsable du traitement
    angaben gemass, angaben nach
    anbieter dieser
    diensteanbieter, herausgeber*, medieninhaber*, betreiber dieser, seitenbetreiber, verantwortliche stelle, trager
    tragerverein, uitgever, verwerkingsverantwoordelijke"""
)
CONTACT = phrases(
    """contact, contacts, contact details, contact info*, address, location, office, enquiries, imprint, legal notice
    coordonnees, adresse*, addresse, mentions legales, infos pratiques, renseignements, kontakt, kontaktdaten, anschrift
    postanschrift, impressum, anfahrt, standort, buro, sitz, praxis, laden, contactgegevens, adres, postadres, colofon
    gegevens, locatie, kantoor, bereikbaarheid, erreichbarkeit, kontaktinfo*, kontaktmoglich*, kontaktadresse
    schnellkontakt, contact our team, speak to our team, talk to our team, contactez notre equipe, nos bureaux
    bureau principal, localisation, reach out, let s talk, let s connect, say hello, in touch, visit"""
)
MAIL = phrases(
    """postal, post, correspondence, registered office, registered address, mailing address, p o box, po box, siege
    courrier, correspondance, postale, bp, b p, postanschrift, postadresse, postfach, geschaftsstelle, sitz, pfarramt
    pfarrburo, postadres, postbus, correspondentie*, zetel, secretariat, secretariaat"""
)
POSTAL_LABEL = phrases("postanschrift, postadresse, postal address, adresse postale, postadres")
MEETING = phrases(
    """we meet, session*, meets, meeting*, venue, worship, services, mass
    masses, sunday*, saturday*, training, rehearsal*
    hall, lieu, lieux, culte*, messe, messes, reunion*, entrainement*, repetition*, salle, gymnase, stade, dimanche*
    eglise, gottesdienst*, treffpunkt, treffen, proben, probelokal, trainings*, sporthalle, turnhalle, sportplatz
    sonntag*, veranstaltungsort, liturgie*, kirche, samenkomst*, kerkdienst*, diensten, zondag*, bijeenkomst*, zaal
    bezoekadres"""
)

# Somebody who answers for the organization in a legal notice; the details below may still be the organization's.
REPRESENTATIVE = phrases(
    """represented by, proprietor, owner, managing director*, responsible for content, represente* par, gerant*
    representant legal, vertreten durch, vertretungsberechtig*, vertretung, vertreter*
    inhaber*, inh, geschaftsfuhr*, verantwortlich, verantwortlicher, verantwortliche, v i s d p, visdp, mstv, rstv
    vertegenwoordigd door, eigenaar, eigenaresse, zaakvoerder"""
)
# A representative who answers for this very site, and so is never the host's or the agency's.
EDITOR = phrases(
    """directeur de publication, directeur de la publication, directrice de publication, directrice de la publication
    responsable de publication, responsable de la publication, responsable publication, responsable editorial*
    editeur responsable, verantwoordelijke uitgever"""
)
# A mobile-money wallet is held by a person too.
ROLE = phrases(
    """chair, chairman, chairwoman, chairperson, president*, vice, secretary, treasurer, trustee, founder, director
    manager, coordinator, co ordinator, officer, leader, warden*, churchwarden*, organist, coach, captain, webmaster
    pastor, pastorin, vicar, rector, curate, priest, minister, deacon, elder, chaplain, ceo, contact person, dpo
    secretaire, tresorier*, directeur, directrice, responsable, coordinat*, referent*, animat*, entraineur, fondat*
    cure, vicaire, pasteur, diacre, aumonier, webmestre, delegue*, personne de contact, covoiturage
    vorsitz*, obmann, obfrau, kassier*, kassenwart*, schatzmeister*, schriftfuhrer*, beisitzer*, sportwart*
    jugendwart*, platzwart*, pressewart*, leiter, leiterin, leitung, trainer*, ubungsleiter*, abteilungsleiter*
    chorleit*, dirigent*, pfarrer*, diakon, diakonin, kaplan, kuster*, mesner*, kantor, kantorin, hausmeister*
    ansprechpartner*, ansprechperson*, kontaktperson*, datenschutzbeauftragte*, prasident*, sekretarin
    pfarrsekretarin, gemeindereferent*
    voorzitter, secretaris, penningmeester, bestuurslid, predikant, dominee, pastoor, scriba, koster, beheerder
    contactpersoon, vertrouwenspersoon, ouderling
    momo, mpesa, m pesa, mobile money, orange money, airtel money, wave, opay, palmpay, ecocash, twint"""
)
BOOKING = phrases(
    """booking*, to book, tickets, rsvp, reservation*, reserver, inscription*, anmeld*, reservier*, karten*, vorverkauf
    aanmeld*, inschrijv*, reserver*, kaarten"""
)
PRIVATE = phrases(
    """privat, prive, privee, perso, home tel, home phone, domicile, thuis, privatadresse
    c o, p a, z hd, z h, t a v, attn"""
)
# A letter "c/o" one of these goes to nobody's home.
PUBLIC_PLACE = phrases(
    """school, library, centre, center, mairie, ecole, college, lycee, maison des, kita, kindergarten, kindertages*
    schule, grundschule, volksschule, realschule, gymnasium, rathaus, gemeindeamt, stadtverwaltung, basisschool"""
)
# They hold a word of another table, and mean something else.
NEUTRAL = phrases(
    "a domicile, cours prive*, parking prive, privat und, privat oder, service provider, training provider"
)
PEOPLE_HEADING = phrases(
    """board, committee, trustees, team, staff, leadership, clergy, officers, who s who, people, members, leaders
    bureau, comite, conseil d administration, equipe, membres, pretres, responsables, benevoles
    vorstand*, ansprechpartner*, mitarbeite*, seelsorger*, presbyterium, kirchenvorstand, pfarrgemeinderat, mitglieder
    bestuur*, kerkenraad, medewerkers, contactpersonen, leden"""
)

# Whoever built, hosts or insures the site.
SUPPLIER = phrases(
    """hosted by, hosted on, hosted with, hosting, web host*, host provider, designed by, design by, developed by
    built by, created by, powered by, made by, website by, site by, theme by, template by, web design, webdesign*
    photo credit*, credits, insurer, insured by
    hebergeur*, hebergement du site, hebergement web, heberge par, hebergee par, heberge chez, heberge sur
    realise par, concu par, cree par, developpe par, propulse par, creation du site, realisation du site, conception
    creation graphique, createur du site, developpement du site, agence web, credit photo*, assureur, sous traitant*
    hoster, gehostet, webhost*, provider, realisierung, technische umsetzung, umsetzung, programmierung, konzeption
    gestaltung, erstellt von, erstellt mit, erstellt durch, bildnachweis*, fotonachweis*, bildquelle*, bildrechte
    berufshaftpflicht*, haftpflichtversicherung, versicherers, externer datenschutz*, externe datenschutz*
    gehost, ontwerp, ontworpen door, gemaakt door, realisatie, ontwikkeld door, website door
    google ireland, google llc, google inc, meta platforms, facebook ireland, facebook inc, microsoft corp*
    microsoft ireland, paypal europe, stripe payments, cloudflare, github inc, github pages, github b v, netlify, vercel
    automattic, wix com, jimdo, squarespace, ovh*, ionos, 1 1 internet, strato, hetzner, all inkl, host europe
    mittwald, o2switch, infomaniak, gandi, hostinger, combell, rocket science group, sendinblue"""
)
# Whoever watches over the organization, or helps in an emergency. They have no registration or VAT number to give.
AUTHORITY = phrases(
    """supervisory authority, information commissioner*, ico, data protection commission*, ombudsman, regulator
    samaritans, citizens advice, family lives, childline, nspcc, police, social services, adult social care
    children s services, nhs, lado, diocesan safeguarding, thirtyone eight, county council, borough council
    city council, cnil, mediateur, mediation de la consommation, commission nationale de l informatique
    autorite de protection, autorite de controle, gendarmerie, samu, pompiers, centre antipoison*
    aufsichtsbehorde*, zustandige aufsicht, zustandige behorde
    datenschutzbehorde, datenschutzaufsicht*, landesbeauftragte*
    bundesbeauftragte*, landesamt, landesdatenschutz*, diozesandatenschutz*, beauftragte* fur den datenschutz der
    beauftragte* fur datenschutz und, datenschutzzentrum, schlichtungsstelle, universalschlichtungsstelle
    verbraucherschlichtungsstelle, zustandige kammer, handwerkskammer, arztekammer, architektenkammer, handelskammer
    ihk, wirtschaftskammer, gesundheitsamt, landratsamt, regierungsprasidium, bezirkshauptmannschaft
    telefonseelsorge, notruf, polizei, giftnotruf, arztlicher notdienst
    apothekennotdienst, hilfetelefon, bereitschaftsdienst, nummer gegen kummer
    autoriteit persoonsgegevens, gegevensbeschermingsautoriteit, toezichthouder, politie, tele onthaal, veilig thuis"""
)
# They are named in a legal notice, and the next address may be theirs; but a number or mailbox is not.
INSTITUTION = phrases(
    """amtsgericht, registergericht, finanzamt, sparkasse, volksbank, raiffeisen*, bankverbindung, prefecture, tribunal
    greffe, rechtbank, bankers, charity commission"""
)
# "Other help in the city": a title that begins with one of these and holds one of the next.
FURTHER = table("other useful local further more autres autre weitere andere nutzliche regionale nuttige overige")
BODIES = phrases(
    """help, support, services, organi*, churches, parishes, charities, agencies, resources, links, helplines, numbers
    associations, paroisses, structures, liens, hilfe*, hilfsangebote, beratungs*, vereine, gemeinden, anlaufstellen
    einrichtungen, hulp*, kerken, verenigingen, instanties"""
)
# Only as a whole heading or label: in a sentence they may be the organization's own work.
THIRD_PARTY_TITLE = phrases(
    """host, design, development, website design, partners, our partners, sponsors, our sponsors, supporters
    funders, links, useful links, useful contacts, useful numbers, other organi*, helplines, emergency numbers
    emergency contacts, other churches, hebergement, createur, agence, realisation, creation, developpement
    conception et realisation, partenaires, nos partenaires, liens, liens utiles, numeros utiles, adresses utiles
    numeros d urgence, assurance, assurance decennale, assurance professionnelle, mediation
    partner, unsere partner, sponsoren, unsere sponsoren, kooperationspartner, layout, notfallnummern
    wichtige nummern, wichtige telefonnummern, beratungsstellen, nachbargemeinden, versicherung, kammer, dachverband
    streitschlichtung, onze partners, onze sponsors, nuttige links, nuttige adressen, noodnummers"""
)
