"""Words that tell a person's name from any other words with capitals. All are folded."""

from organizations.values.tables import table

TITLES = table(
    """mr mrs ms miss dr prof rev revd reverend fr father canon pastor bishop apostle evangelist prophet elder deacon
    sister brother sr br sir hon eng engr imam sheikh mme mlle madame monsieur abbe pere frere soeur pasteur mgr
    herr herrn frau hr familie fam pfarrer pfarrerin pfr pastorin pater diakon kaplan schwester bruder mag ing dipl
    dhr mevr mw meneer mevrouw ds dominee pastoor"""
)
# First names that are everyday words too. Alone, they name nobody.
AMBIGUOUS = table(
    """amber aria aura bale beat bill chase come constant cord crystal dawn dean diamond don drew duke earl edit eve
    fancy fares floor grant greet hardy harm hunter immaculate innocent jet joke kick lean loan lot lucky mare mark
    mart mats melody mentor mile nova peer pier pierce purity ray safari said sole tea ties till tome ward aide aime
    aine alla amie ange baptiste bas bebe cherie claire fleur jolie lien manuel marin meta miel papa ramadan romain
    romaine sante sep urbain victoire adel allen alle elke erin heide kent klare leen lieve oke linde eden lorraine
    mer sam"""
)
PARTICLES = table("de du des d le la van von der den ten ter te vom zu aus al el ben da di dos o mc")
# Next to these a name is that of a saint, a street or a house.
PATRONS = table(
    """st ste saint sainte sankt sint san santa hl heilige heiligen heiliger rue avenue place boulevard allee chemin
    salle espace centre ecole college lycee gymnase stade maison eglise paroisse chapelle foyer parc square
    residence association fondation stichting institut haus"""
)
PLACES = table(
    """street st road rd lane avenue drive close way square hall house centre center church chapel school college
    academy park library hospital foundation trust memorial building room strasse str weg platz allee haus heim
    kirche gemeinde schule gymnasium halle saal zentrum stiftung kapelle straat laan plein kerk huis zaal ministries
    gmbh ltd"""
)
ALSO_SURNAMES = table("hall lane park church house")
# Everyday words of contact pages; a page's own lower-case words count too.
COMMON = table(
    """a an the and or of for to in on at by us our we you your it is all if with from more this new now here get how
    please call text send write visit find follow open opening hours times time day daily closed main head general
    phone telephone tel mobile mob cell fax email mail e whatsapp web website number numbers no line lines hotline
    contact contacts info details address location office offices touch quick links home about welcome message form
    chat talk reach help need today free book hire enquiries support customer service services sales branch shop
    physical postal box po registered company charity rights reserved copyright map directions legal notice privacy
    policy monday tuesday wednesday thursday friday saturday sunday mon tue wed thu fri sat sun am pm us
    le la les un une et ou de du des au aux en par pour sur nous vous notre nos votre tous toute
    appeler appelez contactez ecrire ecrivez portable fixe gsm courriel mel numero adresse horaires accueil bureau
    siege social sociale mentions legales coordonnees infos pratiques renseignements espace plan acces droits reserves
    lundi mardi mercredi jeudi vendredi samedi dimanche
    der die das den dem ein eine und oder im am vom zum zur bei mit fur von uns unser unsere wir sie ihr ihre so per
    mailbox anrufbeantworter repondeur voicemail vert gratuit
    telefon fon handy mobil festnetz telefax nummer nr telefonnummer kontakt anschrift buro anfahrt impressum
    datenschutz ort plz fragen termine termin uhr zeiten laden praxis sitz internet daten angaben alle rechte
    montag dienstag mittwoch donnerstag freitag samstag sonntag mo di mi do fr sa
    tijdens buiten pendant during anbieter betreiber allgemeine allgemeines algemene algemeen generales rapide rapides
    het een of voor met ons onze wij u bel telefoon mobiel adres gegevens vragen kantoor winkel
    facebook instagram youtube linkedin twitter tiktok
    local come see lun mar mer jeu ven sam dim old community hall village town centre
    alte alter neue gasthaus gasthof hotel restaurant rathaus schloss kloster kindertagesstatte kindergarten kita
    depannage urgence urgences notruf emergency google
    architekt architect architecte physio coaching tickets reparatur reparaturen radio foodbank pantry toddlers scouts
    germany deutschland france belgique belgie nederland osterreich schweiz suisse ireland uk kenya uganda ghana nigeria
    tanzania rwanda senegal cameroun mali gabon congo rdc togo benin africa afrique"""
)
COMMON_ENDINGS = (
    "ung", "ungen", "heit", "keit", "schaft", "zeiten", "stelle", "buro", "haus", "heim", "halle", "verein", "gruppe",
    "kreis", "dienst", "kirche", "gemeinde", "zentrum", "laden", "nummer", "adresse", "telefon", "platz", "anlage",
    "bibliothek", "bucherei", "schule", "amt", "werk", "treff", "museum", "praxis", "cafe", "stube", "saal", "anfragen",
    "tion", "tions", "ment", "ments", "ique", "ity", "ies", "ship", "tijden", "adres", "kerk", "centrum", "erie",
    "gebouw", "gebaude", "lokal", "lokaal", "punt", "punkt", "elling",
)  # fmt: skip
