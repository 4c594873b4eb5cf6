"""Accounts on social networks, told from share buttons, posts and a theme's empty links."""

import re
from urllib.parse import parse_qs, unquote, urlsplit

from organizations.values.types import Value
from organizations.values.words import table

NETWORKS = {
    "facebook.com": "facebook", "fb.com": "facebook", "fb.me": "facebook", "facebook.de": "facebook",
    "facebook.fr": "facebook", "instagram.com": "instagram", "instagr.am": "instagram", "twitter.com": "x",
    "x.com": "x", "youtube.com": "youtube", "youtu.be": "youtube", "linkedin.com": "linkedin",
    "tiktok.com": "tiktok", "threads.net": "threads", "threads.com": "threads", "bsky.app": "bluesky",
    "t.me": "telegram", "pinterest.com": "pinterest", "pinterest.de": "pinterest", "pinterest.fr": "pinterest",
    "vimeo.com": "vimeo", "flickr.com": "flickr", "soundcloud.com": "soundcloud",
}  # fmt: skip
HOMES = {
    "facebook": "www.facebook.com", "instagram": "www.instagram.com", "x": "x.com", "youtube": "www.youtube.com",
    "linkedin": "www.linkedin.com", "tiktok": "www.tiktok.com", "threads": "www.threads.net", "bluesky": "bsky.app",
    "telegram": "t.me", "pinterest": "www.pinterest.com", "vimeo": "vimeo.com",
    "flickr": "www.flickr.com", "soundcloud": "soundcloud.com",
}  # fmt: skip
HANDLE = r"[\w.-]{2,100}"
# The part of a path that names an account, per network.
ACCOUNTS = {
    "facebook": rf"(?:pg/)?((?:pages/category/[^/]+|groups|p)/[^/]+|(?:pages|people)/[^/]+(?:/\w+)?"
    rf"|share/(?:g/)?\w{{8,20}}|{HANDLE})"  # so the app names a page; a post is "share/p/…"
    r"(?:/(?:about|photos|posts|videos|events|reviews|timeline|home|info|community|live)\w*)?",
    "instagram": rf"@?({HANDLE})(?:/(?:reels|tagged|profilecard))?",
    "x": r"@?(\w{2,15})",
    "youtube": rf"((?:channel/|c/|user/|@)?{HANDLE})"
    r"(?:/(?:videos|featured|about|streams|live|playlists|shorts|community))?",
    "linkedin": r"((?:company|school|showcase|groups|in)/[^/]+)(?:/.*)?",
    "tiktok": rf"(@{HANDLE})",
    "threads": rf"(@{HANDLE})",
    "mastodon": rf"(@{HANDLE})",
    "bluesky": r"(profile/[^/]+)",
    "telegram": r"(?:s/)?(\w{4,40})",
    "pinterest": rf"({HANDLE})",
    "vimeo": r"([A-Za-z]\w{2,60})",
    "flickr": r"((?:photos|people|groups)/[\w@-]{2,60})(?:/albums)?",
    "soundcloud": rf"({HANDLE})",
}
NO_ACCOUNT = table("social.no_account")


def is_social(url: str) -> bool:
    return bool(_network(url))


def profile(url: str) -> Value | None:
    network = _network(url)
    if not network or "youtu.be" in url.lower():
        return None
    parts = urlsplit(_with_scheme(url))
    path = unquote(parts.fragment[1:] if parts.fragment.startswith("!") else parts.path).strip("/ ")
    if network == "facebook" and path == "profile.php":
        number = parse_qs(parts.query).get("id", [""])[0].strip("/")
        account = f"profile.php?id={number}" if number.isdigit() else ""
    else:
        found = re.fullmatch(ACCOUNTS[network], path[:300])
        account = found[1] if found and _names_an_account(found[1]) else ""
    if not account or "\0" in account:  # decoded from "%00", which PostgreSQL would refuse
        return None
    text = f"https://{HOMES.get(network, parts.hostname)}/{account.replace(' ', '%20')}"
    return Value("social", f"{network}/{account.lower()}", text, {"network": network})


def _names_an_account(account: str) -> bool:
    name = account.rpartition("/")[2].lstrip("@").lower()
    return not name.endswith(".php") and not {name, re.sub(r"[-_.]", "", name)} & NO_ACCOUNT


def _network(url: str) -> str:
    try:
        host = urlsplit(_with_scheme(url)).hostname or ""
    except ValueError:
        return ""
    *subdomains, name, ending = f"..{host}".split(".")
    if subdomains[-1] in ("developers", "help", "support", "business", "about", "l", "policy", "privacycenter"):
        return ""
    is_mastodon = "/@" in url and (ending == "social" or re.search("mastodon|mstdn|mamot|^social\\.", host))
    return NETWORKS.get(f"{name}.{ending}", "mastodon" if is_mastodon else "")


def _with_scheme(url: str) -> str:
    return url.strip() if "//" in url[:10] else f"//{url.strip()}"
