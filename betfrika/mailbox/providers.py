"""What we know of the usual mail providers. The table is providers.toml."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

from betfrika.lib.mail.account import TLS, Account, Server


@dataclass(frozen=True)
class Provider:
    key: str
    label: StrOrPromise
    name: str
    smtp: Server
    imap: Server
    spf: list[str] = field(default_factory=list)
    dkim: list[str] = field(default_factory=list)
    own_domains: list[str] = field(default_factory=list)
    oauth: bool = False


def _provider(key: str, entry: dict[str, Any]) -> Provider:
    servers = {"smtp": Server(*entry["smtp"]), "imap": Server(*entry["imap"])}
    return Provider(key, **{"name": entry["label"], **entry, **servers})


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
OTHER = Provider("other", gettext_lazy("Another provider"), "", Server("", 465, TLS), Server("", 993, TLS))
PROVIDERS = {key: _provider(key, entry) for key, entry in _TABLE.items()} | {OTHER.key: OTHER}


def of(account: Account) -> Provider:
    """The one that was chosen; failing that, the one whose server it is."""
    if account.provider in _TABLE:
        return PROVIDERS[account.provider]
    return next((one for one in PROVIDERS.values() if one.smtp.host == account.smtp.host), OTHER)
