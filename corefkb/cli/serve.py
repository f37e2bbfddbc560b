"""`corefkb serve`: the feature service and the web page over HTTP."""

import gc
import ipaddress
import logging
import signal
import sys
from typing import Annotated

import typer

from coref_features.limits import DEFAULT_CACHE_SIZE, DEFAULT_QUEUE, TEXT_CHARACTERS
from corefkb.cli.options import EncoderOption, KbOption
from corefkb.cli.output import note
from extractors.base.errors import InputError


def serve(
    kb: KbOption = None,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes a free one.")] = 8000,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="COREFKB_TOKEN",
            show_default=False,
            help="Require this bearer token. The variable keeps it out of the process list.",
        ),
    ] = None,
    cache_size: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many terms to keep in memory.")
    ] = DEFAULT_CACHE_SIZE,
    access_log: Annotated[bool, typer.Option("--access-log", help="Log each request.")] = False,
    model: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE",
            show_default=False,
            help="Resolve with `accurate`, or a model that you trained. Repeat it to offer "
            "several. The first is the default, and `fast` is always offered.",
        ),
    ] = None,
    encoder: EncoderOption = None,
    max_text: Annotated[
        int, typer.Option(min=1, metavar="N", help="The most characters of a text to resolve.")
    ] = TEXT_CHARACTERS,
    queue: Annotated[
        int, typer.Option(min=0, metavar="N", help="How many texts may wait. The next gets 429.")
    ] = DEFAULT_QUEUE,
) -> None:
    """Serve features, look-ups and a web page over HTTP.

    It only reads, and takes up each newly published build without a restart.

    Example: `corefkb serve --kb wiki.sqlite --port 8000`
    """
    from coref_features.http.app import create_app
    from coref_features.http.server import listen, make_server, url_of
    from kb.store import open_store

    if token is not None and (not token or token != token.strip() or not token.isprintable()):
        raise InputError("the token must be printable, not empty, and have no space at its ends.")
    logging.basicConfig(stream=sys.stderr, format="%(asctime)s %(levelname)s %(message)s")
    with open_store(kb) as store, listen(host, port) as listener:
        app = create_app(
            store,
            token=token,
            cache_size=cache_size,
            models=model or (),
            encoder=encoder,
            max_text=max_text,
            queue=queue,
        )
        if token is None and not ipaddress.ip_address(listener.getsockname()[0]).is_loopback:
            note("Anyone who can reach this address can read the knowledge base. See --token.")
        note(f"Serving {store.label} at {url_of(listener)} (Ctrl+C stops it)")
        gc.freeze()  # or collecting a large reply's garbage would walk every imported module
        gc.set_threshold(50_000)  # most requests are gone before they have made that many objects
        # The server finishes its requests, then raises the signal again. That is a clean stop.
        for stop in (signal.SIGINT, signal.SIGTERM):
            signal.signal(stop, lambda *_: sys.exit(0))
        make_server(app, access_log=access_log).run([listener])
