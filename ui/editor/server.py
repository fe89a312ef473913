"""The editor's routes. They are for its own page alone, and are no public interface."""

from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge

from ...adapters.scenarios.bundled import examples
from ...adapters.scenarios.sources import MAX_MEGABYTES, Source, read_source, source_of
from ...checking.settings import Settings
from ...core.errors import FieldError, ScenarioError
from ...core.scenario import Scenario
from ...experiments.generation.generating import generate
from ..views import player
from ..views.search import page as search_page
from . import drafts, rewriting
from .named_file import ConflictError, NamedFile
from .previews import preview_of
from .tasks import TASKS, heuristics_of, searching_with
from .work import Desk

Reply = dict[str, Any]

HOST = "127.0.0.1"
_SIZE_OPTIONS = ("family", "rows", "cols", "trucks", "people")
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


def create_app(file: NamedFile | None, desk: Desk) -> Flask:
    app = Flask(__name__)
    app.config.update(MAX_CONTENT_LENGTH=MAX_MEGABYTES * 2**20, TRUSTED_HOSTS=[HOST, "localhost"])
    _guard(app)
    _explain_errors(app)
    _serve_page(app)
    _serve_scenarios(app, file)
    _serve_work(app, desk)
    return app


def _guard(app: Flask) -> None:
    @app.before_request
    def refuse_other_sites() -> None:
        """Flask refuses other hosts, and with them a foreign name that is made to point at loopback."""
        is_own = request.origin in (None, f"http://{request.host}")
        if not is_own or request.headers.get("Sec-Fetch-Site", "none") not in ("none", "same-origin"):
            abort(403, "the editor answers only its own page")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response


def _explain_errors(app: Flask) -> None:
    @app.errorhandler(ScenarioError)
    def bad_input(error: ScenarioError) -> tuple[Reply, int]:
        cause = error.__context__ if isinstance(error.__context__, FieldError) else error
        return {"error": str(error), "field": next(iter(getattr(cause, "place", ())), None)}, 422

    @app.errorhandler(ConflictError)
    def conflict(error: ConflictError) -> tuple[Reply, int]:
        return {"error": str(error), "conflict": error.cause}, 409

    @app.errorhandler(HTTPException)
    def refused(error: HTTPException) -> tuple[Reply, int]:
        too_large = isinstance(error, RequestEntityTooLarge)
        why = f"the file is larger than the limit of {MAX_MEGABYTES} MB" if too_large else error.description
        return {"error": why}, error.code or 500


def _serve_page(app: Flask) -> None:
    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.get("/player/player.js")
    def player_scripts() -> Response:
        return Response(player.joined(player.SCRIPTS), mimetype="text/javascript")

    @app.get("/player/player.css")
    def player_styles() -> Response:
        return Response(player.joined(player.STYLES), mimetype="text/css")


def _serve_scenarios(app: Flask, file: NamedFile | None) -> None:
    bundled = {name: example for name, example in examples().items() if example.kind in drafts.EDITABLE}

    @app.get("/api/start")
    def start() -> Reply:
        listed = [{"name": name, "kind": it.kind, "summary": it.summary} for name, it in bundled.items()]
        reply: Reply = {"file": None, "draft": None, "examples": listed}
        if file is None:
            return reply
        if file.is_savable:
            reply |= {"file": file.name, "identity": file.identity}
        try:
            version, source, scenario = file.contents()
        except ScenarioError as error:  # no file has this version, so that no save replaces it
            return reply | {"version": "unreadable", "fault": str(error)}
        return reply | {"version": version} | (_opened(source, scenario) if source and scenario else {})

    def draft_in(source: Source) -> Reply:
        return _opened(source, drafts.from_source(source))

    @app.get("/api/examples/<name>")
    def example(name: str) -> Reply:
        if name not in bundled:
            abort(404, "there is no such example")
        return draft_in(read_source(str(bundled[name].file)))

    @app.post("/api/open")
    def open_upload() -> Reply:
        """The name gives only the format and the scenario's name. Nothing is read from the disk."""
        return draft_in(source_of(request.get_data(), Path(Path(request.args.get("name", "untitled")).name)))

    @app.post("/api/random")
    def random_scenario() -> Reply:
        if (kind := _given("kind", str)) not in drafts.EDITABLE:
            abort(400, "the editor has no such kind")
        sizes = {key: value for key, value in _given("sizes", dict).items() if key in _SIZE_OPTIONS}
        return drafts.draft_of(generate(kind, seed=_given("seed", int), **sizes)[0])

    @app.post("/api/preview")
    def preview() -> Reply:
        return preview_of(drafts.from_draft(_given("draft", dict)))

    @app.post("/api/text")
    def text() -> Reply:
        scenario = drafts.from_draft(_given("draft", dict))
        return {"text": rewriting.exported(scenario, _given("name", str), _origin())}

    @app.post("/api/save")
    def save() -> Reply:
        if file is None or not file.is_savable:
            raise ConflictError("other-file", "the editor was restarted with no file to save to")
        scenario = drafts.from_draft(_given("draft", dict))
        return {"version": file.save(scenario, _given("file", str), _given("version", str), _origin())}


def _opened(source: Source, scenario: Scenario) -> Reply:
    """The page hands the origin back with a download, which then keeps its comments."""
    origin = {"name": source.file.name, "text": source.text, "notes": rewriting.notes_of(source, scenario)}
    return {"draft": drafts.draft_of(scenario), "origin": origin}


def _origin() -> Source | None:
    match request.get_json().get("origin"):
        case {"name": str(name), "text": str(text)}:
            return Source(text, Path(Path(name).name))
    return None


def _serve_work(app: Flask, desk: Desk) -> None:
    @app.get("/search/search.js")
    def search_scripts() -> Response:
        own = (file for file in search_page.SCRIPTS if file not in player.SCRIPTS)
        return Response(player.joined(own), mimetype="text/javascript")

    @app.get("/search/search.css")
    def search_styles() -> Response:
        own = (file for file in search_page.STYLES if file not in player.STYLES)
        return Response(player.joined(own), mimetype="text/css")

    @app.get("/api/heuristics")
    def heuristics() -> Reply:
        return {kind: heuristics_of(kind) for kind in drafts.EDITABLE}

    @app.post("/api/work")
    def begin() -> Reply:
        if (name := _given("task", str)) not in (*TASKS, "search"):
            abort(400, "there is no such task")
        settings = Settings(time_limit=_given("time_limit", int | float), seed=_given("seed", int))
        scenario = drafts.from_draft(_given("draft", dict))
        task = TASKS.get(name) or searching_with(_given("heuristics", list), scenario.kind)
        return {"number": desk.begin(task, scenario, settings)}

    @app.get("/api/work/<int:number>")
    def state(number: int) -> Reply:
        return desk.find(number).state(request.args.get("seen", 0, int))

    @app.post("/api/work/<int:number>/cancel")
    def cancel(number: int) -> Reply:
        desk.find(number).cancel()
        return {}


def _given(key: str, expected: Any) -> Any:
    body = request.get_json()
    if not (isinstance(body, dict) and isinstance(body.get(key), expected)):
        raise FieldError(f"'{key}' is missing or of the wrong type", (key,))
    return body[key]
