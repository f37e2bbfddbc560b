"""Who is speaking in raw text: the turns of a chat or a transcript, or an e-mail's messages."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from extractors.english.pronouns import PRONOUNS
from extractors.english.turn_words import MAIL_FIELDS, NOT_SPEAKERS

_CLOCK = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"
_TIME = rf"(?:\d[\d/.-]{{5,9}},? )?{_CLOCK}"
_NAME = r"@?[^\W\d_][\w.'’-]{0,24}(?: (?:[^\Wa-z_][\w.'’-]{0,24}|van|von|de)){0,3}"
_TURN = re.compile(
    rf"[ \t]{{0,8}}(?:[\[(]?{_TIME}[\])]?(?: -)? )?"
    rf"(?:<(?P<nick>[^\W\d][\w|-]{{0,24}})>|\*{{0,2}}(?P<name>{_NAME})\*{{0,2}}"
    rf"(?: [\[(][^\])\n]{{1,30}}[\])])?:\*{{0,2}})(?:\s+|$)"
)
_QUOTED = re.compile(r"(?:> ?)+")
_FIELD = re.compile(rf"(?i:({'|'.join(sorted(MAIL_FIELDS))})):[ \t]*")
_WROTE = re.compile(
    rf"(?:On .{{1,80}}(?:\d{{4}}|{_CLOCK}|\d),? )?(?P<name>[^\W\d][^<>\n,]{{0,60}}?)"
    r"(?: <[^<>\n]{1,80}>)? (?:wrote|writes):\s*$"
)
_RULE = re.compile(r"-{3,} ?(?:Original|Forwarded) [Mm]essage ?-{3,}\s*$")
_LINE = re.compile(r"[^\n]*\n?")
_LONGEST_HEADER = 200  # characters
_WRITER = "Writer"


class Turn(NamedTuple):
    """It lasts until the next one. Its label or header is a turn of its own."""

    start: int
    speaker: str


class Layout(NamedTuple):
    turns: list[Turn]
    marks: list[tuple[int, int]]  # times, and the ">" before a quoted line


def layout_of(text: str) -> Layout:
    """Nothing, for a text with one voice."""
    lines = [(line.start(), line[0]) for line in _LINE.finditer(text) if line[0].strip()]
    return _mail(lines) or _chat(lines) or Layout([], [])


def _chat(lines: list[tuple[int, str]]) -> Layout | None:
    labelled = [(start, found) for start, line in lines if (found := _label(line))]
    counts = Counter(found[found.lastgroup or 0] for _, found in labelled)
    # A glossary has labels too, but no label twice, and nobody in it says "I".
    is_talk = max(counts.values(), default=0) > 1 or any(
        _is_personal(f.string) for _, f in labelled
    )
    if len(counts) < 2 or not is_talk or 4 * len(labelled) < len(lines):
        return None
    layout = Layout([Turn(0, "")], [])
    for start, found in labelled:
        group = found.lastgroup or 0
        layout.turns.extend(Turn(start + at, found[group]) for at in (0, found.end()))
        around = (0, found.start(group)), (found.end(group), found.end())
        layout.marks.extend(
            (start + word.start(), start + word.end())
            for first, last in around
            for word in re.compile(r"\S+").finditer(found.string, first, last)
            if word[0] != ":"
        )
    return layout


def _label(line: str) -> re.Match[str] | None:
    found = _TURN.match(line)
    words = (found["name"] or "").lower().split() if found else []
    return found if NOT_SPEAKERS.isdisjoint(words) and MAIL_FIELDS.isdisjoint(words) else None


def _is_personal(line: str) -> bool:
    words = re.findall(r"[a-z]+", line.lower())
    return any(word in PRONOUNS and PRONOUNS[word].person < 3 for word in words)


def _mail(lines: list[tuple[int, str]]) -> Layout | None:
    layout = Layout([], [])
    writers: dict[int, str] = {}  # by the depth of quoting
    was_header = False
    for start, depth, line, next_depth, is_field in _mail_lines(lines, layout.marks):
        wrote = _WROTE.match(line) if len(line) < _LONGEST_HEADER else None
        if is_field and line[:4].lower() == "from":
            writers = {n: name for n, name in writers.items() if n < depth}
            writers[depth] = _sender(line[5:]) or _WRITER
        speaker = writers.setdefault(depth, f"{_WRITER} {depth + 1}")
        if wrote and (next_depth > depth or line.startswith("On ")):
            writers[next_depth] = _sender(wrote["name"])
        is_header = is_field or bool(_RULE.match(line))
        if not layout.turns or layout.turns[-1].speaker != speaker or is_header or was_header:
            layout.turns.append(Turn(start, speaker))
        was_header = is_header
    speakers = {turn.speaker for turn in layout.turns}
    has_sender = any(not speaker.startswith(_WRITER) for speaker in speakers)
    return layout if has_sender or len(speakers) > 1 else None


def _mail_lines(
    lines: list[tuple[int, str]], marks: list[tuple[int, int]]
) -> Iterator[tuple[int, int, str, int, bool]]:
    """Each line's start, depth and words, the next line's depth, and whether it is in a header."""
    prefixes = [found[0] if (found := _QUOTED.match(line)) else "" for _, line in lines]
    rests = [line[len(prefix) :] for prefix, (_, line) in zip(prefixes, lines, strict=True)]
    depths = [prefix.count(">") for prefix in (*prefixes, "")]
    fields = [*(bool(_FIELD.match(rest)) for rest in rests), False]
    for n, (start, _) in enumerate(lines):
        marks.extend((start + at, start + at + 1) for at, c in enumerate(prefixes[n]) if c == ">")
        is_field = fields[n] and (fields[n - 1] or fields[n + 1])
        yield start, depths[n], rests[n], depths[n + 1], is_field


def _sender(field: str) -> str:
    """The name without its address, or else the address."""
    name = re.split(r"[<\[]", field[:_LONGEST_HEADER])[0].strip(' \t\r\n"')
    return name or field[:_LONGEST_HEADER].strip(" \t\r\n<>")
