"""Templates. Those that stand for words of a sentence are rendered, and the rest vanish.

A dump does not say what a template does without running Lua, so the common ones of English
Wikipedia are imitated here. To add one, add its name to `RENDERERS` or `CONSTANTS`.
"""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass

# MediaWiki's own limit was long 40, and real pages stay under 10.
MAX_DEPTH = 40

_BRACES = re.compile(r"(\{\{(?:\{[^{}]*+\}\}\})?|\}\})")
_NAME = re.compile(r"\s*+(?:(?:safe)?subst:|template:)?([^|:]{0,80})", re.IGNORECASE)
_ARGUMENT_MARK = re.compile(r"\[\[|\]\]|\|")
_NAMED = re.compile(r"\s*+([\w -]{1,30}+)=")
_NUMBER = re.compile(r"[-−+]?[\d.,]+(?:[+/][\d/]+)?")


class TooDeeplyNestedError(ValueError):
    pass


@dataclass(frozen=True, slots=True)
class Call:
    positional: list[str]
    named: dict[str, str]

    def __getitem__(self, index: int) -> str:
        return (
            self.positional[index] if -len(self.positional) <= index < len(self.positional) else ""
        )


Renderer = Callable[[Call], str]


def expand_templates(text: str) -> tuple[str, set[str]]:
    """The text with every template rendered or removed, and the templates' names."""
    output: list[str] = []
    opened: list[int] = []
    names: set[str] = set()
    for index, piece in enumerate(_BRACES.split(text)):
        if index % 2 == 0:
            output.append(piece)
        elif piece == "{{":
            opened.append(len(output))
            if len(opened) > MAX_DEPTH:
                raise TooDeeplyNestedError
        elif piece == "}}" and opened:
            start = opened.pop()
            output[start:] = [_render("".join(output[start:]), names)]
    for start in opened:  # Never closed: the rest of its line is its name and arguments.
        output[start] = "".join(output[start].partition("\n")[1:])
    return "".join(output), names


def _render(body: str, names: set[str]) -> str:
    found = _NAME.match(body)
    assert found is not None
    name = found[1].strip().lower().replace("_", " ")
    names.add(name)
    renderer = RENDERERS.get(name)
    if renderer is None and name.startswith("lang-"):
        renderer = _first
    if renderer is None:
        return CONSTANTS.get(name, "")
    return renderer(_parse_arguments(body[found.end() + 1 :]))


def _parse_arguments(text: str) -> Call:
    call = Call([], {})
    for argument in _split_outside_links(text) if "[[" in text else text.split("|"):
        named = _NAMED.match(argument)
        if named is None:
            call.positional.append(argument.strip())
            continue
        key, value = named[1].strip(), argument[named.end() :].strip()
        if len(key) == 1 and key in "123456789":
            call.positional.extend([""] * (int(key) - len(call.positional)))
            call.positional[int(key) - 1] = value
        else:
            call.named[key] = value
    return call


def _split_outside_links(text: str) -> list[str]:
    arguments = []
    depth = start = 0
    for mark in _ARGUMENT_MARK.finditer(text):
        if mark[0] != "|":
            depth = depth + 1 if mark[0] == "[[" else max(depth - 1, 0)
        elif not depth:
            arguments.append(text[start : mark.start()])
            start = mark.end()
    return [*arguments, text[start:]]


def _first(call: Call) -> str:
    return call[0] or call.named.get("text", "")


def _last(call: Call) -> str:
    return call[-1] or call.named.get("text", "")


_RANGE_WORDS = {
    "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ", "or": " or ", "by": " by ",
    "x": " by ", "×": " by ", "-": "–", "–": "–", "+/-": " ± ", "±": " ± ",
}  # fmt: skip
_UNITS = {
    "C": "°C", "F": "°F", "sqmi": "sq mi", "sqft": "sq ft", "sqkm": "km2", "cuft": "cu ft",
    "acre": "acres", "e6acre": "million acres", "e6km2": "million km2", "LT": "long tons",
    "ST": "short tons", "USgal": "US gallons", "oilbbl": "barrels",
}  # fmt: skip


def _measure(call: Call) -> str:
    """`93|m|ft` is "93 m", `5|to|9|km` is "5 to 9 km", and `6|ft|2|in|m` is "6 ft 2 in"."""
    words, index = [call[0]], 1
    while call[index] in _RANGE_WORDS:
        words += [_RANGE_WORDS[call[index]], call[index + 1]]
        index += 2
    words += [" ", _UNITS.get(call[index], call[index])]
    if _NUMBER.fullmatch(call[index + 1]) and call[index + 2].isalpha():
        words += [" ", call[index + 1], " ", call[index + 2]]
    return "".join(words)


def _date(call: Call) -> str:
    year, month, day = call[0], call[1], call[2].lstrip("0")
    if re.fullmatch("0?[1-9]|1[0-2]", month):
        month = calendar.month_name[int(month)]
    if day and call.named.get("df", "us").lower() == "us":
        return f"{month} {day}, {year}"
    return " ".join(filter(None, [day, month, year]))


def _as_of(call: Call) -> str:
    opening = "since" if "since" in call.named else "as of"
    opening = opening if "lc" in call.named else opening.capitalize()
    return call.named.get("alt") or ("" if "bare" in call.named else f"{opening} ") + _date(call)


def _fraction(call: Call) -> str:
    if len(call.positional) < 2:
        return f"1/{call[0]}"
    return f"{call[-3]} {call[-2]}/{call[-1]}".lstrip()


def _value(call: Call) -> str:
    power = f"×10^{call.named['e']}" if "e" in call.named else ""
    return f"{call[0]}{power} {call.named.get('u') or call.named.get('ul', '')}".rstrip()


def _quotation(call: Call) -> str:
    return f"\n\n{call.named.get('text') or call.named.get('quote') or call[0]}\n\n"


def _lifetime(call: Call) -> str:
    """The one template that often holds all of a biography's birth and death categories."""
    years = (call[0], "births"), (call[1], "deaths")
    names = [f"{year} {event}" for year, event in years if year.isdigit()]
    if call[1].lower() in ("", "living"):
        names.append("Living people")
    return "".join(f"[[Category:{name}]]" for name in names)


def _money(call: Call) -> str:
    amount, code = call.named.get("amount", call[0]), call.named.get("code", call[1]) or "USD"
    return f"{amount} {code.upper()}"


def _foreign_link(call: Call) -> str:
    """The older order of arguments has the language's code first."""
    is_code = len(call[0]) == 2 and call[0].islower()
    return call.named.get("lt") or call[is_code]


def _authors(call: Call) -> str:
    """`Lee|Roy|1998` is "Lee and Roy (1998)"."""
    *names, year = call.positional or [""]
    if not names:
        return year
    if len(names) > 3:
        return f"{names[0]} et al. ({year})"
    return f"{' and '.join(filter(None, [', '.join(names[:-1]), names[-1]]))} ({year})"


def _named_authors(call: Call) -> str:
    """Without `txt` it is a citation in brackets, and no part of the sentence."""
    if "txt" not in (*call.positional, *call.named):
        return ""
    keys = ("last", "last1", "last2", "last3", "last4", "year")
    return _authors(Call([call.named[key] for key in keys if key in call.named], {}))


def _bullets(call: Call) -> str:
    return "".join(f"\n* {item}" for item in call.positional) + "\n"


def _prefixed(prefix: str) -> Renderer:
    return lambda call: f"{prefix}{call[0]}".strip()


def _each(names: str, renderer: Renderer) -> dict[str, Renderer]:
    return dict.fromkeys(names.split(", "), renderer)


_SHIP_PREFIXES = (
    *("USS", "USNS", "USCGC", "USAT", "HMS", "HMAS", "HMCS", "HMNZS", "HMY", "HNLMS", "RFA", "INS"),
    *("SMS", "SS", "RMS", "MV", "MS", "PS", "RV"),
)
_CURRENCIES = {
    "US$": "us$, usd, us dollar", "A$": "a$, au$, aud, aud$", "CA$": "c$, ca$, cad, cad$, can$",
    "NZ$": "nz$, nzd", "HK$": "hk$, hkd", "S$": "s$, sgd", "NT$": "nt$, twd", "R$": "r$, brl",
    "£": "gbp, £, gb£, pound sterling", "€": "euro, eur, €", "¥": "¥, jpy, yen, jp¥, japanese yen",
    "CN¥": "cny, rmb, cn¥", "₹": "inr, ₹, indian rupee, inrconvert", "₩": "krw, ₩, kr₩",
    "₱": "₱, philippine peso", "₽": "rub, ₽",
}  # fmt: skip
_CURRENCY_CODES = "AED BDT CHF CZK DKK HUF IDR ILS ISK LKR MXN MYR NGN NOK NPR PKR PLN SEK THB ZAR"
RENDERERS: dict[str, Renderer] = {
    **_each(
        "nowrap, nobr, nobreak, small, smaller, big, larger, sic, em, strong, var, mvar, math, "
        "abbr, tooltip, sc, smallcaps, small caps, smallcaps all, nobold, noitalic, iast, "
        "code, mono, kbd, formatnum, nts, number, flag, flagcountry, flagu, nihongo2, "
        "abbrlink, format price, formatprice, tq, stn, station, rws, vanchor, "
        "visible anchor, not a typo, as written, proper name, linktext, keypress, key press, "
        "citation needed span, cn span, unicode, polytonic, date, oldstyledate, lc, uc, ucfirst, "
        "lcfirst, bibleverse, bibleref, u, underline, taxlink, vern, chem2, angbr, gloss",
        _first,
    ),
    **_each("lang, transl, transliteration, tlit, rtl-lang, script, color, resize", _last),
    **_each("langx, wikt-lang", lambda call: call[1] or call.named.get("text", "")),
    **_each("w, sort", lambda call: call[1] or call[0]),
    **_each("ill, interlanguage link, interlanguage link multi", _foreign_link),
    **_each("nihongo, nihongo foot", lambda call: call[0] or call[2] or call[1]),
    **_each("nihongo3", lambda call: call[2] or call[0] or call[1]),
    **_each("nihongo krt", lambda call: call[2] or call[1] or call[0]),
    **_each("harvtxt, harvcoltxt, harvard citation text", _authors),
    **_each("harvs, harvard citations", _named_authors),
    **_each("sup, smallsup", lambda call: f"<sup>{call[0]}</sup>"),
    **_each("sub, smallsub", lambda call: f"<sub>{call[0]}</sub>"),
    **_each("su", lambda call: f"<sup>{call.named['p']}</sup>" if "p" in call.named else ""),
    **_each("10^", _prefixed("10^")),
    **_each("bulleted list, blist, ordered list", _bullets),
    **_each("columns-list, column list, collist, plainlist", lambda call: f"\n{call[-1]}\n"),
    **_each("convert, cvt", _measure),
    **_each(
        "start date, end date, birth date, death date, birth date and age, death date and age, "
        "start date and age, birth year and age, bda, dob, dts, film date",
        _date,
    ),
    **_each("birth-date, death-date, start-date, end-date", _first),
    **_each("as of, asof", _as_of),
    **_each("frac, sfrac, fraction", _fraction),
    **_each("val", _value),
    **_each("e, x10^", _prefixed("×10^")),
    **_each("quote, blockquote, quotation, cquote, bquote", _quotation),
    **_each("lifetime, bd", _lifetime),
    **_each("circa, c., ca", _prefixed("c. ")),
    **_each("floruit, fl., fl", _prefixed("fl. ")),
    **_each("currency", _money),
    **{name: _prefixed(sign) for sign, names in _CURRENCIES.items() for name in names.split(", ")},
    **{code.lower(): _prefixed(f"{code} ") for code in _CURRENCY_CODES.split()},
    **_each("chem, gaps", lambda call: "".join(call.positional)),
    **_each("ship, sortname", lambda call: f"{call[0]} {call[1]}"),
    **_each("sclass, sclass-, sclass2", lambda call: f"{call[0]}-class {call[1]}"),
    **{ship.lower(): _prefixed(f"{ship} ") for ship in _SHIP_PREFIXES},
}

CONSTANTS = {
    **dict.fromkeys(["nbsp", "sp", "space", "spaces", "thinsp", "br", "break"], " "),
    **dict.fromkeys(["snd", "spnd", "sndash", "spaced ndash", "spaced en dash", "dash"], " – "),
    **dict.fromkeys(["ndash", "en dash", "--"], "–"),
    **dict.fromkeys(["mdash", "em dash", "mdashb"], "—"),
    **dict.fromkeys(["·", "dot", "middot", "•"], ", "),
    **dict.fromkeys(["'", "`"], "&#39;"),
    **dict.fromkeys(["'s", "`s"], "&#39;s"),
    "=": "&#61;",
    "!": "|",
    "nbhyph": "-",
    "pi": "π",
    "co2": "CO2",
    "h2o": "H2O",
    "' \"": '&#39;"',
    "\" '": '"&#39;',
    '-"': '"',
    "...": "...",
}
