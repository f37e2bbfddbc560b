"""The entry point: finds the command, runs it, and turns errors into exit codes."""

import atexit
import errno
import gc
import io
import os
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from corefkb import __version__
from extractors.base.errors import CorefkbError, JobError
from kb.safe_text import plain

# Help panel -> module in this package -> its commands, each a function of the same name.
COMMANDS = {
    "Start here": {"demo": ["demo"], "doctor": ["doctor"]},
    "Build": {
        "build": ["build", "init"],
        "fetch": ["download", "crawl"],
        "text": ["text", "extract"],
    },
    "Inspect": {
        "show": ["show"],
        "why": ["why"],
        "browse": ["search", "hypernyms", "hyponyms", "parts", "wholes", "similar", "tree"],
        "audit": ["sample", "stats", "check"],
        "score": ["score", "profile"],
    },
    "Operate": {"versions": ["builds", "diff", "rollback", "copy"], "export": ["export"]},
    "Features": {"features": ["features"], "serve": ["serve"]},
    "Resolve": {
        "resolve": ["resolve"],
        "resolve_corpus": ["resolve-corpus"],
        "train": ["train"],
        "evaluate": ["evaluate"],
    },
}


def _without_flag_types(params: list[Any]) -> list[Any]:
    """Typer's help gives a flag the type `<bool>`, as if it took a value."""
    for param in params:
        if getattr(param, "is_flag", False):
            param.metavar = ""
    return params


def _as_usage(argument: Any) -> str:
    name = argument.metavar or argument.name.upper()
    if "[" in name:
        return name
    name = name.removesuffix("...")
    return (name if argument.required else f"[{name}]") + "..." * (argument.nargs == -1)


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_flag_types(super().get_params(ctx))

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        """Typer would write `{INPUT...}...`."""
        arguments = [param for param in self.params if param.param_type_name == "argument"]
        return ["[OPTIONS]", *map(_as_usage, arguments)]


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_flag_types(super().get_params(ctx))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"corefkb {__version__}")
        raise typer.Exit


def _corefkb(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Mine text and Wikipedia into a knowledge base, and use it to resolve coreference.

    New here? Run `corefkb demo`.
    """


def make_app(only: str | None = None) -> typer.Typer:
    """The Typer app. With `only` naming a command, the others are not even imported."""
    app = typer.Typer(
        name="corefkb",
        cls=_Group,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_corefkb)
    commands = [
        (panel, module, name)
        for panel, modules in COMMANDS.items()
        for module, names in modules.items()
        for name in names
    ]
    for panel, module, name in [c for c in commands if c[2] == only] or commands:
        home = import_module(f"corefkb.cli.{module}")
        # A module sets CONTEXT_SETTINGS for a command that passes unknown options on.
        settings = getattr(home, "CONTEXT_SETTINGS", {}).get(name)
        register = app.command(name, cls=_Command, rich_help_panel=panel, context_settings=settings)
        register(getattr(home, name.replace("-", "_")))
    return app


def _collect_seldom() -> None:
    """A look-up is mostly imports, and searching those for garbage would take a fifth of it."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _settle_encoding() -> None:
    """Mined text has every script in it. Programs get UTF-8, and a terminal what it can show."""
    if isinstance(sys.stdout, io.TextIOWrapper) and "utf" not in sys.stdout.encoding.lower():
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace")


def _drop_output() -> None:
    """Python flushes standard output once more at exit, which would complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    _settle_encoding()
    command = sys.argv[1] if len(sys.argv) > 1 else None
    if any(command in names for names in COMMANDS["Inspect"].values()):
        _collect_seldom()
    elif command == "features":  # which keeps nearly all that it makes until it ends
        gc.disable()
        atexit.register(gc.freeze)
    try:
        try:
            make_app(only=command)(prog_name="corefkb")
        except SystemExit as ending:
            # Typer and Rich turn a closed pipe into exit code 1.
            if isinstance(ending.__context__, BrokenPipeError):
                raise ending.__context__ from None
            raise
        finally:
            sys.stdout.flush()
    except CorefkbError as error:
        print(f"corefkb: {plain(str(error), keep_lines=True)}", file=sys.stderr)
        sys.exit(error.exit_code)
    except BrokenPipeError:
        _drop_output()
        sys.exit(141)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        print(f"corefkb: cannot write: {error.strerror}. Make room and try again.", file=sys.stderr)
        _drop_output()
        sys.exit(JobError.exit_code)
