"""The model in the package, and the package as users install it."""

import json
import shutil
import zipfile

import pytest
from support import ANSWERS, ROOT, assert_contract, awkward_texts, read_jsonl, write_jsonl

from dialogic.inference.checkpoint import SHIPPED, Checkpoint
from dialogic.inference.repertoires import LABELS


def test_size_and_vocabulary():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 50_000_000
    checkpoint = Checkpoint()
    assert checkpoint.labels == list(LABELS)
    tokens = checkpoint.reader().tokenizer.encode(
        "Perché l'ornitorinco è così? 😷🙏❤ €", add_special_tokens=False
    )
    assert checkpoint.reader().tokenizer.token_to_id("<unk>") not in tokens.ids


@pytest.mark.slow
def test_awkward_texts_keep_the_contract(dialogic, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in awkward_texts()])
    dialogic("label", source, "-o", tmp_path / "out.jsonl")
    for text, record in zip(awkward_texts(), read_jsonl(tmp_path / "out.jsonl"), strict=True):
        assert_contract(text, record["spans"])


def test_it_beats_the_floor_on_a_sample_of_the_test_split(corpora, tmp_path):
    import run_pipeline_eval

    flags = [
        "--test_file",
        corpora / "hyperion_test.csv",
        "--max_predict_samples",
        400,
        "--bootstrap",
        0,
    ]
    run_pipeline_eval.main(
        [
            *map(str, flags),
            "--segmenters",
            "model",
            "--labellers",
            "model",
            "--output_dir",
            str(tmp_path),
        ]
    )
    (results,) = json.loads((tmp_path / "test_results.json").read_text()).values()
    merged = results["systems"][1]["all"]
    assert results["gold_spans"]["model"]["weighted_f1"] > 0.28
    assert merged["boundary_f1"] > 0.33
    assert merged["span_ratio"] == pytest.approx(1, abs=0.25)


def test_the_wheel_works_outside_the_checkout(python, tmp_path):
    python("-m", "hatchling", "build", "--target", "wheel", "--directory", tmp_path, cwd=ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    shutil.copy(ANSWERS, tmp_path)
    script = (
        "import sys, dialogic.cli\n"
        f"assert dialogic.__file__.startswith({str(tmp_path)!r})\n"
        "sys.exit(dialogic.cli.main(['label', 'answers.csv'])"
        " or dialogic.cli.main(['publish', '--owner', 'someone', '--dry-run', 'dry']))"
    )
    outcome = python("-c", script, cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")})
    assert "Non saprei." in outcome.out
    assert len(list((tmp_path / "dry").glob("*/README.md"))) == 4
