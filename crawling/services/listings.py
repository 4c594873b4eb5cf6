"""Sites that write about organizations, and are never one's own website."""

import re
from urllib.parse import urlsplit

from organizations.values.tables import table
from organizations.values.websites import domain_of, host_of

# By the name before the ending, so that "yelp" covers yelp.de and yelp.co.uk.
DIRECTORIES = table(
    """google bing yahoo apple waze mapcarta mapquest openstreetmap mappy moovitapp wikipedia wikimedia wikidata
    yelp tripadvisor foursquare trustpilot cylex cylex-belgie cybo infobel kompass europages hotfrog dnb opencorporates
    crunchbase zoominfo rocketreach indeed glassdoor kununu xing eventbrite meetup linktr amazon ebay reddit whatsapp
    spotify soundcloud vimeo flickr issuu scribd yumpu gofundme globalgiving findglocal worldplaces nearfinder
    gelbeseiten dasoertliche dastelefonbuch 11880 golocal meinestadt northdata firmenwissen companyhouse wlw
    unternehmensregister handelsregister online-handelsregister creditreform branchenbuch stadtbranchenbuch
    oeffnungszeitenbuch vereinsverzeichnis vereinlist betterplace kleinanzeigen nebenan herold firmenabc moneyhouse
    pagesjaunes societe pappers verif infogreffe manageo helloasso net1901 assoce gralon 118712 118000 hoodspot
    messes egliseinfo clochers leboncoin petitfute pagesdor goldenpages goudengids companyweb bizzy openthebox
    staatsbladmonitor trendstop guidesocial desocialekaart editus telefoonboek detelefoongids drimble oozo kvk
    openingstijden allebiz reliwiki kerkdienstgemist marktplaats yell 192 thomsonlocal charitycommission
    charitychoice justgiving achurchnearyou findachurch churchfinder joinmychurch yellowpages goafricaonline
    businesslist businessghana ghanayello vconnect finelib ngobase"""
)
NEWS = table(
    """bbc theguardian independent telegraph dailymail irishtimes rte reuters euronews allafrica africanews
    spiegel zeit faz sueddeutsche welt bild taz tagesspiegel tagesschau merkur hna waz rp-online ksta ndr wdr swr mdr br
    hessenschau presseportal lokalkompass wochenblatt meinbezirk orf derstandard krone nzz srf
    lemonde lefigaro leparisien liberation la-croix ouest-france sudouest lavoixdunord ladepeche leprogres ledauphine
    actu francebleu francetvinfo franceinfo rfi france24 jeuneafrique lesoir lalibre dhnet lavenir sudinfo rtbf rtl
    bx1 bruzz vrt hln nieuwsblad standaard gva hbvl nos nu ad telegraaf volkskrant nrc trouw indebuurt
    ghanaweb myjoyonline modernghana punchng vanguardngr radiookapi seneweb abidjan cameroon-tribune"""
)
TELLTALE_HOST = re.compile(r"annuaire|branchenbuch|verzeichnis|directory|bedrijvengids|yellowpages|zeitung|nachrichten")
ARTICLE = re.compile(r"/(19|20)\d\d/\d\d?/|/(news|nachrichten|artikel|articles?|actualites?|nieuws)/.|\.(pdf|docx?)$")
# Builders whose customers' sites lie under a name that is listed above.
OWN_SITES = table("sites.google.com")


def is_listing(url: str) -> bool:
    name = domain_of(url).partition(".")[0]
    return host_of(url) not in OWN_SITES and (name in DIRECTORIES or name in NEWS or bool(TELLTALE_HOST.search(name)))


def is_article(url: str) -> bool:
    return bool(ARTICLE.search(urlsplit(url).path.lower()))
