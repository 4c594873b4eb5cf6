"""Whether the DNS vouches for mail from our domain (SPF, DKIM and DMARC), and what to ask of whoever runs it."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from django.utils.translation import gettext as _

from betfrika.lib.mail import domains
from betfrika.mailbox.providers import Provider

GOOD, BAD, UNSURE = "good", "bad", "info"  # the admin's colours
COMMON_SELECTORS = ["default", "dkim", "mail"]
MOST_SPF_LOOKUPS = 10  # RFC 7208: receivers give up after these
SPF_REFERENCE = re.compile(r"(?:\+?include:|redirect=)(\S+?)\.?")

Texts = list[str] | None  # a name's TXT records; None if the DNS gave no answer


@dataclass
class Finding:
    subject: str
    tone: str
    text: str
    request: str = ""  # to pass on to whoever runs the domain
    record: str = ""  # the one that was found


def is_the_providers(domain: str, provider: Provider) -> bool:
    return any(f".{domain}".endswith(f".{own}") for own in provider.own_domains)


def findings(domain: str, provider: Provider, selector: str = "") -> list[Finding]:
    selectors = [selector] if selector else provider.dkim or COMMON_SELECTORS
    labels = domain.split(".")
    dmarc_names = [f"_dmarc.{'.'.join(labels[start:])}" for start in range(max(len(labels) - 1, 1))]
    with ThreadPoolExecutor(8) as pool:  # side by side, since a silent DNS makes each question wait
        takes_no_mail = pool.submit(domains.takes_no_mail, domain)
        own = pool.submit(_texts, domain)
        keys = pool.map(_texts, [f"{one}._domainkey.{domain}" for one in selectors])
        policies = pool.map(_texts, dmarc_names)
    spf = _spf(domain, provider, own.result())
    dkim = _dkim(domain, dict(zip(selectors, keys, strict=True)), was_typed=bool(selector))
    found = [spf, dkim, _dmarc(domain, list(policies), is_vouched_for=spf.tone != BAD or dkim.tone == GOOD)]
    if takes_no_mail.result():
        request = _("Please add our mail provider’s MX records to %(domain)s.") % {"domain": domain}
        found.append(Finding("MX", BAD, _("The domain takes no mail, so replies cannot reach you."), request))
    return found


def _spf(domain: str, provider: Provider, texts: Texts) -> Finding:
    if texts is None:
        return _no_answer("SPF")
    records = _spf_records(texts)
    values = {"domain": domain, "provider": provider.name, "term": f"include:{provider.spf[0]}" if provider.spf else ""}
    if not records:
        request = _("Please add an SPF record to %(domain)s that allows our mail provider’s servers.")
        if provider.spf:
            request = _("Please add this TXT record to %(domain)s: v=spf1 %(term)s ~all")
        return Finding("SPF", BAD, _("The domain does not say which servers may send its mail."), request % values)
    record = "\n".join(records)
    if len(records) > 1:
        request = _("Please merge the SPF records of %(domain)s into one.") % values
        return Finding("SPF", BAD, _("The domain has several SPF records, so receivers use none."), request, record)
    if {"all", "+all"} & set(record.lower().split()):
        request = _("Please end the SPF record of %(domain)s with ~all.") % values
        return Finding("SPF", BAD, _("The record lets anyone send in the domain’s name."), request, record)
    allows = _refers_to(provider.spf, record) if provider.spf else None
    if allows:
        return Finding("SPF", GOOD, _("The domain allows %(provider)s to send its mail.") % values, record=record)
    if allows is None:
        text = _("The domain has an SPF record. We could not tell whether it covers your provider’s servers.")
        return Finding("SPF", UNSURE, text, record=record)
    request = _("Please add %(term)s to the SPF record of %(domain)s, right after v=spf1.") % values
    text = _("The record does not name %(provider)s, so your mail may be taken for a forgery.") % values
    return Finding("SPF", BAD, text, request, record)


def _refers_to(names: list[str], record: str) -> bool | None:
    """Whether the record includes one of these, itself or through others. None if that stays open."""
    waiting = _references(record)
    for _lookup in range(MOST_SPF_LOOKUPS):
        if set(waiting) & set(names):
            return True
        if not waiting:
            return False
        if (texts := _texts(waiting.pop(0))) is None:
            return None
        waiting += _references(" ".join(_spf_records(texts)))
    return None


def _spf_records(texts: list[str]) -> list[str]:
    return [text for text in texts if text.lower().split()[:1] == ["v=spf1"]]


def _references(record: str) -> list[str]:
    return [found[1] for term in record.lower().split() if (found := SPF_REFERENCE.fullmatch(term))]


def _dkim(domain: str, keys: dict[str, Texts], was_typed: bool) -> Finding:
    for selector, texts in keys.items():
        if any(_tags(text).get("p") for text in texts or []):  # an empty key is one that was withdrawn
            text = _("The domain publishes a key for signing its mail, under the selector “%(selector)s”.")
            return Finding("DKIM", GOOD, text % {"selector": selector})
    if None in keys.values():
        return _no_answer("DKIM")
    values = {"domain": domain, "selectors": ", ".join(keys)}
    request = _("Please switch on DKIM for %(domain)s at our mail provider, and add the records that it gives.")
    if was_typed:
        return Finding("DKIM", BAD, _("There is no key under the selector “%(selectors)s”.") % values, request % values)
    text = _(
        "We could not tell. There is no key under the usual selectors (%(selectors)s), but yours may have another "
        "name. If you know it, enter it below."
    )
    return Finding("DKIM", UNSURE, text % values, request % values)


def _dmarc(domain: str, policies: list[Texts], is_vouched_for: bool) -> Finding:
    """`policies` are those of the domain and then of its parents, of which the first that has one counts."""
    for depth, texts in enumerate(policies):
        if texts is None:
            return _no_answer("DMARC")
        if not (records := [text for text in texts if _tags(text).get("v") == "dmarc1"]):
            continue
        record, tags = "\n".join(records), _tags(records[0])
        policy = tags.get("sp", tags.get("p")) if depth else tags.get("p")
        if len(records) > 1 or policy not in ("none", "quarantine", "reject"):
            request = _("Please leave %(domain)s one valid DMARC record, such as: v=DMARC1; p=none") % {
                "domain": domain
            }
            return Finding("DMARC", BAD, _("The record is faulty, so receivers ignore it."), request, record)
        if policy == "none":
            return Finding("DMARC", GOOD, _("The domain has a policy, and a mild one is enough."), record=record)
        if is_vouched_for:
            text = _("The domain tells receivers to hold back mail that passes neither SPF nor DKIM.")
            return Finding("DMARC", GOOD, text, record=record)
        text = _("The domain tells receivers to hold back unproven mail, and yours may be such. Put SPF right first.")
        return Finding("DMARC", BAD, text, record=record)
    request = _("Please add this TXT record to _dmarc.%(domain)s: v=DMARC1; p=none") % {"domain": domain}
    return Finding("DMARC", BAD, _("The domain has no policy. Large providers trust its mail less for that."), request)


def _tags(record: str) -> dict[str, str]:
    pairs = (part.partition("=") for part in record.lower().split(";"))
    return {name.strip(): value.strip() for name, _equals, value in pairs}


def _no_answer(subject: str) -> Finding:
    return Finding(subject, UNSURE, _("We could not tell, because the DNS gave no answer. Look again later."))


def _texts(name: str) -> Texts:
    try:
        return domains.texts(name)
    except domains.NoAnswer:
        return None
