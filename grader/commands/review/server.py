"""This module is the web server of `grader review`.

It listens on loopback only. Every address starts with a secret that only the person who started
it is told, so neither other users of the machine nor other web pages can use it.
"""

import logging
import secrets
import socket
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress

import flask
import msgspec
from msgspec import Struct
from waitress.server import create_server

from grader.commands.review.folder import ReviewFolder
from grader.commands.review.state import state_of
from grader.core.errors import GraderFault, UserError, describe_error
from grader.marking.edits import Edit
from grader.report.html import review_page, review_panes

_HOST = "127.0.0.1"
_PORTS = range(20_000, 30_000)
_LARGEST_REQUEST = 16 << 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_REFUSED = "This address is not valid. Open the one that grader review printed in the terminal.\n"


class _Request(Struct):
    key: str  # of the class that the edits were made for
    edits: list[tuple[str, msgspec.Raw]]  # each with an id


def serve(folder: ReviewFolder, on_ready: Callable[[str], None]) -> None:
    """Serve the folder until the process is interrupted. `on_ready` gets the address."""
    secret, stop = secrets.token_urlsafe(24), threading.Event()
    updater = threading.Thread(target=folder.keep_reports_updated, args=(stop,), daemon=True)
    logging.getLogger("waitress").setLevel(logging.ERROR)  # It warns of every queued request.
    with _listen(folder) as listener, suppress(KeyboardInterrupt):
        server = create_server(
            _application(folder, secret), sockets=[listener], max_request_body_size=_LARGEST_REQUEST
        )
        updater.start()
        on_ready(f"http://{_HOST}:{listener.getsockname()[1]}/{secret}/")
        server.run()
    stop.set()


def _listen(folder: ReviewFolder) -> socket.socket:
    """Listen on the folder's usual port. A browser keeps unsent edits for one port only."""
    usual = _PORTS[zlib.crc32(folder.grading().key.encode()) % len(_PORTS)]
    with suppress(OSError):
        return socket.create_server((_HOST, usual))
    return socket.create_server((_HOST, 0))


def _application(folder: ReviewFolder, secret: str) -> flask.Flask:
    app, request = flask.Flask(__name__, static_folder=None), flask.request

    @app.before_request
    def admit() -> flask.Response | None:
        given = request.path.removeprefix("/").partition("/")[0]
        is_local = request.host.rpartition(":")[0] in (_HOST, "localhost")
        is_known = secrets.compare_digest(given.encode(errors="replace"), secret.encode())
        return None if is_local and is_known else _text(_REFUSED, 403)

    @app.after_request
    def protect(response: flask.Response) -> flask.Response:
        response.headers.update(_HEADERS)
        return response

    for kind in (UserError, GraderFault, OSError):
        app.register_error_handler(kind, lambda error: _text(describe_error(error), 503))

    @app.get(f"/{secret}/")
    def page() -> str:
        graded, _, key = folder.grading()
        return review_page(graded.results, key)

    @app.get(f"/{secret}/state")
    def state() -> flask.Response:
        if request.args.get("version") == folder.version:
            return _text("", 204)
        return _json(state_of(folder, request.args.get("student", "")))

    @app.get(f"/{secret}/student")
    def student() -> flask.Response:
        for grade in folder.grading().graded.results.grades:
            if grade.id == request.args.get("id"):
                code, results = review_panes(grade.with_details())
                return _json({"files": grade.files_digest, "code": code, "results": results})
        return _text("This student is no longer in the class.", 404)

    @app.post(f"/{secret}/edits")
    def edits() -> flask.Response:
        try:
            sent = msgspec.json.decode(request.get_data(), type=_Request)
        except (ValueError, msgspec.DecodeError) as error:
            return _text(f"The request cannot be read: {error}", 400)
        if sent.key != folder.grading().key:
            return _text("The folder now holds another assignment. Reload this page.", 409)
        readable, refusals = [], []
        for identifier, edit in sent.edits:
            try:
                readable.append((identifier, msgspec.json.decode(edit, type=Edit)))
            except (ValueError, msgspec.DecodeError) as error:
                refusals.append(f"A change could not be read: {error}")
        return _json({"refusals": refusals + folder.save(readable)})

    @app.get(f"/{secret}/reports/<path:name>")
    def report(name: str) -> flask.Response:
        if not name.endswith(".html"):
            flask.abort(404)
        folder.update_reports()
        return flask.send_from_directory(folder.path.resolve(), name)

    return app


def _json(value: object) -> flask.Response:
    return flask.jsonify(msgspec.to_builtins(value))


def _text(text: str, status: int) -> flask.Response:
    return flask.Response(text, status, mimetype="text/plain")
