"""What a release offered and stored. The files beside this one were written by that release."""

import hashlib
import json
import subprocess
import tarfile
from io import BytesIO
from pathlib import Path

import pytest
from support import ROOT, WITHOUT_PACKAGE, cuts_and_labels, read_jsonl

FILES = Path(__file__).parent / "479e1d7"
TEXT = "Il bar ha chiuso, ma il forno no. Forse riaprirà."


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """Its source, its checkpoint and its soft labels."""
    command = ["git", "archive", FILES.name, "dialogic", "soft_labels"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True)
    if done.returncode:
        pytest.skip("needs the git history")
    folder = tmp_path_factory.mktemp("release")
    with tarfile.open(fileobj=BytesIO(done.stdout)) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.mark.parametrize("name", ["review.xlsx", "review.csv", "review.jsonl"])
def test_review_files_open_whole(dialogic, tmp_path, name):
    dialogic("convert", FILES / name, "-o", tmp_path / "out.jsonl")
    written, found = read_jsonl(FILES / "review.jsonl"), read_jsonl(tmp_path / "out.jsonl")
    for old, new in zip(written, found, strict=True):
        for was, now in zip(old.pop("spans"), new["spans"], strict=True):
            assert was == now
        assert old.items() <= new.items()


def test_a_published_checkpoint_loads_as_remote_code_and_in_the_package(python, release):
    import dialogic

    add_code = "import dialogic.standalone as s; s.add_code(s.Path('dialogic/model'))"
    python("-c", add_code, cwd=release)
    script = WITHOUT_PACKAGE + (
        "import json\n"
        "from transformers import pipeline\n"
        "label = pipeline('dialogic-repertoires', 'dialogic/model', trust_remote_code=True)\n"
        f"print(json.dumps(label({TEXT!r})))"
    )
    remote = json.loads(python("-c", script, cwd=release).out)
    ours = dialogic.label(TEXT, model=release / "dialogic" / "model", backend="torch")
    assert cuts_and_labels(ours) == cuts_and_labels(remote) != []


def test_soft_labels_open(release, tmp_path):
    """They hold digests alone, so the first one is replaced by that of a text of ours."""
    import numpy as np

    from dialogic.corpus.reading import CodedText
    from dialogic.corpus.splitting import Splits
    from dialogic.inference.repertoires import LABELS
    from dialogic.training.soft_labels import read_soft_labels

    stored = dict(np.load(release / "soft_labels" / "xlm-roberta-base.npz"))
    stored["texts"][0] = int.from_bytes(hashlib.sha256(TEXT.encode()).digest()[:8], "little")
    np.savez(tmp_path / "soft.npz", **stored)
    soft = read_soft_labels(tmp_path / "soft.npz", Splits([CodedText(TEXT, [])]), LABELS)[TEXT]
    assert [len(soft.cuts), len(soft.spans)] == stored["counts"][0].tolist()
    assert next(iter(soft.spans.values())).tolist() == (stored["label_logits"][0] / 8).tolist()


@pytest.mark.slow
def test_a_topic_model_cuts_as_it_did(python, release, dialogic, tiny_encoder, monkeypatch):
    (release / "encoder").symlink_to(tiny_encoder)
    monkeypatch.chdir(release)
    command = "topics", ROOT / "examples" / "bulletin.txt", "--model", FILES / "topic_model", "-o"
    python("-m", "dialogic", *command, "old.jsonl", cwd=release)
    dialogic(*command, "new.jsonl")
    old, new = ([each["end"] for each in read_jsonl(Path(f"{n}.jsonl"))] for n in ("old", "new"))
    assert old == new and len(old) > 1
