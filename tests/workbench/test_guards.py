"""Who is let in, what leaves the server, and what stays on the disk."""

import json
import re

import pytest
from studies import code, contents, survey

from dialogic.inference.repertoires import LABELS
from dialogic.operations.scratch import remove_leftovers, scratch_folder
from dialogic.study.files import read_study
from dialogic.workbench import uploads
from dialogic.workbench.routes import coding, listing, results, start, study, team

STUDY_ROUTES = [
    (method, route.path)
    for module in (coding, listing, results, study, team)
    for route in module.router.routes
    for method in route.methods
]
OPEN_TO_THE_BLIND = {
    "",
    "/status",
    "/labelling",
    "/text",
    "/talk",
    "/decide",
    "/history",
    "/blind/end",
}
OPEN_TO_THE_BLIND |= {"/undo", "/redo"}
CSV = b"Testo\nMi chiamo Bianchi e abito qui.\n"


def test_no_request_passes_without_the_token(server):
    paths = [("GET", each) for each in ("/", "/main.js", "/palette.css", "/nothing")]
    paths += [(*route.methods, f"/api{route.path}") for route in start.router.routes]
    paths += [(method, server.study + path) for method, path in STUDY_ROUTES]
    wrong = {"Cookie": f"dialogic-{server.port}={server.token[:-1]}"}
    for method, path in paths:
        for query, headers in (("", {}), ("", wrong), ("?token=", {}), ("?token=%C3%A8", {})):
            reply = server.send(path + query, None, headers, method)
            assert (reply.status, reply.headers["Set-Cookie"]) == (403, None), path


def test_the_address_sets_a_cookie_and_a_strict_policy(server):
    reply = server.send(f"/?token={server.token}", headers={})
    cookie, *attributes = reply.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes) and len(server.token) >= 43
    for path in ("/", "/main.js", server.study):
        reply = server.send(path, headers={"Cookie": cookie})
        policy = reply.headers["Content-Security-Policy"]
        assert (reply.status, reply.headers["Cache-Control"]) == (200, "no-store")
        assert "default-src 'none'" in policy and "unsafe" not in policy


@pytest.mark.parametrize(
    "header",
    [
        ("Host", "example.invalid:{port}"),
        ("Host", "127.0.0.1.example.invalid:{port}"),
        ("Host", "127.0.0.1"),
        ("Origin", "http://example.invalid"),
        ("Origin", "http://127.0.0.1:1"),
        ("Origin", "null"),
    ],
)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(server, header):
    headers = server.cookie | {header[0]: header[1].format(port=server.port)}
    assert server.send(f"/api/start?token={server.token}", headers=headers).status == 403


def test_a_page_on_another_port_cannot_use_the_cookie(server):
    assert server.send("/", headers=server.cookie | {"Sec-Fetch-Site": "same-site"}).status == 403


def test_only_the_pages_own_files_are_served(server):
    for path in ("/../app.py", "/%2e%2e/app.py", "/docs", "/openapi.json"):
        assert server.send(path).status == 404


def test_a_blind_coder_is_sent_no_label(server):
    code(opened := server.studies.open(server.path).study, 1, "note", note="riservata")
    code(opened, 1, "accept_text")
    server("/blind", {"coder": "Bice", "size": 1, "keep_cuts": True})
    server.coder = "Bice"
    text = server.text()
    sent = [text, server("/history", {"record": 1, "start": 0, "end": 99}), server("/status", {})]
    sent.append(server.decide(text, kind="split", at=3))
    assert text["record"] == 1 and len(text["spans"]) == 2
    visible = json.dumps(sent) + bytes.fromhex(text["seen"]).decode()
    assert not re.search("|".join([*LABELS, "riservata", "score"]), visible)
    assert server("/text", {"record": 2}, 400)["code"] == "record_missing"
    for method, path in STUDY_ROUTES:
        if path not in OPEN_TO_THE_BLIND:
            assert server(path, {} if method == "POST" else None, 403)["code"] == "coding_blind"
    server("/blind/end", {})
    assert server.text(1)["spans"][0]["label"] == "description"


def test_an_upload_leaves_no_copy_behind(server, temporary):
    key = server.upload("../../risposte.csv", CSV)
    assert server("/api/preview", {"upload": key})["total"] == 1
    assert list(temporary.iterdir()) == []
    server("/api/studies", {"name": "../fuori", "files": [{"upload": key}]})
    holding = [
        path
        for path in temporary.parent.rglob("*")
        if path.is_file() and b"Bianchi" in path.read_bytes()
    ]
    assert [(path.parent, path.suffix) for path in holding] == [
        (server.studies.folder, ".dialogic")
    ]
    assert server("/api/preview", {"upload": key}, 400)["message"].startswith("Il file non è più")


def test_uploads_stop_at_the_limit(server, monkeypatch):
    monkeypatch.setattr(uploads, "MAX_UPLOAD_BYTES", len(CSV) + 10)
    undeclared = iter([CSV, CSV])  # sent in chunks, with no length
    assert server.send("/api/uploads", undeclared).status == 413
    key = server.upload("a.csv", CSV)
    assert server.send("/api/uploads", CSV).status == 413
    server.send(f"/api/uploads/{key}", method="DELETE")
    assert server.send("/api/uploads", CSV).status == 200


def test_what_a_killed_process_left_is_removed_and_what_is_in_use_stays(temporary):
    (left := temporary / "dialogic-workbench-killed" / "files").mkdir(parents=True)
    (left / "risposte.csv").write_bytes(CSV)
    with scratch_folder() as in_use:
        remove_leftovers()
        assert list(temporary.iterdir()) == [in_use.parent]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/text", {"record": 2**70}),
        ("/text", {"record": 99}),
        ("/text", {"order": "1; DROP TABLE records"}),
        ("/decide", {"record": 1, "seen": "zz", "decision": {"kind": "label"}}),
        ("/decide", {"record": 1, "seen": b"[0,[]]".hex(), "decision": {"kind": "label"}}),
        ("/search", {"filter": {"state": "x"}}),
        ("/bulk", {"filter": {}, "stamp": "", "label": "sancre"}),
        ("/blind", {"coder": " ", "size": 1}),
        ("/audit", {"size": 99}),
        ("/compare", {"record": 99}),
        ("/settle", {"record": 1, "seen": "", "start": 0, "side": "Bice"}),
        ("/repertoires", {"label": "!", "definition": "", "new": True}),
        ("/repertoires", {"label": "mezza \ud83d", "definition": ""}),
        ("/names/replace", {"name": " ", "replacement": "x", "keys": ["x"]}),
        ("/download", {"what": "records", "suffix": "/../x.csv"}),
        ("/report", {"dates": "decade"}),
        ("/merge", {"upload": "none"}),
        ("/files", {"files": []}),
        ("/api/open", {"path": "\x00"}),
        ("/api/studies/none/text", {}),
    ],
)
def test_a_bad_request_gets_a_message_and_changes_nothing(server, path, body):
    headers = server.cookie | {"Content-Type": "application/json", "X-Coder": "Anna"}
    path = path if path.startswith("/api") else server.study + path
    replies = [
        server.send(path, json.dumps(body), headers | {"X-Language": each}) for each in ("it", "en")
    ]
    italian, english = (json.loads(reply.content)["message"] for reply in replies)
    assert all(400 <= reply.status < 500 for reply in replies)
    assert italian and english and italian != english and "--" not in italian + english
    assert read_study(server.path)[0] == survey()


def test_a_dropped_study_is_copied_and_a_damaged_one_is_not(server):
    stored = server.path.read_bytes()
    broken = server.upload("rotto.dialogic", stored[:9000])
    assert "rotto.dialogic" in server("/api/open", {"upload": broken}, 400)["message"]
    opened = server("/api/open", {"upload": server.upload("Quartiere.dialogic", stored)})
    names = sorted(path.name for path in server.studies.folder.iterdir())
    assert names == ["Quartiere (2).dialogic", "Quartiere.dialogic"]
    assert contents(server.studies.find(opened["id"]).study) == survey()


@pytest.mark.parametrize("name", ["foto.png", "testi.csv", "rotto.xlsx", "a.json", "a.dialogic"])
def test_a_file_that_cannot_be_merged_is_refused_in_italian(server, temporary, name):
    message = server("/merge", {"upload": server.upload(name, CSV)}, 400)["message"]
    assert name in message and not re.search(rf"--|{temporary}|\b(the|is|no)\b", message)
    assert read_study(server.path)[0] == survey() and list(temporary.iterdir()) == []
