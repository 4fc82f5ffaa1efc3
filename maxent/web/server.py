"""Serves the page to the browser of this machine, and to nobody else."""

from __future__ import annotations

import mimetypes
import operator
import secrets
import signal
import socket
import threading
import webbrowser
from contextlib import suppress
from functools import partial

import waitress
from flask import Flask, Response, abort, render_template, request
from werkzeug.exceptions import Forbidden, HTTPException, SecurityError
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from fsa import limits
from fsa.errors import InputError
from fsa.files import PathLike, write_text
from maxent.web.jobs import Jobs
from maxent.web.listing import listing
from maxent.web.views import page
from maxent.web.workspace import Workspace

_LOOPBACK, _USUAL_PORT = "127.0.0.1", 8642
_HEADERS = {
    # Typeset tableaux and plots carry their own styles. No script may stand in a page.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_WITHOUT_KEY = Forbidden(
    "This address lacks the page's key, which is new each time. Open the whole address that "
    "phonofsa serve has printed. Your earlier work is there, under Workspace."
)


def serve(
    port: int | None = None, *, browser: bool = True, workspace: PathLike | None = None
) -> None:
    """Serve the local page until Ctrl-C, at an address that has a new secret key in it.

    Jobs run in other processes, so a script calls this under `if __name__ == "__main__":`.

    Args:
        port: The port to listen on. By default 8642, or any free one if that is taken.
        browser: Whether to open the page in the web browser.
        workspace: The folder that keeps the lists, models and results. By default it is in the
            user's data folder.

    Example:
        >>> maxent.serve(port=8000)  # doctest: +SKIP
    """
    with _listening(port) as listener:
        jobs, key = Jobs(Workspace(workspace)), secrets.token_urlsafe(16)
        port, folder = listener.getsockname()[1], jobs.workspace.folder
        address, opener = f"http://{_LOOPBACK}:{port}/{key}/", folder / f"open-{port}.html"
        # A cookie would also be sent to every other user's port on this machine. A path is not.
        keyed = DispatcherMiddleware(_WITHOUT_KEY, {f"/{key}": create_app(jobs)})
        server = waitress.create_server(keyed, sockets=[listener], threads=8)
        if threading.current_thread() is threading.main_thread():
            # However the process is asked to end, its jobs then keep what they have.
            for name in "SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK":
                if hasattr(signal, name):  # only Windows has the last, and it lacks SIGHUP
                    signal.signal(getattr(signal, name), signal.default_int_handler)
        try:
            print(f"The page is at {address} until you press Ctrl-C.")
            print(f"Your work is kept in {folder}", flush=True)
            if browser:
                # Any user can list the browser's arguments, so it is given a private file.
                write_text(opener, f'<meta http-equiv="refresh" content="0; url={address}">')
                opening = partial(webbrowser.open, opener.as_uri())
                threading.Thread(target=opening, daemon=True).start()
            server.run()
        finally:
            opener.unlink(missing_ok=True)
            jobs.close()


def _listening(port: int | None) -> socket.socket:
    """A socket on the loopback interface."""
    if port is None:
        with suppress(InputError):
            return _listening(_USUAL_PORT)
    try:
        return socket.create_server((_LOOPBACK, port or 0))
    except (OSError, OverflowError):
        cause = f"port {port} is in use or not allowed; choose another `port`, or leave it out"
        raise InputError(cause) from None


def create_app(jobs: Jobs) -> Flask:
    """The page as a WSGI application."""
    # Windows's registry may call scripts plain text, which `nosniff` forbids a browser to run.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__name__)
    app.config.update(
        # Any other name may be a site's own, which it has pointed at this machine.
        TRUSTED_HOSTS=[_LOOPBACK, "localhost"],
        MAX_CONTENT_LENGTH=limits.UPLOAD_BYTES,
        MAX_FORM_MEMORY_SIZE=limits.UPLOAD_BYTES,
    )
    app.extensions.update(jobs=jobs, examples={})
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True}
    app.jinja_env.tests["containing"] = operator.contains
    app.register_blueprint(page)
    app.register_blueprint(listing)
    app.before_request(_refuse_other_sites)
    app.after_request(_with_headers)
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(InputError, _refusal)
    return app


def _refuse_other_sites() -> None:
    """Browsers say where a request comes from, and no page can make them say otherwise."""
    own = request.host_url.rstrip("/")
    site, origin = request.headers.get("Sec-Fetch-Site", "none"), request.origin or own
    # The file that opens the browser counts as another site, and leads to the first screen.
    is_opening = request.path == "/" and request.headers.get("Sec-Fetch-Dest") == "document"
    if (site not in ("none", "same-origin") and not is_opening) or origin != own:
        abort(403, "another site sent you here; type this page's address into the browser yourself")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    if request.endpoint != "static":  # Back must show a job's own form, and not a later draft
        response.cache_control.no_store = True
    return response


def _refusal(error: HTTPException | InputError) -> HTTPException | tuple[str, int]:
    """The page that says why a request was not carried out."""
    if isinstance(error, SecurityError):  # under another host's name, it has no links to offer
        return error
    if isinstance(error, InputError):
        message, status = str(error), 400
    elif error.code == 413:
        most = limits.UPLOAD_BYTES
        message, status = f"an upload may have {most:,} bytes; use the command for more", 413
    else:
        message, status = error.description or "", error.code or 500
    return render_template("refusal.html", message=message), status
