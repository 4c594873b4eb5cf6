"""What we know of each country's law on approaching an organization unasked, as of December 2026.

This informs the privacy officer and permits nothing: only a `CountryRule` does. It rests on excerpts, some of them old.
To add a country, add a line to MAIL or CALLS, and translate any new sentence (`make messages`). Cite a provision in
the law's own language or in figures, since citations are not translated.
"""

from typing import NamedTuple

from django.db.models import TextChoices
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from organizations.models.country_rule import CountryRule


class Certainty(TextChoices):
    HIGH = "high", _("Our certainty is high.")
    MEDIUM = "medium", _("Our certainty is medium.")
    LOW = "low", _("Our certainty is low.")
    NONE = "none", _("We have no certainty at all.")
    UNRATED = "unrated", _("We have not rated our certainty.")


class Law(NamedTuple):
    provision: str
    source: StrOrPromise  # where we read of it
    certainty: Certainty
    points_to: str  # the rule that it suggests; empty if no plain rule fits
    finding: StrOrPromise
    register: StrOrPromise = ""  # to look each organization up in first, which makes a plain "allowed" wrong


HIGH, MEDIUM, LOW, NONE, UNRATED = Certainty.HIGH, Certainty.MEDIUM, Certainty.LOW, Certainty.NONE, Certainty.UNRATED
ALLOWED, CONSENT = CountryRule.Rule.ALLOWED, CountryRule.Rule.CONSENT
TEXT, EXCERPT, SUMMARIES = _("the provision itself"), _("a part of the provision"), _("published summaries")

PEOPLE_ONLY = _("Only natural persons must agree first. An organization may be approached until it objects.")
EVERYONE = _("Organizations too must agree first.")
UNTIL_OBJECTION = _("An organization may be approached until it objects.")
NOT_FOUND = _("We did not find the article on unsolicited messages.")

# E-mail to an organization's general address.
MAIL = {
    # Africa
    "BF": Law("Loi 045-2009", "", NONE, "", NOT_FOUND),
    "BJ": Law("Loi 2017-20", "", LOW, CONSENT,
        _("We did not find the article. One commentary implies that consent is needed.")),
    "CD": Law("Ordonnance-loi 23/010", "", NONE, "", NOT_FOUND),
    "CI": Law("Loi 2013-546, art. 10, 14", EXCERPT, MEDIUM, ALLOWED,
        _("Only natural persons must agree first, also to charitable messages. "
          "The subject line must show that a message is advertising.")),
    "CM": Law("Loi 2010/021", "", NONE, "",
        _("We did not find the article. The law counts legal persons among consumers.")),
    "ET": Law("Proclamation 958/2016, art. 15", TEXT, MEDIUM, CONSENT,
        _("Advertising in bulk without consent is an offence, whoever receives it. "
          "The text that we read may have been the bill.")),
    "GA": Law("Loi 025/2021", "", NONE, "", NOT_FOUND),
    "GH": Law("Act 772, s. 50", "Chambers, 2025", MEDIUM, CONSENT,
        _("Consumers must agree first, and it is unclear whether organizations count as such. "
          "The penalty is up to ten years in prison.")),
    "KE": Law("Information and Communications (Consumer Protection) Regulations 2010, reg. 17", EXCERPT, MEDIUM,
        CONSENT, _("Every subscriber must agree first, and writing without consent is an offence.")),
    "MA": Law("Loi 09-08, art. 10", "Bensoussan, 2010", MEDIUM, ALLOWED,
        _("Only natural persons must agree first. We could not confirm the number of the article.")),
    "ML": Law("Loi 2016-012, art. 35, 40(2)", TEXT, HIGH, ALLOWED,
        _("Natural persons must agree first, also to charitable messages. "
          "The law expressly exempts the impersonal addresses of legal persons.")),
    "NG": Law("Data Protection Act 2023; Cybercrimes Act, s. 32", "DLA Piper", LOW, ALLOWED,
        _("People may object, and we found no rule for organizations. We have not read the section on spamming.")),
    "RW": Law("Law 24/2016, art. 168, 223; Law 60/2018, art. 37", "DLA Piper", MEDIUM, CONSENT,
        _("The first law lets consumers object. The second makes unsolicited bulk mail to anyone an offence.")),
    "SN": Law("Loi 2008-08, art. 16", "Village de la Justice", LOW, CONSENT,
        _("Consent is needed, also for charitable messages. "
          "This may hold for natural persons only, but we could not confirm that.")),
    "TG": Law("Loi 2017-007, art. 36-38", TEXT, LOW, "",
        _("Anyone may object, and must then get an acknowledgement. We did not find the article on consent.")),
    "TZ": Law("Electronic Transactions Act 2015, s. 32", EXCERPT, MEDIUM, CONSENT,
        _("Commercial mail to consumers without consent is an offence. "
          "It is unclear whether organizations count as consumers.")),
    "UG": Law("Electronic Transactions Act, s. 26", "DLA Piper", MEDIUM, ALLOWED,
        _("The law protects consumers, and lets them object.")),
    "ZA": Law("POPIA, s. 69", "Fasken", HIGH, CONSENT,
        _("Organizations too must agree first, also to requests for donations. One may ask for consent once.")),
    # Europe
    "AT": Law("TKG § 174", SUMMARIES, UNRATED, CONSENT, EVERYONE),
    "BE": Law("AR/KB 04.04.2003", SUMMARIES, UNRATED, ALLOWED,
        _("No consent is needed if the address is impersonal and the offer is meant for the organization.")),
    "CH": Law("UWG Art. 3(1)(o)", SUMMARIES, UNRATED, CONSENT, EVERYONE),
    "DE": Law("UWG § 7", SUMMARIES, UNRATED, CONSENT, EVERYONE),
    "ES": Law("Ley 34/2002, art. 21", SUMMARIES, HIGH, CONSENT, EVERYONE),
    "FR": Law("CNIL", SUMMARIES, UNRATED, ALLOWED,
        _("No consent is needed if the message names its sender and offers a way to object.")),
    "GB": Law("ICO", SUMMARIES, UNRATED, CONSENT,
        _("Only corporate bodies may be written to without consent, and we cannot tell which these are.")),
    "IE": Law("S.I. 336/2011, reg. 13", "McMahon; Enterprise Ireland", MEDIUM, ALLOWED, PEOPLE_ONLY),
    "IT": Law("Codice privacy, art. 130", TEXT, HIGH, CONSENT, EVERYONE),
    "LU": Law("Loi du 30 mai 2005, art. 11(5) (2011)", TEXT, HIGH, ALLOWED, PEOPLE_ONLY),
    "NL": Law("Telecommunicatiewet 11.7", SUMMARIES, UNRATED, CONSENT, EVERYONE),
    "PT": Law("Lei 41/2004, art. 13-A(2)", TEXT, HIGH, "", UNTIL_OBJECTION,
        register=_("the national list of legal persons that have objected")),
}  # fmt: skip

# Live calls to an organization. For Portugal and the other African countries we looked, and found no rule.
CALLS = {
    "AT": Law("TKG § 174", "FEDMA", HIGH, CONSENT, EVERYONE),
    "BE": Law("CDE/WER, art. VI.110-115", "dncm.be", HIGH, "", UNTIL_OBJECTION, register="Do Not Call Me"),
    "CH": Law("UWG Art. 3(1)(u)", "swlegal.ch; FEDMA", HIGH, "",
        _("A number that is unlisted or has a star in the directory may not be called, even an organization's."),
        register=_("the telephone directory")),
    "DE": Law("UWG § 7(2)(1)", SUMMARIES, HIGH, CONSENT,
        _("A call needs concrete grounds to presume that this very organization would agree.")),
    "ES": Law("Ley 11/2022, art. 66(1)(b)", "", LOW, CONSENT,
        _("A call needs consent or another basis under the GDPR. It is unclear whether this covers organizations.")),
    "FR": Law("Code de la consommation, art. L223-1", "FEDMA", MEDIUM, ALLOWED,
        _("Since August 2026 consumers must agree first. An organization may be called until it objects.")),
    "GB": Law("PECR, reg. 21", "FEDMA", HIGH, "",
        _("An organization may be called until it objects. We could not confirm the number of the regulation."),
        register="TPS, CTPS"),
    "IE": Law("", _("the regulator's guidance"), MEDIUM, "",
        _("A landline may be called unless its owner has objected. A mobile number needs consent."),
        register="National Directory Database"),
    "IT": Law("Codice privacy, art. 130(3-bis)", "Garante, 12.01.2017", MEDIUM, CONSENT,
        _("The authority has ruled it unlawful to call numbers that were collected from websites, as ours are."),
        register=_("the public register of objections")),
    "LU": Law("Loi du 30 mai 2005, art. 11(3), (5)", "", HIGH, ALLOWED, PEOPLE_ONLY),
    "NL": Law("Telecommunicatiewet 11.7", "nextbi.nl", MEDIUM, "",
        _("Legal persons, foundations included, need not agree first. Sole traders and partnerships must.")),
    "ZA": Law("", _("the regulator's guidance of December 2024"), MEDIUM, CONSENT, _("A call needs consent.")),
}  # fmt: skip

KNOWN: dict[str, dict[str, Law]] = {CountryRule.Channel.MAIL: MAIL, CountryRule.Channel.CALL: CALLS}
