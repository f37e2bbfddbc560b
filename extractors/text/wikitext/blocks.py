"""Removing what nests or spans lines: comments, references, tables and pictures.

Each function moves forward only, so that no page takes more than linear time.
"""

import re
from functools import cache

_NOT_PROSE = (
    "ref|references|gallery|imagemap|timeline|score|graph|mapframe|maplink|hiero|table|pre|source|"
    "syntaxhighlight|includeonly|templatedata|templatestyles|inputbox|categorytree|indicator|"
    "style|script|math|chem|ce|nowiki"
)
_OPENING = re.compile(rf"<(?:!--|({_NOT_PROSE})(?=[\s/>])[^<>]*+>)", re.IGNORECASE)
_SIMPLE_FORMULA = re.compile(r"[\w +=.,()/^-]{1,30}")
_AS_ENTITIES = {ord(mark): f"&#{ord(mark)};" for mark in "[]{}<>|'=*#_"}

_TABLE_EDGE = re.compile(r"\n(?:[ :\t]*+(\{\|)|[ \t]*+(\|\})|==)")
_BRACKETS = re.compile(r"\[+|\]+|\n\n")
_HTML_TAG = re.compile(
    rf"</?(?:(br|hr|li|dd|dt|td|th|tr)|(p|div|blockquote|center|poem|ul|ol|dl|h[1-6])|{_NOT_PROSE}|"
    r"a|abbr|b|bdi|bdo|big|caption|cite|code|data|del|dfn|em|font|i|ins|kbd|mark|noinclude|"
    r"onlyinclude|q|r[bpt]|ruby|s|samp|section|small|span|strike|strong|su[bp]|time|translate|tt|"
    r"tvar|u|var|wbr|languages)(?=[\s/>])[^<>]*+>",
    re.IGNORECASE,
)
_SCRIPT = re.compile(
    r"<(su[bp])(?: [^<>]*+)?>(?:<small>)?([^<>\n]{1,40}+)(?:</small>)?</su[bp]>", re.IGNORECASE
)
_ORDINAL = re.compile("st|nd|rd|th|d|e|er|o|a")
_CHARGES = ("+", "-", "−")
_VARIABLE = re.compile(r"(?<![^\W\d])[^\W\dm]$")  # one letter, but not the metre


@cache
def _closing(name: str) -> re.Pattern[str]:
    return re.compile(rf"</{name}\s*+>", re.IGNORECASE)


def without_hidden_parts(text: str) -> str:
    """Drop comments, and the tags whose content is not wikitext or not prose."""
    kept: list[str] = []
    never_closed: set[str] = set()
    position = 0
    while tag := _OPENING.search(text, position):
        kept.append(text[position : tag.start()])
        position = tag.end()
        if tag[1] is None:
            position = _after(text, "-->", position)
            # A comment on a line of its own does not end a paragraph.
            if kept[-1].endswith("\n") and text.startswith("\n", position):
                position += 1
            continue
        name = tag[1].lower()
        if tag[0][:-1].rstrip().endswith("/"):
            if name == "nowiki":  # Editors put it between marks that must not run together.
                kept.append("&#8203;")
            continue
        closing = None if name in never_closed else _closing(name).search(text, position)
        if closing is None:
            never_closed.add(name)
            if name != "nowiki":
                position = _after(text, "\n", position)
                kept.append("\n")
            continue
        content, position = text[position : closing.start()], closing.end()
        is_formula = name in ("math", "chem", "ce")
        if name == "nowiki" or (is_formula and _SIMPLE_FORMULA.fullmatch(content)):
            kept.append(content.translate(_AS_ENTITIES))
    return "".join(kept) + text[position:]


def _after(text: str, end: str, position: int) -> int:
    found = text.find(end, position)
    return len(text) if found < 0 else found + len(end)


def without_tables(text: str) -> str:
    """A table that is never closed, or closed by a template, ends at the next heading."""
    if "{|" not in text:
        return text
    text = "\n" + text
    kept = []
    depth = position = 0
    for edge in _TABLE_EDGE.finditer(text):
        if edge[1]:
            if not depth:
                kept.append(text[position : edge.start()])
            depth += 1
        elif depth:
            depth = depth - 1 if edge[2] else 0
            position = edge.end() if edge[2] else edge.start()
    if depth:
        # With no end in sight, the last row is the best guess.
        position = _after(
            text, "\n", max(text.rfind("\n|"), text.rfind("\n!"), text.rfind("{|")) + 1
        )
    return "\n\n".join([*kept, text[position:]])


@cache
def _picture(file_prefix: str) -> re.Pattern[str]:
    return re.compile(rf"\[\[ *+(?:File|Image|{re.escape(file_prefix)}) *+:", re.IGNORECASE)


def without_pictures(text: str, file_prefix: str) -> str:
    """Drop pictures with their captions, which may hold links of their own."""
    kept = []
    position = 0
    while picture := _picture(file_prefix).search(text, position):
        kept.append(text[position : picture.start()])
        depth, position = 2, len(text)
        for run in _BRACKETS.finditer(text, picture.end()):
            if run[0] == "\n\n":
                position = run.start()
                break
            depth += len(run[0]) if run[0][0] == "[" else -len(run[0])
            if depth <= 0:
                position = run.end()
                break
    return "".join(kept) + text[position:]


def without_html_tags(text: str) -> str:
    """Drop the tags and keep what they enclose."""
    text = _SCRIPT.sub(_raised_or_lowered, text)
    return _HTML_TAG.sub(lambda tag: " " if tag[1] else "\n\n" if tag[2] else "", text)


def _raised_or_lowered(tag: re.Match[str]) -> str:
    """10^5 must not become 105, whereas km2, CO2, Ca2+ and 4th read well as they are."""
    base = tag.string[max(tag.start() - 8, 0) : tag.start()].rstrip("']")
    script = tag[2].strip()
    if tag[1].lower() == "sub":
        return f"_{script}" if base[-1:].isdigit() and script.isdigit() else tag[2]
    if script.startswith("[") and not script.startswith("[["):  # a footnote typed by hand
        return ""
    if base[-1:].isdigit():
        is_power = not _ORDINAL.fullmatch(script)
    else:
        is_power = bool(base.endswith(")") or _VARIABLE.search(base)) and not script.endswith(
            _CHARGES
        )
    return f"^{script}" if is_power else tag[2]
