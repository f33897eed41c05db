"""A chapter's text made fit for Jinja, with every line where it was."""

import re
from dataclasses import dataclass

from dicepress.core.errors import DicepressError, located
from dicepress.prose.dialects import gitbook, homebrewery, jekyll, mdbook, mkdocs
from dicepress.prose.source.front_matter import split_front_matter
from dicepress.prose.source.line_breaks import Kind, Piece, join_pieces
from dicepress.prose.source.tags import read_tag, syntax_problem

_NEXT = re.compile(
    r"(?P<fence>^(?P<margin>[ \t>]*+(?:(?:[-+*]|\d{1,9}[.)])[ \t]+)?)"
    r"(?P<bar>`{3,}+(?=[^`\n]*$)|~{3,}+))"
    rf"|(?P<page_break>^[ \t]*+(?P<command>{homebrewery.BREAK})[ \t]*$)"
    r"|(?P<spacer>^[ \t]*+:++[ \t]*$)"
    r"|(?P<escape>\\(?:\{+[%#]?|[\\`%<]))"
    r"|(?P<code>`+)"
    r"|(?P<raw>\{%[-+]?\s*+raw\s*+-?%\})"
    rf"|(?P<liquid>{jekyll.LIQUID})"
    rf"|(?P<gitbook>{gitbook.TAG})"
    rf"|(?P<mdbook>{mdbook.HELPER})"
    rf"|(?P<injection>{homebrewery.CLASS_INJECTION})"
    r"|(?P<question>\{\{)|(?P<statement>\{%)|(?P<comment>\{#)|(?P<closer>\}\})"
    r"|(?P<aside>(?<![\d}%])(?<!\b[dD])%%)"
    r"|(?P<html_comment><!--(?!-?>|alone-->))"
    r"|(?P<script><(?i:style|script)\b)"
    r"|(?P<definition> ?:: ?)",
    re.MULTILINE,
)
_END_RAW = re.compile(r"\{%[-+]?\s*+endraw\s*+[-+]?%\}")
_ANCHOR = re.compile(r"\{#[^\s{}#]++(?:[ \t][^{}#\n]*)?\}")
# A code span may wrap, but not into another paragraph, item, row or heading.
_BACKTICKS = re.compile(r"`+|\n[ \t>]*+(?:\n|[-+*] |\d{1,9}[.)] |[#|]|```|~~~|\{%)")
# These are printed as text, so their questions are asked.
_TEXT_FENCE = re.compile(r"(?:statblock|ad-[\w-]+|admonish\b.*)[ \t]*$", re.MULTILINE)
_LONGEST_SPAN = 2_000
_AS_BLOCK = "If it is a Homebrewery span, add ,span after its name. "
_LITERALLY = "To print the braces themselves, write \\{\\{ or put them in `backticks`."


@dataclass(frozen=True)
class Source:
    front_matter: dict[str, object]
    template: str
    """For an environment with Jinja's usual delimiters, `trim_blocks` and `lstrip_blocks`."""


def prepare(text: str, file: str) -> Source:
    with located(file=file):
        front_matter, start = split_front_matter(text)
        if not start:
            front_matter, start = mkdocs.bare_metadata(text)
        if "homebrewery" not in front_matter and homebrewery.is_brew(text[start:]):
            front_matter["homebrewery"] = True
        if front_matter.get("homebrewery") is True or homebrewery.SIGN.search(text):
            start = homebrewery.after_opening(text, start)
        if front_matter.get("homebrewery") is True:
            text = text[:start] + homebrewery.without_block_margins(text[start:])
        pieces = _Scanner(text, start, front_matter).scan()
    skipped = "\n" * text.count("\n", 0, start)
    return Source(front_matter, f"{{#{skipped}+#}}" * bool(skipped) + join_pieces(pieces))


class _Scanner:
    """Splits text into pieces. Each group of `_NEXT` has the method of its name."""

    def __init__(self, text: str, start: int, front_matter: dict[str, object]) -> None:
        self.text = text
        self.at = start
        self.pieces: list[Piece] = []
        self.blocks: list[homebrewery.Block] = []
        self.title = front_matter.get("title", "")
        self.is_brew = front_matter.get("homebrewery") is True
        self.may_be_brew = self.is_brew or bool(homebrewery.SIGN.search(text))
        self.fence_ends: set[int] = set()

    def scan(self) -> list[Piece]:
        while found := _NEXT.search(self.text, self.at):
            self.keep(found.start())
            try:
                getattr(self, f"_{found.lastgroup}")(found)
            except DicepressError as error:
                error.locate(line=self.line(found.start()))
                raise
        self.keep(len(self.text))
        if self.blocks:
            raise self.blocks[-1].never_closed(self.text)
        return self.pieces

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + 1

    def keep(self, end: int) -> None:
        self.put(Kind.TEXT, self.text[self.at : end], end)

    def put(self, kind: Kind, text: str, end: int) -> None:
        self.pieces.append(Piece(kind, text))
        self.at = end

    def hide(self, end: int) -> None:
        self.put(Kind.HIDDEN, self.text[self.at : end], end)

    def margin(self) -> str:
        """What comes before this point on its line, as far back as a margin could reach."""
        return self.text[max(0, self.at - 200) : self.at].rpartition("\n")[2]

    def rest_of_line(self, start: int) -> str:
        return self.text[start : start + 200].partition("\n")[0]

    def _fence(self, found: re.Match[str]) -> None:
        if found.start() in self.fence_ends:
            return self.keep(found.end())
        bar = found["bar"]
        ending = rf"\n[ \t>]*+{bar[0]}{{{len(bar)},}}+[ \t]*$"
        if ">" in found["margin"]:
            ending += r"|(?=\n(?![ \t]*>))"
        if closing := re.compile(ending, re.MULTILINE).search(self.text, found.end()):
            is_text = _TEXT_FENCE.match(self.text, found.end())
            self.fence_ends.add(closing.start() + 1)
            return self.keep((is_text or closing).end())
        if re.search(r"\{[{%]", self.text[found.end() :]):
            raise DicepressError(
                "This code block is never closed, so the questions after it would not be answered.",
                fix=f"End it with a line of {bar[:10]}.",
            )
        return self.keep(len(self.text))

    def _code(self, found: re.Match[str]) -> None:
        for other in _BACKTICKS.finditer(self.text, found.end(), found.end() + _LONGEST_SPAN):
            if other[0] == found[0]:
                return self.keep(other.end())
            if other[0].startswith("\n"):
                break
        return self.keep(found.end())

    def _escape(self, found: re.Match[str]) -> None:
        self.keep(found.end())

    def _script(self, found: re.Match[str]) -> None:
        closer = f"</{found[0][1:].lower()}"
        if closing := re.compile(closer, re.IGNORECASE).search(self.text, found.end()):
            self.keep(closing.end())
        else:
            raise DicepressError(
                f"This {found[0]}> is never closed.",
                fix=f"End it with {closer}>. To print it, write \\{found[0]}>.",
            )

    def _raw(self, found: re.Match[str]) -> None:
        closing = _END_RAW.search(self.text, found.end())
        if not closing:
            raise DicepressError("This {% raw %} is never closed.", fix="Add {% endraw %}.")
        self.hide(found.end())
        self.keep(closing.start())
        self.hide(closing.end())

    def _comment(self, found: re.Match[str]) -> None:
        if anchor := _ANCHOR.match(self.text, self.at):
            return self.keep(anchor.end())
        end = self.text.find("#}", found.end())
        if end < 0 or "{#" in _ANCHOR.sub("", self.text[found.end() : end]):
            raise DicepressError(
                "This {# starts a comment that is never closed.",
                fix="End it with #}. A heading's anchor is written {#name}, with no spaces. "
                "To print the characters themselves, write \\{#.",
            )
        return self.hide(end + 2)

    def _aside(self, found: re.Match[str]) -> None:
        end = self.text.find("%%", found.end())
        if end < 0:
            raise DicepressError(
                "This %% starts a comment that is never closed.",
                fix="End it with %%. To print the characters themselves, write \\%\\%.",
            )
        self.hide(end + 2)

    def _html_comment(self, found: re.Match[str]) -> None:
        end = self.text.find("-->", found.end())
        if end < 0:
            raise DicepressError(
                "This <!-- starts a comment that is never closed.",
                fix="End it with -->. To print the characters themselves, write \\<!--.",
            )
        # An empty comment stays, because writers use one to part two lists.
        self.put(Kind.TEXT, "<!-- ", found.end())
        self.hide(end)
        self.keep(end + 3)

    def _tag(self, closer: str, *, mixed: bool, reach: int = 0) -> tuple[str, int] | None:
        offset = self.at if reach else 0
        text = self.text[offset : offset + reach] if reach else self.text
        reading = read_tag(text, self.at + 2 - offset, closer, mixed=mixed)
        if not reading:
            return None
        inside, end = reading[0], reading[1] + offset
        if quotes := re.match(r"[ \t>]*>", self.margin()):
            inside = re.sub(rf"\n(?:[ \t]*>){{1,{quotes[0].count('>')}}}", "\n", inside)
        return self.text[self.at : self.at + 2] + inside, end

    def _statement(self, found: re.Match[str]) -> None:
        tag = self._tag("%}", mixed=False)
        if not tag or "%}" in tag[0][:-2]:
            mixed = self._tag("%}", mixed=True)
            # A string that ran on into the next tag was most likely closed by a curly quote.
            tag = mixed if mixed and (not tag or "%}" not in mixed[0][:-2]) else tag
        if not tag:
            raise DicepressError(
                "This {% is never closed, or has a quotation mark that is not.",
                fix="End it with %}. To print the characters themselves, write \\{%.",
            )
        self.put(Kind.STATEMENT, *tag)

    def _question(self, found: re.Match[str]) -> None:
        block = homebrewery.Block.at(self.text, self.at)
        if block and block.outranks_question(in_brew=self.is_brew):
            return self._open(block)
        if block and self.is_brew and block.is_ornament:
            return self.put(Kind.QUESTION, f'{{{{ {block.name} | default("") }}}}', block.end + 2)
        problems, reach = (
            [],
            _LONGEST_SPAN if block and block.is_likely(in_brew=self.is_brew) else 0,
        )
        for mixed in (False, True):
            # A block's prose may hold an odd quote, whose partner is not worth a long search.
            if tag := self._tag("}}", mixed=mixed, reach=reach):
                problems.append(syntax_problem(tag[0]))
                if not problems[-1]:
                    return self.put(Kind.QUESTION, *tag)
        if block and reach:
            return self._open(block)
        if self.text.startswith("{{{ ", self.at):
            return self.keep(self.at + 1)  # A question in the braces of \frac{{{ n }}}{6}.
        if not problems:
            raise DicepressError(
                "This {{ is never closed, or has a bracket or quotation mark that is not.",
                fix=f"End the question with }}}}. {_LITERALLY}",
            )
        raise DicepressError(
            f"'{self.rest_of_line(self.at)[:60]}' cannot be read as a question: {problems[0]}.",
            fix=f"Mend the question. {_AS_BLOCK if block else ''}{_LITERALLY}",
        )

    def _open(self, block: homebrewery.Block) -> None:
        if block.is_furniture:
            return self.hide(block.end_in(self.text))
        alone = not self.margin().strip(" \t>") and not self.rest_of_line(block.end).strip()
        self.blocks.append(block)
        if doubt := block.doubt(self.text):
            self.pieces.append(Piece(Kind.QUESTION, doubt))
        self.put(Kind.TEXT, block.open(alone=alone), block.end)
        if self.text.startswith(" ", self.at):
            self.at += 1
        return None

    def _gitbook(self, found: re.Match[str]) -> None:
        self.keep(found.end())

    def _mdbook(self, found: re.Match[str]) -> None:
        if self.is_brew:
            self._question(found)
        else:
            self.put(Kind.TEXT, mdbook.as_markdown(found[0]), found.end())

    def _injection(self, found: re.Match[str]) -> None:
        self.put(Kind.TEXT, "" if self.is_brew else found[0], found.end())

    def _liquid(self, found: re.Match[str]) -> None:
        text, question = jekyll.as_jinja(found[0], self.title)
        if text or question:
            self.put(Kind.TEXT if text else Kind.QUESTION, text or question, found.end())
        else:
            self.hide(found.end())

    def _closer(self, found: re.Match[str]) -> None:
        if not self.blocks:
            return self.keep(found.end())
        injection = re.compile(r"(?:\{[\w,#-]+\})?").match(self.text, found.end())
        return self.put(Kind.TEXT, self.blocks.pop().closer, (injection or found).end())

    def _page_break(self, found: re.Match[str]) -> None:
        self.put(Kind.TEXT, homebrewery.break_mark(found["command"]), found.end())

    def _spacer(self, found: re.Match[str]) -> None:
        self.put(Kind.TEXT, "" if self.may_be_brew else found[0], found.end())

    def _definition(self, found: re.Match[str]) -> None:
        """Homebrewery's `**Speed** :: 30 ft.` is a line of its own."""
        if self.is_brew or (self.may_be_brew and found[0] == " :: "):
            self.put(Kind.BREAK_AFTER, " ", found.end())
        else:
            self.keep(found.end())
