from django import template

from organizations.models import Contact, Organization
from organizations.redacting import HIDDEN, Mask

register = template.Library()


@register.filter
def masked(text: str, organization: Organization | None = None) -> str:
    """Stored text without personal values. Given no organization, it loses every mailbox and number."""
    if not organization:
        return Mask()(str(text))
    if "_mask" not in vars(organization):  # a page masks many snippets of one organization
        vars(organization)["_mask"] = Mask(organization)
    return vars(organization)["_mask"](str(text))


@register.filter
def shown(contact: Contact) -> str:
    withheld = contact.is_personal or not Contact.objects.shown().filter(pk=contact.pk).exists()
    return HIDDEN if withheld else contact.text
