"""A value as one page shows it: all that a feature may look at."""

from collections.abc import Callable, Iterable
from functools import cached_property

from crawling.extract.context import MAX_LABEL, MAX_LABEL_WORDS, ContextReader
from crawling.extract.cues import Cue, sentences
from crawling.extract.mentions import Mention
from organizations.values.text import fold

LINES_BEFORE, CHARACTERS_BEFORE = 3, 200


class Shown:
    def __init__(self, mention: Mention, page: ContextReader) -> None:
        self.mention, self.value, self.kind = mention, mention.value, mention.value.kind
        self.page, self.reader, self.subject = page, page.reader, page.reader.subject
        self.line_number = page.sheet.line_at(mention.start)
        self.line = page.lines[self.line_number]
        self.context = page.of(mention)
        # Its own sentence, before it and after it.
        self.before, self.after = sentences(self.context.label)[-1], sentences(self.context.note)[0]

    @cached_property
    def sentence(self) -> Cue:
        return self.reader.read(self.before) | self.reader.read(self.after)

    @cached_property
    def note(self) -> Cue:
        return self.reader.read(self.context.note) if len(self.context.note) <= MAX_LABEL else Cue.NONE

    @cached_property
    def last_words(self) -> str:
        return " ".join(self.before.split()[-MAX_LABEL_WORDS:])

    @cached_property
    def lines_before(self) -> str:
        """Folded, and no further up than its heading."""
        first = max([0, self.line_number - LINES_BEFORE, *self.page.around.headings[self.line_number][:1]])
        start = self.page.sheet.starts[first]
        return fold(self.page.sheet.text[max(start, self.mention.start - CHARACTERS_BEFORE) : self.mention.start])

    @cached_property
    def heading(self) -> str:
        """The text of the nearest one, folded."""
        nearest = self.page.around.headings[self.line_number][:1]
        return "".join(fold(self.page.lines[index].text).strip(" :") for index in nearest)

    @property
    def is_a_firms(self) -> bool:
        return self.subject.kind == "business"

    @property
    def has_premises(self) -> bool:
        """A firm, a church, a library, a school or an African office has rooms and a number. A club often has not."""
        return self.reader.has_offices or self.subject.kind in ("church", "library", "school")

    def which_of(self, features: Iterable[Callable[["Shown"], object]]) -> set[str]:
        return {feature.__name__ for feature in features if feature(self)}
