"""The address under which people outside reach this installation, if they do."""

from django.urls import reverse

from betfrika.lib import setting


def confirmed() -> str:
    """Such as https://crm.example.org. Empty until we have seen that it leads here."""
    address = setting.get("PUBLIC_URL")
    return address if address == setting.get("PUBLIC_URL_SEEN") else ""


def note_seen(address: str) -> None:
    setting.save("PUBLIC_URL_SEEN", address)


def privacy_policy() -> str:
    """Where a reader of our mail or letters finds the policy. Empty if nowhere yet."""
    if address := confirmed():
        return address + reverse("privacy_policy")
    return setting.get("PRIVACY_POLICY_URL")
