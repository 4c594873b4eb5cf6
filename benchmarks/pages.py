"""Invented markup, as heavy as that of real sites."""

import json
import random

from benchmarks.lists import SYLLABLES

PAGE_KILOBYTES = [150, 250, 400, 600, 900, 1500]
MARKUP_SHARE = 0.2  # the rest is programs, their data and styling, as on a site builder's pages


def builder_page(chance: random.Random, kilobytes: int) -> str:
    """What a site builder wraps around a page's content, with up to 600 words of text."""
    vocabulary = ["".join(chance.choices([*SYLLABLES, "ü", "é"], k=3)) for _ in range(3000)]
    blocks, size = [], 0
    while size < kilobytes * 1000 * MARKUP_SHARE:
        name, text = f"comp-{chance.getrandbits(40):x}", " ".join(chance.choices(vocabulary, k=6 * (len(blocks) < 100)))
        blocks.append(
            f'<div id="{name}" class="{name} rich-text has-global-padding is-layout-constrained" data-testid="box" '
            f'style="width:{chance.randrange(999)}px;margin:0 auto"><div class="inner column-{len(blocks)}">'
            '<svg viewBox="0 0 24 24"><path d="M12 2C6.48 2 2 6.48 2 12s4.48 10 10 10 10-4.48 10-10z"/></svg>'
            f'<p class="font_8"><a class="link" href="/news?id={len(blocks)}&amp;q=a%20b">{text}</a></p></div></div>'
        )
        size += len(blocks[-1])
    state = {f"{chance.getrandbits(64):x}": chance.random() for _ in range((kilobytes * 1000 - size) // 60)}
    style = "".join(f".c{number}{{margin:{number}px}}" for number in range(len(state)))
    return f"<style>{style}</style><script>{json.dumps(state)}</script>{''.join(blocks)}"
