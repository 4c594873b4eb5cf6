"""Reading robots.txt. Protego matches the paths; groups and delays are chosen here, where it is too lenient."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import quote, urlsplit

from protego import Protego

from betfrika import policy

DIRECTIVE = re.compile(
    r"\s*(user[- ]?agent|allow|diss?all?ow|crawl[- ]?delay|sitemap|content-signal|content-usage)\s*:(.*)", re.I
)
NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:e\d+)?|inf", re.I)
OUR_TOKEN = policy.BOT_NAME.lower()
OUR_OWNER = OUR_TOKEN.removesuffix("bot")
NO_AI_INPUT = re.compile(r"\bai-(input|use)\s*=\s*\"?no?\b", re.I)


@dataclass
class Group:
    agents: set[str] = field(default_factory=set)
    rules: list[tuple[str, str]] = field(default_factory=list)
    delays: dict[str, float] = field(default_factory=dict)  # by agent
    forbids_ai: bool = False


def directives(body: bytes) -> str:
    """The lines that mean something, without comments."""
    text = body.decode("utf-16" if body[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", errors="replace")
    lines = (line.partition("#")[0].strip() for line in re.split(r"\r\n?|\n", text.replace("\0", "")))
    return "\n".join(line for line in lines if DIRECTIVE.match(line))


class Rules:
    """What one robots.txt asks of us."""

    def __init__(self, text: str = "") -> None:
        self.sitemaps: list[str] = []
        outside, *groups = self._groups(text)
        everyone = [group for group in groups if "*" in group.agents]
        ours = [group for group in groups if OUR_TOKEN in group.agents]
        # A group for "Betfrika" is plainly meant for us. It can close doors, but open none.
        nearly_ours = [group for group in groups if OUR_OWNER in group.agents]
        binding = [ours] if ours else [everyone, nearly_ours]
        names = [OUR_TOKEN] if ours else ["*", OUR_OWNER]
        self.delay = max((group.delays.get(name, 0) for group in groups for name in names), default=0)
        self.forbids_ai = any(group.forbids_ai for group in [outside, *everyone, *ours, *nearly_ours])
        # Protego's form takes thirty times the memory, so it is not kept while the visit waits.
        self._paths = [_paths(chosen) for chosen in binding if any(group.rules for group in chosen)]
        self.size_in_memory = 3 * len(text)  # the text itself, these lines, and the sitemaps

    def allows(self, url: str) -> bool:
        if urlsplit(url).path == "/robots.txt":
            return True
        spellings = {url, url.replace("$", "_")}  # Protego lets "Allow: /$" open "/$x"
        matchers = map(_matcher, self._paths)
        return all(matcher.can_fetch(spelling, "*") for matcher in matchers for spelling in spellings)

    def _groups(self, text: str) -> list[Group]:
        """The first holds what stands outside any group."""
        groups = [Group()]
        # A Crawl-delay ends no group, but binds only the agents named since the one before it.
        addressed: set[str] = set()
        after_delay = False
        for match in filter(None, map(DIRECTIVE.match, text.split("\n"))):
            name, value, group = match[1].lower(), match[2].strip(), groups[-1]
            if name.startswith("user"):
                if group.rules or not group.agents:
                    groups.append(Group())
                if group.rules or after_delay:
                    addressed, after_delay = set(), False
                groups[-1].agents.update(_tokens(value))
                addressed |= _tokens(value) & {"*", OUR_TOKEN, OUR_OWNER}
            elif name == "sitemap":
                self.sitemaps.append(value)
            elif name.startswith("crawl"):
                group.delays |= {agent: max(group.delays.get(agent, 0), _seconds(value)) for agent in addressed}
                after_delay = True
            elif name.startswith("content"):
                group.forbids_ai |= signal_forbids_ai(value)
            else:
                group.rules.append(("Allow" if name == "allow" else "Disallow", value))
        return groups


def _seconds(delay: str) -> float:
    number = NUMBER.match(delay)
    return float(number[0].replace(",", ".")) if number else 0


def _tokens(agents: str) -> set[str]:
    """ "BetfrikaBot/1.0 (+…)" and "GPTBot, BetfrikaBot" both name us."""
    return {
        re.split(r"[/\s(;]", agent.strip(" \"'").lower())[0].rstrip("*") or agent.strip() for agent in agents.split(",")
    }


@lru_cache(maxsize=2)  # for a visit that asks about all the links of a page
def _matcher(paths: str) -> Protego:
    return Protego.parse(paths)


def _paths(groups: list[Group]) -> str:
    """Their rules as a robots.txt of one group, for Protego."""
    # A CDN prepends a group with "Allow: /", which would win the tie against the owner's "Disallow: /".
    rules = [rule for group in groups for rule in group.rules if rule != ("Allow", "/")]
    lines = []
    for verb, path in rules:
        if verb == "Allow" and path.endswith("/index.html"):
            path += "*"  # or Protego would open the folder's own address too
        lines.append(f"{verb}: {quote(path, safe='/*$%?=&:;@+,~!()[]')}")
    return "\n".join(["User-agent: *", *lines])


def signal_forbids_ai(value: str) -> bool:
    """Of a Content-Signal or Content-Usage line. A signal for any path counts for the whole site."""
    return bool(NO_AI_INPUT.search(value))


def fields_forbid_ai(fields: Mapping[str, str]) -> bool:
    """Of a response's headers or a page's meta tags, by their lower-case names."""
    robots = " ".join(fields.get(name, "") for name in ("x-robots-tag", "robots", "betfrikabot"))
    return (
        signal_forbids_ai(f"{fields.get('content-signal', '')} {fields.get('content-usage', '')}")
        or "1" in fields.get("tdm-reservation", "")
        or bool(re.search(r"\bnoai\b", robots, re.I))
    )
