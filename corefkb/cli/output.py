"""Results as tables, JSON lines, CSV or TSV. Mined text goes through here, and stays text."""

import csv
import json
import math
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from corefkb.cli.options import Format
from kb.safe_text import inert, plain, safe_json

if TYPE_CHECKING:  # Rich is imported only to draw, which keeps JSON and CSV quick to start.
    from rich.console import Console
    from rich.progress import Progress
    from rich.table import Table
    from rich.text import Text

Row = Mapping[str, Any]

_EIGHTHS = " ▏▎▍▌▋▊▉"
_PIPED_WIDTH = 120


def console(*, stderr: bool = False) -> "Console":
    """A Rich console that takes no string for markup."""
    from rich.console import Console

    made = Console(stderr=stderr, markup=False, emoji=False, highlight=False)
    if not made.is_terminal:
        made.width = max(made.width, _PIPED_WIDTH)
    return made


def styled(text: str, style: str = "") -> "Text":
    """Any text, made safe to print through Rich."""
    from rich.text import Text

    return Text(plain(text), style=style)


def print_lines(lines: Iterable["Text"]) -> None:
    """Lines that are laid out already, and so are not wrapped again."""
    from rich.text import Text

    lines = list(lines)
    for line in lines:
        line.rstrip()
    console().print(Text("\n").join(lines), soft_wrap=True)


def hanging(text: "Text", indent: int, width: int, label: "Text | None" = None) -> list["Text"]:
    """`text` wrapped to the right of a margin, with `label` in the margin of its first line."""
    from rich.text import Text

    first = Text.assemble(label or "", " " * max(0, indent - (label.cell_len if label else 0)))
    lines = text.wrap(console(), max(width - indent, 20))
    return [Text.assemble(" " * indent if n else first, line) for n, line in enumerate(lines)]


def note(message: str) -> None:
    """A remark on standard error, apart from the results."""
    print(plain(message, keep_lines=True), file=sys.stderr)


def progress_bars(hidden: bool = False) -> "Progress":
    """Bars on standard error, if that is a terminal, which vanish when they are done."""
    from rich import progress

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True, elapsed_when_finished=True),
        console=console(stderr=True),
        transient=True,
        refresh_per_second=4,
        speed_estimate_period=600,  # a shard, or a document, may take many seconds
        redirect_stdout=False,
        disable=hidden or not sys.stderr.isatty(),
    )


@contextmanager
def working() -> Iterator[Callable[[str], None]]:
    """A spinner on standard error, if that is a terminal. It gives a way to say what goes on."""
    if not sys.stderr.isatty():
        yield lambda message: None
        return
    with console(stderr=True).status("") as status:
        yield lambda message: status.update(styled(message))


def bar(share: float | None, width: int = 10) -> str:
    """`share` of `width` cells, filled."""
    if share is None or math.isnan(share):
        return " " * width
    full, rest = divmod(round(min(max(share, 0), 1) * width * 8), 8)
    if "utf" not in (sys.stdout.encoding or "").lower():
        return ("#" * full).ljust(width)
    return ("█" * full + _EIGHTHS[rest].strip()).ljust(width)


def print_json(value: Any) -> None:
    print(json_line(value))


def json_line(value: Any) -> str:
    """One line of strict JSON: NaN becomes null, and floats keep six significant digits."""
    as_ascii = "utf" not in (sys.stdout.encoding or "").lower()
    return safe_json(json.dumps(_for_json(value), ensure_ascii=as_ascii))


def print_rows(
    rows: Iterable[Row], columns: Sequence[str], output: Format, *, bars: Collection[str] = ()
) -> None:
    """JSON has each row whole, the other formats its `columns`. A table draws `bars` as bars."""
    if output is Format.JSON:
        for row in rows:
            print_json(row)
    elif output is Format.TABLE:
        print_table(table(rows, columns, bars=bars))
    else:
        dialect = "excel" if output is Format.CSV else "excel-tab"
        writer = csv.writer(sys.stdout, dialect, lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_for_csv(row.get(column)) for column in columns] for row in rows)


def print_table(drawn: "Table") -> None:
    """Without the padding that Rich leaves at the ends of lines."""
    from rich.text import Text

    lines = console().render_lines(drawn, pad=False)
    print_lines(Text.assemble(*((s.text, s.style or "") for s in line)) for line in lines)


def table(
    rows: Iterable[Row], columns: Sequence[str], *, bars: Collection[str] = (), header: bool = True
) -> "Table":
    """A borderless table with numbers to the right. A cell may be Rich `Text` from `styled`."""
    from rich.table import Table

    rows = list(rows)
    drawn = Table(box=None, pad_edge=False, show_header=header, header_style="dim")
    for column in columns:
        is_number = column not in bars and any(type(r.get(column)) in (int, float) for r in rows)
        drawn.add_column(
            styled(column.replace("_", " ")),
            justify="right" if is_number else "left",
            no_wrap=is_number or column in bars,
            overflow="fold",
        )
    for row in rows:
        drawn.add_row(*(_for_table(row.get(column), column in bars) for column in columns))
    return drawn


def _for_table(value: Any, as_bar: bool) -> "Text":
    from rich.text import Text

    if isinstance(value, Text):
        return value
    if _is_unknown(value):
        return Text()
    if as_bar:
        return Text.assemble(f"{value:.2f} ", (bar(value, 8), "cyan"))
    if isinstance(value, bool):
        return Text("yes" if value else "no")
    if isinstance(value, int | float):
        return Text(f"{value:,}" if isinstance(value, int) else f"{value:.2f}")
    return styled(", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))


def _for_csv(value: Any) -> str:
    if _is_unknown(value):
        return ""
    if isinstance(value, int | float):
        return json.dumps(_for_json(value))
    return inert("; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value))


def _for_json(value: Any) -> Any:
    if isinstance(value, float):
        return float(f"{value:.6g}") if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: _for_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_for_json(item) for item in value]
    return value


def _is_unknown(value: Any) -> bool:
    return value is None or (isinstance(value, float) and not math.isfinite(value))


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
