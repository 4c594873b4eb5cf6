"""The words that mailboxes are made of, and the domains that they lie on. All folded; "ü" stands as "u"."""

from organizations.values.tables import table

# Roles, by their rank for a partnership offer: 0 is the best.
ROLES_BY_RANK = {
    5: "partner partners partnership partnerships partenariat partenariats partenaires kooperation kooperationen",
    10: """info infos information informations informatie contact contacts contactus kontakt contacto office buro
        hello hallo bonjour salut hi hey moin moien servus gruezi hoi hola ola jambo karibu akwaaba mail email post
        courrier enquiries enquiry inquiries inquiry anfrage anfragen general algemeen geral accueil reception
        empfang onthaal welcome willkommen welkom bienvenue zentrale kantoor secretariat sekretariat secretariaat
        geschaftsstelle pfarramt pfarrburo gemeindeburo kirchenburo pfarrkanzlei kanzlei bureau siege hq headoffice
        frontdesk presbytere presbytery renseignements poststelle official officiel""",
    25: """admin administration administratie administrator verwaltung team equipe vorstand vorstandschaft vorsitz
        board bestuur comite committee trustees direction directie direktion leitung geschaftsfuhrung management
        manager coordination coordinatie koordination secretary secretaire secretaris scriba kerkenraad clerk chair
        chairman chairperson president presidente presidence voorzitter vorsitzender vorsitzende obmann obfrau director
        dg dirigent kommandant kommando directeur directrice coordinator coordinateur ceo praxis
        praktijk cabinet atelier studio agence werkstatt
        salon dojo laden shop boutique winkel store service services outreach connect ask talk""",
    40: """sales vente ventes verkauf vertrieb verkoop commercial marketing communication communications comms com
        kommunikation communicatie booking bookings buchung reservation reservations reservierung reserveren hire
        lettings verhuur vermietung location anmeldung inscription inscriptions order orders bestellung commande
        devis termin termine events event evenements veranstaltungen volunteer volunteers volunteering benevoles
        benevolat ehrenamt vrijwilligers membership members mitglieder mitgliedschaft adhesion leden
        ledenadministratie donate donations giving spenden dons fundraising sponsoring projects project projet
        projets projekt projekte programs programmes help hilfe support customer customers client clients kunden
        kundenservice klantenservice care youth jugend jeunes jeunesse jeugd kids kinder children enfants senioren
        women frauen music musik musique choir chor chorale koor kantorat kita kindergarten school schule ecole
        library bibliothek bucherei bibliotheque books bucher livres boeken diakonie diaconie caritas catechese cate
        aumonerie pastorale seelsorge prayer gebet worship missions training formation education bildung kurse cours
        sport tennis fussball football trainer cafe repair collections collecte friedhof cemetery weddings baptisms
        kuster koster verger warden wardens churchwarden churchwardens pcc beratung advice feedback export logistics
        operations fix fixit repairs mend makers referrals referral
        admissions registrar registration apply applications grants research advocacy
        campaigns tickets ticket karten billetterie kaartjes reservaties reserveringen rental rentals rooms venue
        facilities quotes quote trade wholesale returns delivery deliveries furniture collection donation foodbank
        food welfare pastoral families family men students alumni groups activities workshops courses classes
        coaching juniors fixtures social studio gallery archive archives history heritage tours visit visits
        visitors guests pilgrims bells flowers funerals hospitality kitchen garden bookshop publications
        subscriptions spende sachspenden abholung flohmarkt basar fahrdienst verleih raume gaste gastehaus fuhrungen
        ausbildung seminare orchester posaunenchor kirchenmusik ministranten pfadfinder familien manner freizeit
        konzerte kultur kunst handball volleyball basketball tischtennis turnen schwimmen leichtathletik badminton
        judo schach wandern rugby archiv chronik einkauf versand reparatur auftrag angebot rezeption ordination
        fragen frage briefkasten adherents ateliers animation animations activites formations stages boutiques
        magasin achats sav livraison enlevement depot solidarite liturgie mariage bapteme obseques catechisme
        culture concerts programmation ecrire ophalen ophaling ophaaldienst inzameling activiteiten cursus cursussen
        aanmelden inschrijven vragen zaalverhuur offerte offertes bestellen bestellingen beheer kerkrentmeesters
        ouderen jongeren wedstrijdsecretariaat""",
    60: """press presse pers media medien pr redaktion redaction redactie editor news newsletter magazine gemeindebrief
        treasurer tresorier tresoriere tresorerie penningmeester kasse kassier kassierer kassenwart schatzmeister
        schriftfuhrer schriftfuhrung sportwart jugendwart finance finances finanzen""",
    80: """webmaster webmestre webteam webmail web website internet homepage it tech technik edv jobs job career careers
        karriere bewerbung bewerbungen recrutement recruitment emploi vacatures hr rh personal billing invoice invoices
        accounts accounting rechnung rechnungen buchhaltung compta comptabilite facturation factures facturen
        boekhouding legal impressum complaints safeguarding pravention""",
    90: "privacy datenschutz dsb dpo dpd gdpr rgpd dsgvo avg dataprotection abuse postmaster hostmaster security",
}
ROLES = {word: rank for rank, text in ROLES_BY_RANK.items() for word in text.split()}
# A role alone, but beside an unknown word they introduce a person: "pastor.okoro".
TITLES = table(
    """pastor pastors pastorin pasteur pfarrer pfarrerin pfr vicar rector minister priest cure pastoor dominee
    predikant diakon deacon kaplan bishop imam rev revd reverend father pere abbe pater dr prof mr mrs ms herr frau
    fam familie"""
)
# What an organization calls itself.
KINDS = table(
    """association asso assoc asbl vzw ev verein forderverein freundeskreis vereniging stichting stiftung foundation
    fondation trust charity society club ngo ong cbo npo cic gmbh ltd sarl group groupe gruppe groep collectif
    initiative network netzwerk reseau federation union amicale friends amis freunde vrienden centre center centrum
    zentrum community communaute gemeinschaft gemeenschap church churches chapel parish cathedral ministry ministries
    mission fellowship assembly congregation eglise paroisse paroisses chapelle temple kirche kirchengemeinde gemeinde
    pfarrei pfarre pfarrgemeinde pfarrverband kloster kerk parochie gemeente kg evang kath baptist methodist catholic
    catholique orthodox orthodoxe protestante evangelique weltladen wereldwinkel kringloop kringwinkel ressourcerie
    recyclerie repaircafe company enterprise enterprises entreprise solutions firma hotel restaurant buchhandlung
    librairie bookshop museum musee theater theatre haus house maison huis hall hub academy institut institute"""
)
FILLERS = table(
    """the of and for de du des la le les et der die das und fur van het en st ste saint sainte sankt sint my mein ihr
    uk fr be nl ch at gh ke ug ng za sn cm ci rdc org net online int international"""
)
SAINTS = table("st ste saint sainte sankt sint hl")
NO_REPLY = table("noreply donotreply nepasrepondre mailerdaemon bounce bounces unsubscribe")

# Free mail and internet providers, under any ending: "yahoo" is yahoo.com, yahoo.fr and yahoo.co.uk.
FREE_MAIL_BRANDS = table(
    """gmail googlemail yahoo ymail rocketmail hotmail outlook msn aol icloud gmx protonmail tutanota tutamail fastmail
    zoho zohomail yandex wanadoo tiscali lycos vodafone vodafonemail t-online freenet arcor posteo btinternet
    btopenworld btconnect virginmedia ntlworld blueyonder talktalk bluewin kpnmail ziggo telenet skynet proximus"""
)
FREE_MAIL_DOMAINS = table(
    """live.com live.de live.fr live.be live.nl live.at live.co.uk live.ie live.co.za me.com mac.com mail.com
    email.com proton.me pm.me tuta.io tuta.com mailbox.org riseup.net disroot.org hey.com mail.ru ukr.net wp.pl
    o2.pl libero.it web.de mail.de email.de online.de onlinehome.de magenta.de unitybox.de kabelmail.de ewetel.net
    ewe.net osnanet.de netcologne.de versanet.de alice.de alice-dsl.net o2online.de 1und1.de htp-tel.de kabelbw.de
    mnet-mail.de gmxpro.de aon.at a1.net chello.at utanet.at inode.at liwest.at kabsi.at drei.at tele2.at sbg.at
    sunrise.ch hispeed.ch bluemail.ch swissonline.ch green.ch quickline.ch pt.lu internet.lu vo.lu orange.fr free.fr
    sfr.fr neuf.fr laposte.net bbox.fr numericable.fr club-internet.fr cegetel.net aliceadsl.fr noos.fr nordnet.fr
    voila.fr mailo.com netcourrier.com gmx.fr ecomail.fr lilo.org zaclys.net 9online.fr voo.be scarlet.be
    belgacom.net pandora.be brutele.be base.be edpnet.be swing.be tvcablenet.be orange.be mail.be planet.nl
    hetnet.nl home.nl xs4all.nl casema.nl chello.nl upcmail.nl zonnet.nl telfort.nl online.nl quicknet.nl solcon.nl
    kpnplanet.nl caiway.nl zeelandnet.nl tele2.nl kliksafe.nl freedom.nl filternet.nl sky.com virgin.net plus.com
    plus.net o2.co.uk uwclub.net tesco.net phonecoop.coop eircom.net eir.ie iol.ie indigo.ie orange.sn sentoo.sn
    orange.ci aviso.ci camnet.cm afribone.net.ml fasonet.bf menara.ma ethionet.et africaonline.co.ke
    africaonline.com.gh mweb.co.za telkomsa.net webmail.co.za vodamail.co.za iafrica.com absamail.co.za
    afrihost.co.za"""
)

# What templates and forms put where a mailbox will go.
PLACEHOLDER_DOMAINS = table(
    """example exemple beispiel voorbeeld ejemplo domain domaine domein mysite monsite meinewebsite mijnsite website
    yoursite yourwebsite yourdomain yourcompany youremail yourmail yourchurch votresite votredomaine mydomain mondomaine
    ihredomain ihre-domain meinedomain company companyname sitename test sample demo muster musterfirma musterverein
    mustermann xyz xxx wixpress sentry"""
)
PLACEHOLDER_NAMES = table(
    """your you youremail yourname yourmail votre vous votreemail votrenom ihre ihrname ihreemail deine jouw uw name
    naam nom user username example exemple beispiel johndoe janedoe maxmustermann mustermann firstnamelastname
    vornamenachname vornamename prenomnom nomprenom voornaamachternaam test xxx someone"""
)
FILE_ENDINGS = table("png jpg jpeg gif webp svg avif bmp ico css js pdf woff html htm php")
# Hosts, platforms and authorities that legal notices name.
THIRD_PARTY_DOMAINS = table(
    """google facebook fb meta instagram twitter microsoft apple amazon paypal stripe cloudflare github netlify
    vercel wix jimdo squarespace weebly wordpress automattic shopify webflow ovh ovhcloud ionos 1and1 strato hetzner
    all-inkl hosteurope mittwald netcup o2switch infomaniak gandi hostinger lws combell transip godaddy mailchimp
    brevo sendinblue helloasso cnil ico bfdi apd-gba autoriteitpersoonsgegevens dataprotection e-recht24
    verbraucher-schlichter universalschlichtungsstelle samaritans telefonseelsorge"""
)
