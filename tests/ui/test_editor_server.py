"""What the editor's server refuses, and what it does to the one file that it was given."""

import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

import emberplan
from emberplan.ui.editor.named_file import NamedFile
from emberplan.ui.editor.server import create_app
from emberplan.ui.editor.work import Desk

DRAFT = {"kind": "rescue", "name": "mine", "map": ["T.P"]}


@pytest.fixture
def client_for(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda file=None: create_app(file and NamedFile(file), Desk()).test_client()


def save(client, draft, start=None, **request):
    start = start or client.get("/api/start").json
    body = {"draft": draft, "file": start["identity"], "version": start["version"]}
    return client.post("/api/save", json=body, **request)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Host": "elsewhere.example"}, 400),
        ({"Host": "localhost.elsewhere.example", "Origin": "http://localhost.elsewhere.example"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://localhost:81"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_only_its_own_page_is_answered(client_for, headers, status):
    client = client_for("mine.yaml")
    assert client.get("/api/start", headers=headers).status_code == status
    assert save(client, DRAFT, headers=headers).status_code == status
    assert Path("mine.yaml").exists() == (status == 200)


def test_no_request_chooses_a_heuristic(client_for, monkeypatch):
    begun = []
    monkeypatch.setattr(Desk, "begin", lambda desk, task, scenario, settings: begun.append(settings) or 1)
    request = {"task": "check", "draft": DRAFT, "time_limit": 1, "seed": 0, "heuristic": "cmd:true"}
    assert client_for().post("/api/work", json=request).status_code == 200
    assert [settings.heuristic for settings in begun] == [None]


def test_no_request_reaches_a_file_that_was_not_named(client_for):
    client = client_for()
    Path("private.txt").write_text("T.P")
    Path("assignment").write_text("T.P")
    route = {"kind": "route", "terrain": "private.txt", "start": [0, 0], "goal": [0, 1]}
    assert "cannot show a route" in client.post("/api/text", json={"draft": route, "name": "a"}).json["error"]
    assert "the map is empty" in client.post("/api/open?name=private.txt").json["error"]
    assert client.get("/api/examples/private.txt").status_code == 404
    assert client.get("/api/examples/assignment").json["draft"]["map"] != ["T.P"]
    assert (
        client.get("/static/../server.py").status_code == client.get("/player/__init__.py").status_code == 404
    )
    assert client.post("/api/save", json={"draft": DRAFT}).status_code == 409
    assert (
        client.post("/api/random", json={"kind": "rescue", "seed": 1, "sizes": {"out": "x"}}).status_code
        == 200
    )
    assert client_for("tie").post("/api/save", json={"draft": DRAFT}).status_code == 409
    assert sorted(file.name for file in Path().iterdir()) == ["assignment", "private.txt"]


def test_every_example_survives_a_save(client_for):
    for number, example in enumerate(client_for().get("/api/start").json["examples"]):
        client = client_for(f"{number}.yaml")
        draft = client.get(f"/api/examples/{example['name']}").json["draft"]
        assert save(client, draft).status_code == 200
        saved, original = emberplan.load(f"{number}.yaml"), emberplan.load(example["name"])
        assert (saved.name, saved.horizon, saved.problem) == (
            original.name,
            original.horizon,
            original.problem,
        )


@pytest.mark.parametrize(
    ("name", "text", "kept"),
    [
        (
            "a.yaml",
            "# Week 3\nkind: rescue\nname: 'no: é'\nhorizon: 9\ncharge_pickup_turn: yes\nmap: TP",
            "# Week 3",
        ),
        ("a.txt", "Week 3\n+--+\n|TP|\n+--+\n", "Week 3"),
    ],
)
def test_a_save_keeps_the_heading_and_the_settings(client_for, name, text, kept):
    Path(name).write_text(text, encoding="utf-8")
    before, client = emberplan.load(name), client_for(name)
    for _ in range(2):
        assert save(client, client.get("/api/start").json["draft"]).status_code == 200
    assert emberplan.load(name) == before
    assert Path(name).read_text(encoding="utf-8").startswith(kept + "\n")


def test_a_save_that_would_lose_something_is_refused(client_for):
    Path("a.txt").write_text("TP")
    client = client_for("a.txt")
    assert "use YAML" in save(client, DRAFT | {"horizon": 5}).json["error"]
    assert "holds a rescue" in save(client, {"kind": "parking", "size": 4}).json["error"]
    start = client.get("/api/start").json
    Path("a.txt").write_text("T..P")
    assert "another program" in save(client, DRAFT, start).json["error"]
    assert Path("a.txt").read_text() == "T..P"


@pytest.mark.parametrize(
    ("path", "request_body", "cause"),
    [
        ("work", {"json": []}, "'task' is missing"),
        ("work", {"json": {"task": "native", "draft": DRAFT, "time_limit": -1, "seed": 0}}, "time limit"),
        ("text", {"json": {"draft": DRAFT | {"map": ["T" * 65]}, "name": "a"}}, "the limit is 64"),
        ("text", {"json": {"draft": {"kind": "parking", "size": 1001}, "name": "a"}}, "the limit is 1,000"),
        ("open", {"data": b"." * (2**23 + 1)}, "the limit of 8 MB"),
    ],
)
def test_bad_requests_get_words(client_for, path, request_body, cause):
    reply = client_for().post(f"/api/{path}", **request_body)
    assert 400 <= reply.status_code < 500
    assert cause in reply.json["error"]


def test_the_command_refuses_what_it_cannot_serve(cli):
    Path("bad.txt").write_text("TX")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for arguments, cause in (
            (["bad.txt"], "bad.txt: line 1"),
            (["hill"], "cannot show a route"),
            (["nowhere/a.txt"], "no folder"),
            (["--port", taken.getsockname()[1]], "try another --port"),
        ):
            finished = cli("edit", *arguments)
            assert (finished.code, cause in finished.err) == (2, True)


def test_the_command_serves_until_ctrl_c(tmp_path):
    command = [sys.executable, "-P", "-m", "emberplan", "edit", "--no-browser"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:")
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address) as reply:
                assert b"<title>emberplan</title>" in reply.read()
        finally:
            process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    assert process.returncode == 130


def test_a_first_row_of_wall_is_not_saved_again_as_a_comment(tmp_path):
    file = tmp_path / "walled.txt"
    file.write_text("#..\nT.P\n")
    named = NamedFile(str(file))
    version, _, scenario = named.contents()
    named.save(scenario, named.identity, version)
    assert file.read_text().count("#") == 1
    assert emberplan.load(file).problem.rows == ("#..", "T.P")
