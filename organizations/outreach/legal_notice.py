"""What the law adds to every message and letter, in the active language."""

from django.utils.translation import gettext as _

from betfrika.lib import public_address, setting
from betfrika.lib.mail.smtp import one_line
from organizations.models import Contact, Sighting
from organizations.models.outreach import Step
from organizations.values.websites import host_of


def about_us(contact: Contact, is_partner: bool) -> str:
    """Article 14 GDPR"""
    return f"{_who_we_are()} {_source(contact)} {_purpose(is_partner)}"


def right_to_object(step: str, link: str, is_partner: bool) -> str:
    """Article 21 GDPR"""
    return f"{_right_to_object(is_partner)} {_ways_to_object(step, link)}"


def _who_we_are() -> str:
    ways = [setting.get("PRIVACY_CONTACT_EMAIL"), setting.get("CONTROLLER_PHONE")]
    return _("This message is from %(name)s, %(address)s (%(email)s).") % {
        "name": setting.get("CONTROLLER_NAME"),
        "address": our_address() or "…",
        "email": ", ".join(filter(None, ways)),
    }


def our_address() -> str:
    """On one line."""
    lines = (one_line(line).strip(",") for line in setting.get("CONTROLLER_ADDRESS").splitlines())
    return ", ".join(filter(None, lines))


def _purpose(is_partner: bool) -> str:
    if is_partner:
        sentences = _(
            "We keep your organization's contact details to stay in touch about working together, which is our "
            "legitimate interest (Article 6(1)(f) GDPR). Our privacy policy says how long we keep them and what your "
            "rights are: %(url)s"
        )
    else:
        sentences = _(
            "We keep your organization's contact details to offer a partnership, which is our legitimate interest "
            "(Article 6(1)(f) GDPR). Our privacy policy says how long we keep them and what your rights are: %(url)s"
        )
    return sentences % {"url": public_address.privacy_policy() or "…"}


def _right_to_object(is_partner: bool) -> str:
    if is_partner:
        return _(
            "Your right to object: you may object at any time, free of charge and without giving a reason, to our "
            "using your details. We will then not contact you again, not even about our work together."
        )
    return _(
        "Your right to object: you may object at any time, free of charge and without giving a reason, to our "
        "using your details for such offers. We will then not contact you again."
    )


def _ways_to_object(step: str, link: str) -> str:
    if link:
        return _("Tell us, or use this link:")
    ours = {"email": setting.get("PRIVACY_CONTACT_EMAIL"), "address": our_address() or "…"}
    if step == Step.MAIL:
        in_writing = _("Simply reply to this message, or write to us at %(address)s.") % ours
    else:
        in_writing = _("Send an e-mail to %(email)s, or write to us at %(address)s.") % ours
    if phone := setting.get("CONTROLLER_PHONE"):
        return in_writing + " " + _("You can also call us on %(phone)s.") % {"phone": phone}
    return in_writing


def _source(contact: Contact) -> str:
    sightings = {sighting.source: sighting for sighting in contact.sightings.order_by("-gone", "seen_at")}
    if Sighting.Source.ORGANIZATION in sightings:
        return _("You gave us this address yourselves.")
    if page := sightings.get(Sighting.Source.PAGE):
        return _("We found this address on your public website, %(site)s.") % {"site": host_of(page.url)}
    if directory := sightings.get(Sighting.Source.DIRECTORY):
        name = one_line(directory.label) or host_of(directory.url)
        return _("We found this address in a public directory, %(directory)s.") % {"directory": name}
    return _("This address comes from our own records, which are not public.")
