"""Runs the editor on loopback until Ctrl-C."""

import logging
import socket
from collections.abc import Iterator
from contextlib import contextmanager

from werkzeug.serving import BaseWSGIServer, make_server

from ...core.errors import ScenarioError
from .named_file import NamedFile
from .server import HOST, create_app
from .work import Desk


@contextmanager
def listening(path: str | None, port: int) -> Iterator[BaseWSGIServer]:
    """Port 0 takes any free one. Leaving the block stops the solver too."""
    desk = Desk()
    app = create_app(None if path is None else NamedFile(path), desk)
    logging.getLogger("werkzeug").setLevel(logging.WARNING)  # no line for each request
    try:
        listener = socket.create_server((HOST, port))
    except OSError as error:
        raise ScenarioError(f"port {port} cannot be used ({error.strerror}); try another --port") from None
    with listener, make_server(HOST, port, app, threaded=True, fd=listener.fileno()) as server:
        try:
            yield server
        finally:
            desk.clear()


def address_of(server: BaseWSGIServer) -> str:
    return f"http://{HOST}:{server.socket.getsockname()[1]}/"
