"""The explorer's web server. It listens on loopback, reads nothing by path, and writes nothing."""

import inspect
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any

from polyseme.documents.clustering import check_settings
from polyseme.errors import InputError, PolysemeError, SettingError, require
from polyseme.explorer import answers, sense_answers
from polyseme.explorer.study import Study, open_sources
from polyseme.plots import pages

LOOPBACK = "127.0.0.1"
DEFAULT_PORT = 7659
QUESTIONS: dict[str, Callable[..., Any]] = {
    "about": answers.about,
    "suggestions": answers.suggestions,
    "neighbours": answers.neighbours,
    "usage": answers.usage,
    "word-map": answers.word_map,
    "clusters": answers.clusters,
    "document-map": answers.document_map,
    "matches": answers.matches,
    "document": answers.document,
    "ambiguous": sense_answers.ambiguous,
    "senses": sense_answers.senses,
    "senses.tsv": sense_answers.download,
}
MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}


def explore(
    *sources: Any,
    port: int | None = None,
    browser: bool = True,
    ready: Callable[[str], object] = print,
    seed: int = 1,
    **options: Any,
) -> None:
    """Serve the explorer until Ctrl-C. ``ready`` is called with its address.

    ``sources`` are text or a corpus, any number of vectors, or both. Text alone gets vectors
    trained for it. ``options`` are those of `prepare`. For example:
    ``explore("speeches", "speeches.vectors")``.
    """
    uvicorn = require("uvicorn", "explore")
    require("starlette", "explore")
    if not sources:
        raise SettingError("Give text, a corpus or vectors to explore.")
    check_settings(None, seed)
    with listen(port) as listener:
        study = Study(*open_sources(sources, **options), seed=seed)
        config = uvicorn.Config(build_app(study), log_level="warning", timeout_graceful_shutdown=1)
        answers.about(study)
        Thread(target=_work_ahead, args=[study], daemon=True).start()
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        ready(address)
        if browser:  # A text-mode browser would hold this thread until it is closed.
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])


def listen(port: int | None) -> socket.socket:
    """The port asked for. By default the usual one, so that links last, or else any free one."""
    if port is not None and not 0 <= port < 2**16:
        raise SettingError(f"port must be from 0 to 65535, not {port}.")
    try:
        listener = socket.create_server((LOOPBACK, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return listen(0)
        raise SettingError(f"Cannot listen on port {port}: {error.strerror}.") from error
    # Connections inherit this. Without it, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def build_app(study: Study) -> Any:
    """The explorer as an ASGI application."""
    from starlette.applications import Starlette
    from starlette.middleware import Middleware
    from starlette.middleware.trustedhost import TrustedHostMiddleware
    from starlette.requests import Request
    from starlette.responses import JSONResponse, PlainTextResponse, Response
    from starlette.routing import Route

    def asset(path: Path) -> Route:
        content, kind = path.read_bytes(), MEDIA_TYPES[path.suffix]
        url = "/" + path.name.removesuffix("index.html")
        return Route(url, lambda _: Response(content, headers=HEADERS, media_type=kind))

    def question(name: str, answer: Callable[..., Any]) -> Route:
        def respond(request: Request) -> Response:
            # Another site could not read an answer, but it could time one or keep us busy.
            if request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none"):
                return PlainTextResponse("Only the explorer's own page may ask.", 403, HEADERS)
            try:
                result = answer(study, **_arguments(answer, dict(request.query_params)))
            except PolysemeError as error:
                return PlainTextResponse(str(error), 400, HEADERS)
            if isinstance(result, str):
                return Response(result, headers=HEADERS, media_type="text/tab-separated-values")
            return JSONResponse(result, headers=HEADERS)

        return Route(f"/api/{name}", respond)

    files = [*pages.WEB.iterdir(), *(Path(__file__).parent / "web").iterdir()]
    routes = [asset(path) for path in files if path.suffix in MEDIA_TYPES]
    routes += [question(*entry) for entry in QUESTIONS.items()]
    # Without this check, a site whose name is pointed at loopback could read the corpus.
    hosts = Middleware(TrustedHostMiddleware, allowed_hosts=[LOOPBACK, "localhost"])
    return Starlette(routes=routes, middleware=[hosts])


def _arguments(answer: Callable[..., Any], given: dict[str, str]) -> dict[str, Any]:
    """A query string's values, as the types (str or int) that the function's signature names."""
    signature = inspect.signature(answer)
    try:
        signature.bind(None, **given)
        return {name: signature.parameters[name].annotation(text) for name, text in given.items()}
    except (TypeError, ValueError) as error:
        raise InputError(f"This address cannot be read: {error}.") from error


def _work_ahead(study: Study) -> None:
    """Make the maps before they are asked for. A failure is shown to whoever then asks."""
    for answer in (answers.word_map, answers.document_map):
        with suppress(PolysemeError):
            answer(study)
