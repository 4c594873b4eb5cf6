"""The words of addresses, per language and country."""

from organizations.values.tables import table

# Street words that come first ("rue Haute"), that end a compound ("Lindenstraße"), and that come last ("High Street").
LEADING = r"""rue ruelle avenue ave av\.? boulevard bd\.? bld\.? blvd\.? place pl\. chemin ch\. chaussée chaussee
    chée route rte allée allee allées impasse quai cours square passage sentier clos drève dreve voie esplanade
    parvis promenade rond-point rond\ point faubourg montée côte traverse venelle cité hameau lieu-dit lieudit
    lotissement résidence domaine parc mail cour grand-rue grand'rue grand-place grand'place grande\ rue tienne
    thier via piazza rua za zac zi"""
ENDINGS = r"""straße strasse str\.? weg gasse platz allee ring damm ufer chaussee steig stieg pfad markt hof graben
    wall zeile kai lände gürtel strooss promenade anger kamp twiete straat laan plein steenweg
    stwg\.? dreef kaai kade gracht singel dijk baan
    lei vest pad dam plantsoen steeg erf park"""
TRAILING = r"""Street St\.? Road Rd\.? Lane Ln Avenue Ave\.? Drive Dr Close Way Place Square Sq Terrace Crescent Court
    Gardens Grove Hill Row Walk Parade Green Mews Quay Broadway Highway Hwy Boulevard Blvd Gate Rise View Park Yard
    Wharf Circus Approach Estate Causeway End Bank Side Common Mall Bypass Link Loop"""
# German streets without a street word: "Am alten Dreisch 16".
PREPOSITIONS = (
    r"Am An\ der An\ den Auf\ dem Auf\ der Im In\ der In\ den Zum Zur Unter\ den Hinter\ der Vor\ dem Beim Bei\ der"
)
# First words of a street's name: "Alte Dorfstraße".
ATTRIBUTES = r"""Alte Neue Große Grosse Kleine Obere Untere Lange Hohe Oude Nieuwe Grote Korte Van Sint Prins
    Prinses Koning Koningin Burgemeester Pastoor"""
# Within a town's name: "Frankfurt am Main".
TOWN_LINKS = r"am an\ der im in\ der ob\ der bei a\.\ ?d\. i\. sur en sous les? la aan\ de[nr]? op es"
INTRODUCTIONS = r"located\ (?:at|in|on|along) situ[ée]e?s?\ (?:à|au) sise?\ à (?:meet|us|based|are)\ at"
POST_BOXES = r"""P\.?\ ?O\.?\ ?Box Post\ Office\ Box Box Private\ Bag P\.?M\.?B\.? B\.?\ ?P\.? Bo[iî]te\ postale
    S\.?L\.?P\.? Case\ postale CS Postfach Postbus"""
# Enough for the post where they stand alone before a postcode.
WITHOUT_STREET = r"Postfach Case\ postale Mairie Hôtel\ de\ [Vv]ille Maison\ des\ [Aa]ssociations Presbytère"
# Parts of a building or of a town, where no street is named.
UNITS = table(
    """unit units suite flat floor room block plot shop stand erf house building buildings plaza tower towers mall
    arcade complex centre center hall estate village zone area phase immeuble imm batiment bat etage villa
    lot ilot porte quartier qtier commune cite secteur carrefour residence parcelle km woreda kebele subcity sub
    tranche carre lodge market marche cell sector ward zac zae zi"""
)
# Everyday words that may begin the name of a neighbourhood.
BEGIN_PLACES = table("north south east west old new upper lower nord sud ouest grand petit nouveau haut le la les")
LANDMARKS = table(
    "off opposite opp behind near adjacent along beside junction roundabout cnr corner face pres derriere"
)
# A word before a number that makes it no house number.
NO_STREET = table(
    """tel telefon telephone phone fax mobil mobile gsm vr hrb hra nr no nummer number page seite art article
    artikel abs version iban bic blz konto siret siren rna kvk copyright seit since depuis sinds bis von ab um uhr
    raum room saal salle zimmer stand jahr saison season top vers psalm kapitel euro eur preis prix prijs ausgabe
    heft folge januar februar marz april mai juni juli august september oktober november dezember january february
    march may june july october december janvier fevrier mars avril juin juillet aout septembre octobre novembre
    decembre januari februari maart mei augustus jan feb mar apr jun jul aug sep sept oct okt nov dec dez montag
    dienstag mittwoch donnerstag freitag samstag sonntag lundi mardi mercredi jeudi vendredi samedi dimanche maandag
    dinsdag woensdag donderdag vrijdag zaterdag zondag monday tuesday wednesday thursday friday saturday sunday"""
)
# A word that ends a town's name where no punctuation does.
AFTER_TOWN = table(
    """tel telefon telephone telefoon phone fon fax mobil mobile gsm mail e email courriel contact kontakt www siret
    siren rna rcs kvk btw tva iban impressum datenschutz vertreten offnungszeiten horaires anfahrt route copyright
    cedex t f m ust vr der die das wir sie nous"""
)
COUNTIES = table(
    """bedfordshire berkshire berks buckinghamshire bucks cambridgeshire cheshire cornwall cumbria derbyshire devon
    dorset essex gloucestershire hampshire hants herefordshire hertfordshire herts kent lancashire lancs
    leicestershire lincolnshire merseyside middlesex midlands norfolk northamptonshire northants northumberland
    nottinghamshire notts oxfordshire oxon shropshire somerset staffordshire staffs suffolk surrey sussex
    warwickshire wiltshire wilts worcestershire yorkshire yorks fife powys gwynedd lanarkshire ayrshire
    aberdeenshire co county"""
)
# Large towns where addresses have no postcode; the organization's own town is always known.
TOWNS = table(
    """abidjan abuja accra addis antananarivo arusha bamako bamenda bangui banjul blantyre bouake brazzaville bujumbura
    bukavu bulawayo conakry cotonou dakar dodoma douala durban eldoret entebbe enugu freetown gaborone goma gulu harare
    ibadan ikeja jinja johannesburg juba kaduna kampala kano kigali kinshasa kisangani kisumu kumasi lagos libreville
    lilongwe lome lubumbashi lusaka maputo mbarara mombasa monrovia mwanza nairobi nakuru niamey nouakchott ouagadougou
    pretoria takoradi tamale tema thies windhoek yamoussoukro yaounde cork dublin galway limerick waterford"""
)
REGIONS = table(
    """region county co state province district fct republic republique departement africa afrique central eastern
    western northern southern nord sud kivu"""
)
# All that stands between a street and its town: "Commune de Goma".
BEFORE_TOWN = table("town city ville commune de d")
TOWN_SUFFIXES = table("city town cbd district county state ababa abeba co")
COUNTRY_NAMES = {
    "AT": "osterreich austria autriche",
    "BE": "belgique belgie belgium belgien",
    "CH": "schweiz suisse switzerland",
    "DE": "deutschland germany allemagne duitsland",
    "FR": "france frankreich",
    "GB": "uk england scotland wales kingdom united britain",
    "IE": "ireland irland irlande ierland eire",
    "LU": "luxemburg",
    "NL": "nederland netherlands niederlande",
    "US": "usa",
}
AFRICAN_COUNTRIES = table(
    """benin botswana burkina burundi cameroon cameroun congo rdc drc cote ivoire ethiopia gabon
    gambia ghana guinee kenya liberia
    madagascar malawi mali namibia niger nigeria rwanda senegal tanzania tchad togo uganda zambia zimbabwe"""
)
COUNTRY_BY_NAME = {name: country for country, names in COUNTRY_NAMES.items() for name in names.split()}
COUNTRIES = AFRICAN_COUNTRIES.union(COUNTRY_BY_NAME)
COUNTRY_BY_PREFIX = {"D": "DE", "F": "FR", "B": "BE", "A": "AT", "L": "LU"}
POSTCODE_DIGITS = {
    **dict.fromkeys(["DE", "FR", "IT", "ES", "FI", "MA", "DZ", "KE"], 5),
    **dict.fromkeys(["AT", "BE", "CH", "LU", "LI", "DK", "NO", "TN", "ZA"], 4),
}
# The postcode follows the town.
TOWN_FIRST = table("GB IE ZA NG")
LATE_POSTCODES = table("ZA NG KE")
