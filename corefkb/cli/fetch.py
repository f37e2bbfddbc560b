"""`corefkb download` and `corefkb crawl`: getting a wiki to build from."""

import shlex
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corefkb.cli.output import console, counted, note
from corefkb.cli.read_options import AllowOtherLanguagesOption
from extractors.base.errors import InputError

if TYPE_CHECKING:
    from pipelines.fetch.crawl_state import CrawlState
    from pipelines.fetch.dumps import DumpFile

ContactOption = Annotated[
    str | None,
    typer.Option(
        envvar="COREFKB_CONTACT",
        help="Your email address or URL. It is sent to the server, whose operators may need it.",
    ),
]


def download(
    wiki: Annotated[
        str, typer.Argument(help="A database name, such as simplewiki or enwiki, or wikidata.")
    ],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The folder to fill. By default ./WIKI-DATE."),
    ] = None,
    categories: Annotated[
        bool,
        typer.Option(
            "--categories", help="Add the SQL tables, which have the categories that templates add."
        ),
    ] = False,
    date: Annotated[str | None, typer.Option(help="A dump's date instead of the newest.")] = None,
    mirror: Annotated[
        str, typer.Option(envvar="COREFKB_MIRROR", help="A server laid out as Wikimedia's is.")
    ] = "https://dumps.wikimedia.org",
    contact: ContactOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the files' addresses and stop.")
    ] = False,
) -> None:
    """Download a wiki's newest complete dump, and print the paths of its files.

    Checksums are verified. Run it again to resume.

    Example: `corefkb download simplewiki -o simplewiki && corefkb build simplewiki --kb kb.sqlite`
    """
    from rich import progress

    from pipelines.fetch.download import download as download_dump
    from pipelines.fetch.dumps import find_dump
    from pipelines.fetch.mirror import Mirror

    if output is not None and output.exists() and not output.is_dir():
        raise InputError(f"--output {output} is a file. Name a folder.")
    with closing(Mirror(mirror, contact)) as server:
        dump = find_dump(server, wiki, date=date, categories=categories)
        if dry_run:
            print("\n".join(server.url_of(file.path) for file in dump.files))
            return
        folder = output or Path(f"{wiki}-{dump.date}")
        note(f"{wiki} of {dump.date}: {counted(len(dump.files), 'file')} into {folder}")
        bars = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.DownloadColumn(),
            progress.TransferSpeedColumn(),
            progress.TimeRemainingColumn(),
            console=console(stderr=True),
        )
        tasks: dict[str, progress.TaskID] = {}

        def show(file: "DumpFile", done: int, total: int | None) -> None:
            if file.name not in tasks:
                tasks[file.name] = bars.add_task(file.name, completed=done)
            bars.update(tasks[file.name], completed=done, total=total)

        with bars:
            paths = download_dump(server, dump, folder, show)
    print("\n".join(map(str, paths)))
    note(f"Checksums match. Next: corefkb build {shlex.quote(str(folder))} --kb {wiki}.sqlite")


def crawl(
    seeds: Annotated[
        list[str],
        typer.Argument(metavar="SEED...", help="Titles of articles, or `Category:` and a name."),
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="The JSON lines file to write.")
    ] = Path("crawl.jsonl"),
    contact: ContactOption = None,
    depth: Annotated[int, typer.Option(min=0, help="Levels of subcategories to enter.")] = 2,
    limit: Annotated[int, typer.Option(min=1, help="The most articles to fetch.")] = 1000,
    api_url: Annotated[
        str, typer.Option(envvar="COREFKB_API_URL", help="The wiki's api.php.")
    ] = "https://en.wikipedia.org/w/api.php",
    rate: Annotated[float, typer.Option(help="The most requests a minute.")] = 120,
    restart: Annotated[
        bool, typer.Option("--restart", help="Discard the crawl in the output and begin again.")
    ] = False,
    allow_other_languages: AllowOtherLanguagesOption = None,
) -> None:
    """Crawl part of a wiki through its API, into a file that `build` reads.

    Run it again to resume, or with a higher `--limit` to go further.

    Example: `corefkb crawl "Category:Baroque composers" --contact you@example.org -o baroque.jsonl`
    """
    if not contact:
        raise InputError(
            "A crawler must tell the wiki who runs it. Give your email address or URL "
            "with --contact, or set COREFKB_CONTACT."
        )
    from rich import progress

    from pipelines.fetch.crawl import crawl as crawl_wiki
    from pipelines.fetch.wiki_api import WikiApi

    terminal = console(stderr=True)
    bar = progress.Progress(
        "Articles",
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=terminal,
        transient=True,
        disable=not terminal.is_terminal,
    )
    task = bar.add_task("", total=limit)

    def show(state: "CrawlState") -> None:
        bar.update(task, completed=state.articles)

    with closing(WikiApi(api_url, contact, rate)) as api, bar:
        state = crawl_wiki(
            api,
            seeds,
            output,
            depth=depth,
            limit=limit,
            restart=restart,
            allow_other_languages=bool(allow_other_languages),
            on_progress=show,
            on_note=note,
        )
    note(
        f"{output} holds {counted(state.articles, 'article')}, "
        f"{counted(state.categories, 'category', 'categories')} and "
        f"{counted(state.links, 'link')}, after {counted(api.requests, 'request')}."
    )
    if state.skipped:
        note(f"Skipped {counted(state.skipped, 'page')}: gone, not an article, or not readable.")
    if state.queue or state.titles_to_fetch:
        note(f"Stopped at --limit {limit}. Run again with a higher one to go on.")
    if state.articles:
        note(f"Next: corefkb build {shlex.quote(str(output))} --kb wiki.sqlite")
