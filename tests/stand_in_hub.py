"""As much of the Hub's HTTP interface as an upload and a download use, on loopback."""

import base64
import hashlib
import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import yaml

TOKEN = "hf_standInToken0123456789"
USER = "someone"


def _sha1(content):
    return hashlib.sha1(b"blob %d\0%s" % (len(content), content)).hexdigest()


class Repo:
    def __init__(self, private, sdk):
        self.private, self.sdk, self.files, self.large, self.commits = private, sdk, {}, set(), 0

    @property
    def sha(self):
        return _sha1(
            repr(sorted((name, _sha1(data)) for name, data in self.files.items())).encode()
        )

    def oid(self, name):
        content = self.files[name]
        return hashlib.sha256(content).hexdigest() if name in self.large else _sha1(content)


class StandInHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.repos, self.blobs = {}, {}  # repos by (type, id), large files by SHA-256
        self.hang_up_on = None  # a part of a path
        self.paid_plan = True
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def environment(self, home, token=TOKEN):
        """For a client with an empty cache."""
        return {
            "HF_ENDPOINT": self.url,
            "HF_EVALUATE_ENDPOINT": self.url,
            "HF_HOME": str(home),
            "HF_TOKEN": token,
            "HF_HUB_OFFLINE": "0",
            "HF_EVALUATE_OFFLINE": "0",
            "HF_HUB_DISABLE_XET": "1",
            "HF_HUB_DISABLE_TELEMETRY": "1",
            "HF_UPDATE_DOWNLOAD_COUNTS": "0",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def reply(self, body, status=200, **headers):
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        headers = {"Content_Length": len(content), "Content_Type": "application/json", **headers}
        for name, value in headers.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(content)

    def do_GET(self):
        hub, path = self.server, unquote(urlsplit(self.path).path)
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if hub.hang_up_on and hub.hang_up_on in path:
            return None
        if path.startswith("/storage/"):  # a signed address, which gets no token
            hub.blobs[hashlib.sha256(self.body).hexdigest()] = self.body
            return self.reply(b"")
        signed_in = self.headers.get("Authorization") == f"Bearer {TOKEN}"
        found = re.fullmatch(r"/(?:api/)?(?:(model|space)s/)?([^/]+/[^/]+?)(?:\.git)?(/.*)?", path)
        repo = found and hub.repos.get((found[1] or "model", found[2]))
        if not signed_in and not (repo and not repo.private and self.command != "POST"):
            return self.reply({"error": "Invalid credentials"}, 401)
        if path == "/api/whoami-v2":
            return self.reply({"name": USER, "type": "user", "orgs": []})
        if path == "/api/repos/create":
            return self.create(json.loads(self.body))
        if path == "/api/validate-yaml":
            return self.validate(json.loads(self.body))
        if not repo:
            return self.reply({"error": "Repository not found"}, 404, X_Error_Code="RepoNotFound")
        action, _, rest = (found[3] or "/revision")[1:].partition("/")
        return getattr(self, action)(repo, found[2], rest.partition("/")[2])

    do_HEAD = do_POST = do_PUT = do_GET

    def create(self, asked):
        kind, name = asked.get("type", "model"), f"{asked['organization'] or USER}/{asked['name']}"
        url = f"{self.server.url}/{'spaces/' * (kind == 'space')}{name}"
        if not name.startswith(USER + "/"):
            return self.reply({"error": "You don't have the rights to create a repo here"}, 403)
        if asked.get("sdk") == "gradio" and not self.server.paid_plan:
            return self.reply({"error": "Payment required"}, 402)
        if (kind, name) in self.server.repos:
            return self.reply({"error": "You already created this repo", "url": url}, 409)
        self.server.repos[kind, name] = Repo(asked.get("visibility") == "private", asked.get("sdk"))
        return self.reply({"url": url})

    def validate(self, asked):
        metadata = yaml.safe_load(asked["content"].split("---\n")[1])
        valid = "sdk" in metadata if asked["repoType"] == "space" else "language" in metadata
        self.reply({"errors": [] if valid else [{"message": "incomplete"}]}, 200 if valid else 400)

    def settings(self, repo, *_):
        repo.private = json.loads(self.body)["visibility"] == "private"
        self.reply({})

    def revision(self, repo, name, _):
        siblings = [{"rfilename": each} for each in repo.files]
        about = {"id": name, "sha": repo.sha, "private": repo.private, "siblings": siblings}
        tag = re.search(r"^pipeline_tag: (.+)", repo.files.get("README.md", b"").decode(), re.M)
        self.reply(about | {"pipeline_tag": tag and tag[1]})

    def tree(self, repo, _, folder):
        names = [name for name in repo.files if name.startswith(folder)]
        self.reply(
            [
                {
                    "type": "file",
                    "path": name,
                    "size": len(repo.files[name]),
                    "oid": _sha1(repo.files[name]),
                }
                for name in names
            ]
        )

    def resolve(self, repo, _, name):
        if name not in repo.files:
            return self.reply({}, 404, X_Error_Code="EntryNotFound", X_Repo_Commit=repo.sha)
        return self.reply(repo.files[name], ETag=f'"{repo.oid(name)}"', X_Repo_Commit=repo.sha)

    def preupload(self, repo, *_):
        files = [
            {
                "path": each["path"],
                "uploadMode": "lfs" if each["path"].endswith(".safetensors") else "regular",
                "shouldIgnore": False,
                "oid": repo.oid(each["path"]) if each["path"] in repo.files else None,
            }
            for each in json.loads(self.body)["files"]
        ]
        self.reply({"files": files})

    def info(self, *_):  # the LFS batch
        upload = {"actions": {"upload": {"href": f"{self.server.url}/storage/blob"}}}
        objects = json.loads(self.body)["objects"]
        answers = [each | ({} if each["oid"] in self.server.blobs else upload) for each in objects]
        self.reply({"transfer": "basic", "objects": answers})

    def commit(self, repo, name, _):
        for line in map(json.loads, self.body.splitlines()):
            value = line["value"]
            if line["key"] == "file":
                repo.files[value["path"]] = base64.b64decode(value["content"])
            elif line["key"] == "lfsFile":
                repo.files[value["path"]] = self.server.blobs[value["oid"]]
                repo.large.add(value["path"])
            elif line["key"] == "deletedFile":
                del repo.files[value["path"]]
        repo.commits += 1
        self.reply(
            {"commitOid": repo.sha, "commitUrl": f"{self.server.url}/{name}/commit/{repo.sha}"}
        )
