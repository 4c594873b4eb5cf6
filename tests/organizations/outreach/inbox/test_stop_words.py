import textwrap

import pytest

from organizations.models.outreach import Mailing
from tests.organizations.outreach.helpers import club, draft, send
from tests.organizations.outreach.inbox.raw import parsed

SAY_STOP = [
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
]
DO_NOT = [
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
]


@pytest.mark.parametrize("words", SAY_STOP)
def test_these_seem_to_say_stop(words):
    assert parsed(words).seems_stop


@pytest.mark.parametrize("words", DO_NOT)
def test_these_do_not(words):
    assert not parsed(words).seems_stop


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


def test_an_out_of_office_does_not_say_stop():
    assert not parsed("I have left. Do not write to this address.", Auto_Submitted="auto-replied").seems_stop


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
