import textwrap

import pytest

from organizations.models.outreach import Mailing
from organizations.outreach.inbox.incoming import Kind
from tests.organizations.outreach.helpers import club, draft, send
from tests.organizations.outreach.inbox.raw import parsed

SAY_STOP = [
    "Plus de mails à cette adresse s'il vous plaît.",
    "Nous n'avons rien demandé. Veuillez y mettre fin.",
    "Merci de nous oublier pour vos prochains envois.",
    "Ik meld me bij deze af voor uw mailings.",
    "Ons e-mailadres mag weg uit jullie systeem.",
    "STOP",
    "Stop, please.\n\nSent from my iPhone",
    "unsubscribe",
    "Hello,\n\nPlease take our parish off your mailing list.\n\nFr. Tom",
    "We did not ask for this. Kindly stop.",
    "Don’t write to us again.",
    "We would rather you didn't contact us again, thank you.",
    "Under Article 17 GDPR I request that you erase all personal data you hold about me.",
    "Not interested, thanks.",
    "Please do not send us any\nmore of these.",
    "Where did you get this address? Delete it.",
    "No further emails please",
    "I have asked twice already to be removed.",
    "pas intéressés, merci de ne plus nous écrire",
    "Bonjour,\nMerci de nous retirer de votre liste de diffusion.\nCordialement",
    "Désinscription svp",
    "Nous ne souhaitons plus recevoir vos courriels.",
    "Conformément au RGPD, je demande l’effacement de mes données.",
    "Arrêtez de nous envoyer ces messages !",
    "Prière de ne plus utiliser cette adresse.",
    "Ne nous écrivez plus.",
    "Stop aux mails, merci",
    "bitte keine weiteren E-Mails",
    "Guten Tag,\n\nbitte nehmen Sie uns aus Ihrem Verteiler.\n\nMit freundlichen Grüßen",
    "Hiermit widerspreche ich der Nutzung meiner Daten zu Werbezwecken.",
    "Löschen Sie unsere Daten gemäß Art. 17 DSGVO.",
    "Schreiben Sie uns bitte nicht mehr an.",
    "Wir bitten, von weiteren Zuschriften abzusehen.",
    "Kein Interesse. Danke.",
    "Bitte um Abmeldung",
    "Wir moechten keine Werbung.",
    "uitschrijven",
    "Graag ons adres uit uw bestand verwijderen.",
    "Wij willen geen e-mails meer van u ontvangen.",
    "Gelieve ons niet meer te contacteren.",
    "Ik verzoek u mijn persoonsgegevens te wissen (AVG).",
    "Afmelden a.u.b.",
    "Haal ons van de lijst.",
    "You wrote to us by mistake, please delete our address.",
    "Kindly refrain from sending unsolicited offers to this mailbox.",
    "We don't want these e-mails.",
    "Please remove info@lire.example from your database.",
    "I never signed up for this and I want it to stop.",
    "Merci de bien vouloir cesser tout envoi à cette adresse.",
    "Veuillez nous désabonner.",
    "Je ne veux plus être contactée.",
    "Supprimez notre association de vos fichiers.",
    "Wir möchten nicht mehr von Ihnen kontaktiert werden.",
    "Bitte streichen Sie unsere Gemeinde von Ihrer Liste.",
    "Bitte senden Sie uns künftig keine solchen Mails mehr.",
    "Ich fordere Sie auf, jede weitere Kontaktaufnahme zu unterlassen.",
    "Wilt u ons geen berichten meer sturen?",
    "Wij wensen niet langer benaderd te worden.",
    "Stop a.u.b. met deze mails.",
    "Hello,\n\nWe'd rather not get these. Could you take our parish out of your mailouts?\n\nJanet",
    "Please don't contact us again.",
    "Kindly remove St Mark's from your circulation list.",
    "Who gave you this address? I never agreed to this. Delete it.",
    "Thanks but we would prefer not to receive any further emails from you.",
    "No thanks. Please do not follow up.",
    "We do not accept unsolicited emails. Please desist.",
    "Please remove from mailing list\n\nSent from my iPhone",
    "Bonjour,\nMerci de nous retirer de votre liste.\nCordialement",
    "Nous ne souhaitons pas donner suite et vous prions de ne plus nous solliciter.",
    "Bonjour, veuillez m'enlever de vos destinataires. Bien à vous",
    "Je ne veux plus de vos messages.",
    "STOP\n\nEnvoyé de mon iPhone",
    "Merci de respecter votre droit d'opposition : je l'exerce, ne m'écrivez plus.",
    "Prière de ne pas nous relancer.",
    "Je ne souhaite plus recevoir vos e-mails, je n'ai que faire de vos droits et de vos livres.",
    "Guten Tag,\n\nbitte nehmen Sie uns aus Ihrem Verteiler.\n\nMfG",
    "Wir wünschen keine weiteren E-Mails.",
    "Bitte sehen Sie von weiteren Zuschriften ab.",
    "Wir haben nie eingewilligt. Bitte Adresse löschen.",
    "Bitte aus Verteiler nehmen, danke",
    "Sollten Sie diese Mails nicht einstellen, schalten wir einen Anwalt ein. Verschonen Sie uns.",
    "Hiermit widerspricht die Kirchengemeinde der Nutzung ihrer Daten.",
    "Graag ons van de mailinglijst halen.",
    "Wij stellen deze mails niet op prijs. Gelieve ons niet meer te contacteren.",
    "Gelieve ons te schrappen.",
    "Ik wil dit niet meer ontvangen.",
    "Wilt u ons adres uit uw bestand verwijderen?",
    "Wilt u geen mails meer sturen? Dank.",
    "Please unsubscribe me | Tom Reed | Parish administrator",
    "If you would like to keep out of trouble, stop emailing us.",
    "Please remove the book club from your mailing list.",
    "Stop sending us e-mails about books.",
    "Remove us from your list as we have no room for books.",
    "We cannot take books and do not wish to be contacted.",
    "Your unsubscribe link does not work.",
    "Please make this the last message you send us. No more reminders.",
    "Hello,\n\nPlease remove us | Tom | Warden",
    "Take me off.\nJanet\nIf you are not the intended recipient, delete this e-mail.",
    "Nous ne voulons plus figurer dans votre fichier.",
    "Merci de ne pas conserver nos coordonnées.",
    "Ne m'envoyez plus rien.",
    "Hören Sie auf, uns zu schreiben.",
    "Bitte stellen Sie die Zusendungen ein.",
    "Wir bitten Sie, unsere Adresse nicht mehr zu verwenden.",
    "Bitte keine Mails an diese Adresse.",
    "Neem geen contact meer met ons op.",
    "Wij willen van de lijst af.",
    "Graag stoppen met het sturen van deze berichten.",
]
DO_NOT = [
    "Yes.\n\nIf this email has reached you in error, please notify us and delete it from your system.",
    "Yes.\n\nIf you are not the addressee, please contact us immediately and delete it from your system.",
    "Stop by on Thursday, we are open until six.",
    "The bus stop is right in front of the hall.",
    "Please don't stop writing, we love the news.",
    "We are not interested in novels but would love school books.",
    "Could you remove the boxes from our hall by Friday?",
    "Yes, gladly.\n\nThis e-mail is confidential. If you are not the intended recipient, please delete this e-mail "
    "and all data in it, and do not contact anyone about it.",
    "Call me tomorrow.\n\n--\nSt Anne's Trust\nTo unsubscribe from our newsletter, visit https://anne.example/unsubscribe",
    "We'd like ten boxes.\n\nPrivacy policy | Unsubscribe | Contact",
    "You can stop this week or next to pick them up.",
    "Please don't contact the vicar, he is away.",
    "Oui, avec plaisir. Nous n’avons plus de livres pour enfants.",
    "Pourriez-vous nous envoyer plus de messages de ce genre ?",
    "Vous pouvez retirer les cartons à notre adresse dès lundi.",
    "D’accord.\n\nSi vous avez reçu ce message par erreur, merci de le supprimer ainsi que les données jointes.",
    "Volontiers.\n\nConformément au RGPD, vous disposez d’un droit d’opposition et de suppression de vos données.",
    "Je m’arrête chez vous jeudi.",
    "Gern! Wir haben keine weiteren Fragen.",
    "Ihre letzte Lieferung konnte nicht zugestellt werden, bitte noch einmal.",
    "Unsere Adresse ist nur 200 m vom Bahnhof entfernt.",
    "Ja.\n\nWenn Sie nicht der richtige Adressat sind oder diese E-Mail irrtümlich erhalten haben, informieren Sie "
    "bitte sofort den Absender und löschen Sie diese E-Mail.",
    "Wir haben leider keine Mails von Ihnen bekommen, bitte noch einmal senden.",
    "Wir machen am Freitag einen Stopp in Fulda.",
    "Ja graag! U kunt de dozen op ons adres komen halen.",
    "Prima.\n\nIndien u niet de geadresseerde bent, verzoeken wij u dit bericht te verwijderen.",
    "De bus stopt voor de kerk.",
    "Wij hebben interesse. Mail ons gerust meer informatie.",
    "We can drop the boxes off at your office.",
    "Sorry that we did not write sooner. Please send the list again.",
    "Do not hesitate to contact us.",
    "Could you add us to your mailing list?",
    "N’hésitez pas à nous contacter.",
    "Nous avons changé d’adresse, merci de mettre à jour nos coordonnées.",
    "Je ne suis plus secrétaire, vous pouvez écrire à Paul.",
    "Bitte nehmen Sie uns in Ihren Verteiler auf.",
    "Schicken Sie uns gern weitere Informationen.",
    "Zet ons gerust op uw mailinglijst.",
    "Ik werk hier vanaf mei, u kunt mij altijd mailen.",
    "Yes please! Stop by any Tuesday.",
    "We'd love some books. Please don't send more than two boxes, as we have no further storage.",
    "Could you remove us from the March collection and put us down for April?",
    "Great. Please use my email rather than the office one; our address is 4 Mill Lane.",
    "Can you drop off the boxes at our hall? Add me to your mailing list too.",
    "Please drop me a line and add us to your mailing list.",
    "I don't want to bother you again, but is Friday fine?",
    "Happy to help.\n\nJanet Cole\nSt Mark's Parish Office\nSign up for our weekly newsletter! You can unsubscribe "
    "at any time.",
    "Count us in.\n\n--\nGrace Church office\nYou are receiving this because you are a friend of Grace "
    "Church.\nUnsubscribe\nUpdate preferences",
    "Avec plaisir ! Vous pouvez retirer les livres à notre adresse jeudi.",
    "Oui. Nous avons des livres à enlever, voici nos coordonnées.",
    "Nous sommes intéressés. Inutile de nous envoyer le catalogue papier, un PDF suffit.",
    "Nous ne nous opposons pas à une collecte.",
    "D'accord pour jeudi.\n\nSecrétariat paroissial\nInscription / désinscription à la lettre paroissiale : "
    "www.paroisse.example/lettre",
    "Oui volontiers.\n\nPensez à l'environnement. Conformément au RGPD, vous pouvez demander la suppression des "
    "données vous concernant.",
    "Nous ne savons plus où mettre nos livres, pouvez-vous nous contacter ?",
    "Gerne! Wir haben keine weiteren Fragen, schicken Sie uns die Kisten.",
    "Wir machen mit und können die Flyer mit dem Gemeindebrief austragen.",
    "Ja gern. Den Termin am 3. müssen wir streichen, unsere Adresse bleibt gleich.",
    "Sehr gerne.\n\nPfarrbüro St. Anna\nUnser Newsletter: Anmeldung und Abmeldung unter www.anna.example",
    "Wir sind dabei.\n\nDiese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat sind,"
    " informieren Sie bitte den Absender und löschen Sie diese E-Mail.",
    "Bitte keine Romane schicken, Kinderbücher nehmen wir sehr gern.",
    "Wir würden gern 20 Bücher von Ihrer Liste nehmen.",
    "Graag! U kunt de boeken dinsdag komen halen.",
    "Wij doen mee. Wij wensen geen vergoeding.",
    "Prima. Wij willen graag tien titels van de lijst afhalen.",
    "Ja hoor.\n\nKerkelijk bureau\nAfmelden voor de nieuwsbrief kan via de website.",
    "Leuk! Jan is niet langer secretaris, u kunt mij mailen.",
    "Akkoord.\n\nProtestantse Gemeente Epe\nNieuwsbrief: aanmelden / afmelden",
    "We hebben interesse, belt u mij morgen?",
    "Thanks, we'll discuss it at the next PCC meeting.",
    "Merci, je transmets au curé.",
    "We did not receive your e-mail, please send it again.",
    "I am not in the office on Friday, so please email me.",
    "I haven't had time to read your e-mail. I will write again.",
    "We don't have a van. Could you contact me about delivery?",
    "I'm not the right person, please contact our secretary.",
    "Could you stop by and call me when you are outside?",
    "Please take our address from the signature below and add it to your list.",
    "The list you sent is out of date.",
    "Je n'ai pas bien compris votre message, pouvez-vous m'écrire à nouveau ?",
    "Notre adresse n'a pas changé.",
    "Nous viendrons les retirer à votre adresse.",
    "Merci, nous aimerions recevoir plus de détails.",
    "Wir können leider nicht mehr als zwei Kisten nehmen.",
    "Bitte wundern Sie sich nicht, wenn wir erst im Mai schreiben.",
    "Ich habe Ihre E-Mail nicht bekommen, bitte nochmal senden.",
    "Ik heb uw mail niet ontvangen, wilt u die opnieuw sturen?",
    "Wij kunnen niet meer dan drie dozen ontvangen.",
    "Ik meld me volgende week, dan spreken we iets af.",
]
BY_A_PROGRAM = [{"Auto_Submitted": "auto-generated"}, {"List_Unsubscribe": "<mailto:leave@lire.example>"}]


@pytest.mark.parametrize("words", SAY_STOP)
def test_these_seem_to_say_stop(words):
    assert parsed(words).seems_stop


@pytest.mark.parametrize("words", DO_NOT)
def test_these_do_not(words):
    assert not parsed(words).seems_stop


def test_a_list_that_may_be_ours_or_one_of_books_is_left_to_a_person():
    assert parsed("Wir nehmen alles von der Liste.").seems_stop


@pytest.mark.parametrize(
    ("subject", "says_stop"),
    [
        ("Unsubscribe", True),
        ("STOP Re: Books", True),
        ("Re: Books - stop", True),
        ("Bitte aus dem Verteiler nehmen", True),
        ("Re: Stop sending books to the dump", False),
        ("AW: Keine Werbung, sondern Bücher", False),
    ],
)
def test_a_subject_counts_as_far_as_it_is_theirs(subject, says_stop):
    assert parsed("", Subject=subject).seems_stop == says_stop


@pytest.mark.parametrize("headers", BY_A_PROGRAM, ids=str)
@pytest.mark.parametrize(
    "words", ["Thank you.\n\nPlease remove us from your list.", "Guten Tag,\n\nKein Interesse.", "Unsubscribe"]
)
def test_a_stop_counts_also_where_a_program_sent_it(words, headers):
    incoming = parsed(words, **headers)
    assert incoming.kind != Kind.REPLY and incoming.seems_stop


@pytest.mark.parametrize("headers", BY_A_PROGRAM, ids=str)
@pytest.mark.parametrize(
    "words",
    [
        "I am away until Monday and will not be checking my e-mails. Please do not reply to this message.",
        "I am no longer working here and my e-mails will not be forwarded.",
        "Je suis absente et ne consulterai pas mes messages. En cas d’urgence, contactez-moi par téléphone.",
        "Ich bin nicht im Büro. Ihre Nachricht wird nicht weitergeleitet. Bitte antworten Sie nicht auf diese Mail.",
        "Ik ben afwezig en lees mijn mail niet. Dit adres wordt niet meer gelezen.",
        "Our fair is in May.\n\nUnsubscribe\n\nUnsubscribe from this list",
        "Our fair is in May.\n\nDon't want these e-mails? Unsubscribe",
        "Notre kermesse a lieu en mai.\n\nSi vous ne souhaitez plus recevoir nos messages, désabonnez-vous.",
        "Unser Fest ist im Mai.\n\nWenn Sie diese E-Mail nicht mehr erhalten möchten, können Sie sie abbestellen.",
        "Ons feest is in mei.\n\nWilt u deze e-mails niet meer ontvangen? Afmelden",
    ],
)
def test_what_a_program_usually_writes_does_not(words, headers):
    assert not parsed(words, Subject="Stop sending books to the dump", **headers).seems_stop


def test_a_bounce_never_says_stop():
    incoming = parsed("User unknown. Please remove this address from your list.", From="mailer-daemon@lire.example")
    assert (incoming.kind, incoming.seems_stop) == (Kind.BOUNCE, False)


@pytest.mark.parametrize("language", ["en", "fr", "de", "nl"])
@pytest.mark.parametrize("public_url", ["", "https://crm.betfrika.example"])
def test_our_own_notice_is_never_their_words_however_it_is_quoted(staff, smtp, settings, language, public_url):
    settings.PUBLIC_URL, settings.PRIVACY_POLICY_URL = public_url, "https://betfrika.example/privacy"
    club()
    mailing = draft({language: {"subject": "Books", "body": "Books?"}})
    mailing.language = language
    mailing.save()
    send(mailing)
    assert Mailing.objects.get().sent_texts.get().language == language
    ours = smtp.messages[0].get_content().replace("\r\n", "\n")
    notice = ours[ours.index("_" * 30) :]
    wrapped = "\n".join(textwrap.fill(line, 60, break_long_words=False) for line in notice.splitlines())
    for quote in (notice, wrapped, notice.replace("\n", "\n\n"), textwrap.indent(ours, "> ")):
        assert (parsed(f"Yes!\n\n{quote}").own_words, parsed(f"Yes!\n\n{quote}").seems_stop) == ("Yes!", False)
        assert parsed(f"{quote}\n\nStop.").seems_stop
    for echo in (ours, " ".join(ours.split())):  # as a ticket system repeats it
        assert not parsed(f"We have your request.\n\n{echo}", Auto_Submitted="auto-generated").seems_stop
