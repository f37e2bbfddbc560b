"""Running the app on a socket."""

import socket

import uvicorn
from starlette.types import ASGIApp

from extractors.base.errors import InputError

_SECONDS_TO_FINISH = 8  # for requests under way, so that the process is gone within ten


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 takes any that is free."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, UnicodeError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"cannot listen on {host} port {port}: {cause}. Choose another with --host and --port."
        ) from None
    # Connections inherit this. Without it, each small reply waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def make_server(app: ASGIApp, *, access_log: bool = False) -> uvicorn.Server:
    """A server to `run([listener])`. In the main thread it stops cleanly on SIGINT and SIGTERM."""
    config = uvicorn.Config(
        app,
        log_level="info" if access_log else "warning",
        access_log=access_log,
        server_header=False,
        # Longer than clients keep an idle connection, so that none writes to one that is closing.
        timeout_keep_alive=75,
        timeout_graceful_shutdown=_SECONDS_TO_FINISH,
    )
    return uvicorn.Server(config)
