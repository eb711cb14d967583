"""Uploads with the real client to a stand-in, and loads the result without the package."""

import json
import sys
from importlib.metadata import version

import pytest
from huggingface_hub import RepoCard
from stand_in_hub import TOKEN, USER, Repo, StandInHub
from support import ANSWERS, WITHOUT_PACKAGE

TEXT = "Il bar ha chiuso, ma il forno no. Forse riaprirà.\nChe peccato!"
MODEL = f"{USER}/dialogic-repertoires"


@pytest.fixture
def hub():
    server = StandInHub()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture
def publish(python, hub, tmp_path):
    def run(*options, owner=USER, token=TOKEN, status=0):
        environment = hub.environment(tmp_path / "publisher", token)
        outcome = python(
            "-m", "dialogic", "publish", "--owner", owner, *options, env=environment, status=status
        )
        assert "Traceback" not in outcome.err and not (token and token in outcome.out + outcome.err)
        return outcome.err

    return run


def standalone_spans(python, hub, tmp_path, repo):
    script = WITHOUT_PACKAGE + (
        "import json; from transformers import pipeline\n"
        f"label = pipeline('dialogic-repertoires', model={repo!r}, trust_remote_code=True)\n"
        f"print(json.dumps(label({TEXT!r})))"
    )
    return json.loads(
        python("-c", script, cwd=tmp_path, env=hub.environment(tmp_path / "reader")).out
    )


def package_spans(**names):
    from transformers import pipeline

    return pipeline("dialogic-repertoires", **names)(TEXT)


def test_publishing_the_shipped_model(publish, python, dialogic, hub, tmp_path):
    publish()
    assert sorted((repo.sdk or "", repo.private) for repo in hub.repos.values()) == [
        ("", True),
        ("gradio", True),
        ("static", True),
        ("static", True),
    ]
    assert f'model="{MODEL}"' in hub.repos["model", MODEL].files["README.md"].decode()
    assert standalone_spans(python, hub, tmp_path, MODEL) == package_spans()

    dialogic("publish", "--owner", USER, "--dry-run", dry := tmp_path / "dry")
    for (_, name), repo in hub.repos.items():
        folder = dry / name.split("/")[1]
        files = (path for path in folder.rglob("*") if path.is_file())
        assert {
            path.relative_to(folder).as_posix(): path.read_bytes() for path in files
        } == repo.files

    publish()
    assert [repo.commits for repo in hub.repos.values()] == [1] * 4


def test_the_task_need_not_be_named_although_the_card_has_another(
    python, hub, dialogic, joint, tmp_path
):
    dialogic(
        "publish",
        "--owner",
        USER,
        "--only",
        "model",
        "--model",
        joint,
        "--dry-run",
        tmp_path / "dry",
    )
    repo = hub.repos["model", MODEL] = Repo(False, None)
    repo.files = {path.name: path.read_bytes() for path in (tmp_path / "dry").glob("*/*")}
    repo.files["README.md"] = b"---\npipeline_tag: token-classification\n---\n"
    script = (
        "import json; from transformers import pipeline\n"
        f"print(json.dumps(pipeline(model={MODEL!r}, trust_remote_code=True)({TEXT!r})))"
    )
    for first in ("import dialogic\n", WITHOUT_PACKAGE):
        outcome = python("-c", first + script, cwd=tmp_path, env=hub.environment(tmp_path / "home"))
        assert json.loads(outcome.out) == package_spans(model=str(joint))


def test_published_metrics_stand_alone(publish, python, hub, tmp_path):
    publish("--only", "metrics", "--public")
    cards = [repo.files["README.md"].decode() for repo in hub.repos.values()]
    examples = "".join(card.split("```python\n")[2].split("```")[0] for card in cards)
    assert examples.count(f'evaluate.load("{USER}/') == examples.count("assert ") == 2
    python("-c", WITHOUT_PACKAGE + examples, cwd=tmp_path, env=hub.environment(tmp_path / "reader"))
    assert "is public, so nothing was uploaded" in publish("--only", "metrics", status=2)


def test_failures_are_explained_and_can_be_retried(publish, hub):
    only = "--only", "metrics"
    assert "No Hub token" in publish(*only, token="", status=2)
    assert "does not accept the token" in publish(*only, token="hf_wrong", status=2)
    assert "The Hub refused" in publish(*only, owner="stranger", status=2)
    hub.hang_up_on = "/commit/"
    assert "The connection to the Hub failed" in publish(*only, status=2)
    hub.hang_up_on = None
    publish(*only)
    assert [repo.commits for repo in hub.repos.values()] == [1, 1]


def test_a_script_pushes_the_model_and_no_token(python, hub, tiny_encoder, tmp_path):
    environment = hub.environment(tmp_path / "home", token="")
    flags = (
        "--model_name_or_path",
        tiny_encoder,
        "--output_dir",
        tmp_path / "mine",
        "--max_steps",
        2,
    )
    outcome = python("run_joint.py", *flags, "--push_to_hub", "--hub_token", TOKEN, env=environment)
    repo = hub.repos["model", f"{USER}/mine"]
    assert repo.private and not any(
        "checkpoint-" in name or name.endswith(".bin") for name in repo.files
    )
    written = (path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert not any(
        TOKEN.encode() in content
        for content in (*written, outcome.err.encode(), outcome.out.encode())
    )
    command = "-m", "dialogic", "label", ANSWERS, "--keep-spans", "--model", f"{USER}/mine"
    assert "Non saprei." in python(*command, env=hub.environment(tmp_path / "reader")).out


def test_one_command_trains_and_pushes_the_pair(python, hub, tiny_encoder, tmp_path):
    (config := tmp_path / "tiny.json").write_text(
        json.dumps({"model_name_or_path": str(tiny_encoder)})
    )
    configs = "--segmentation_config", config, "--classification_config", config
    flags = (
        "--output_dir",
        tmp_path / "run",
        "--max_steps",
        2,
        "--push_to_hub",
        "--hub_model_id",
        "pair",
    )
    python("run_two_stage.py", *configs, *flags, env=hub.environment(tmp_path / "home"))
    expected = package_spans(
        model=str(tmp_path / "run" / "classifier"), segmenter=tmp_path / "run" / "segmenter"
    )
    assert standalone_spans(python, hub, tmp_path, f"{USER}/pair") == expected


def test_a_topic_model_is_pushed_without_its_pairs(python, hub, tiny_encoder, tmp_path):
    flags = "--model_name_or_path", tiny_encoder, "--output_dir", tmp_path / "run", "--max_steps", 2
    command = "run_topic_segmentation.py", *flags, "--num_pairs", 20, "--methods", "pair"
    python(*command, "--push_to_hub", env=hub.environment(tmp_path / "home"))
    repo = hub.repos["model", f"{USER}/dialogic-topics-news"]
    assert repo.private and "model.safetensors" in repo.files
    assert not [name for name in repo.files if name.endswith(".tsv")]


def test_public_makes_a_private_repo_public(publish, hub):
    assert "(private)" in publish("--only", "metrics")
    assert "(public)" in publish("--only", "metrics", "--public")
    assert [repo.private for repo in hub.repos.values()] == [False, False]


def test_the_space_names_our_python_and_may_need_a_plan(publish, dialogic, hub, joint, tmp_path):
    dialogic("publish", "--owner", USER, "--model", joint, "--dry-run", tmp_path / "dry")
    card = RepoCard.load(tmp_path / "dry" / "dialogic-repertoires-demo" / "README.md")
    assert card.data["python_version"] == "{}.{}".format(*sys.version_info)
    requirements = tmp_path / "dry" / "dialogic-repertoires-demo" / "requirements.txt"
    pins = dict(line.split("==") for line in requirements.read_text().split())
    assert pins == {name: version(name).partition("+")[0] for name in pins}
    assert pins["gradio"] == card.data["sdk_version"]
    hub.paid_plan = False
    assert "paid plan" in publish("--only", "space", "--model", joint, status=2)


def test_an_update_removes_our_old_files_and_no_others(publish, hub, joint):
    repo = hub.repos["space", f"{MODEL}-demo"] = Repo(True, "gradio")
    old = "dialogic/rendering/messages/gone.py", "dialogic/model/segmenter/config.json", "notes.md"
    repo.files = dict.fromkeys(old, b"old")
    publish("--only", "space", "--model", joint)
    assert [name for name in old if name in repo.files] == ["notes.md"]
    assert "dialogic/__init__.py" in repo.files


def test_the_pipeline_passes_on_the_hub_options(python, hub, joint, stages, tmp_path):
    """Private repos, a token that is only an argument, and a cache that is not the default."""
    for name, folder in (("joint", joint), ("cut", stages[0]), ("name", stages[1])):
        repo = hub.repos["model", f"{USER}/{name}"] = Repo(True, None)
        repo.files = {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    revision = hub.repos["model", f"{USER}/joint"].sha
    script = f"""
import json, dialogic, huggingface_hub
from transformers import pipeline
download, asked = huggingface_hub.snapshot_download, []
spy = lambda *a, **k: asked.append(k.get("revision")) or download(*a, **k)
huggingface_hub.snapshot_download = spy
results = []
for local in (False, True):
    hub = dict(token={TOKEN!r}, model_kwargs=dict(cache_dir="mine"), local_files_only=local)
    pair = pipeline("dialogic-repertoires", "{USER}/name", segmenter="{USER}/cut", **hub)
    hub = dict(hub, model_kwargs=dict(cache_dir="mine"), revision={revision!r})
    fast = pipeline(model="{USER}/joint", backend="onnx", trust_remote_code=True, **hub)
    results.append([pair({TEXT!r}), fast({TEXT!r})])
print(json.dumps([results, asked]))
"""
    environment = hub.environment(tmp_path / "home", token="")
    results, asked = json.loads(python("-c", script, cwd=tmp_path, env=environment).out)
    pair = package_spans(model=str(stages[1]), segmenter=stages[0])
    assert results == [[pair, package_spans(model=str(joint), backend="onnx")]] * 2
    assert asked == [None, revision] * 2
    assert not list((tmp_path / "home").rglob("*.safetensors"))
