import io
import json
import os
import re
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import (
    ANSWERS,
    assert_contract,
    awkward_texts,
    coded,
    random_texts,
    read_jsonl,
    two_processes,
    write_jsonl,
)

from dialogic.cli import main
from dialogic.inference import analysis, loading
from dialogic.operations import label as labelling


def test_jsonl_keeps_order_and_fields(tmp_path, label):
    texts = [*awkward_texts(), "mezza \ud83d emoji"]
    records = [{"id": at, "more": {"a": [1, None]}, "text": text} for at, text in enumerate(texts)]
    results = label(write_jsonl(tmp_path / "in.jsonl", records))
    for record, result in zip(records, results, strict=True):
        assert_contract(record["text"], result.pop("spans"))
        assert result == record


def test_the_readable_view(dialogic, joint, tmp_path, monkeypatch):
    path = write_jsonl(
        tmp_path / "in.jsonl", [{"domanda": "Come va?", "text": "Bene \x1b[2J grazie"}]
    )
    plain = dialogic("label", path, "--model", joint, "--keep-spans").out
    assert "1. Come va?" in plain and "Bene \\x1b[2J grazie" in plain and "\x1b" not in plain
    monkeypatch.setenv("FORCE_COLOR", "1")
    assert "\x1b[3" in dialogic("label", path, "--model", joint).out


def test_a_pair_and_its_stages(dialogic, stages):
    segmenter, classifier = stages
    assert "Non saprei." in dialogic("label", ANSWERS, "--model", classifier, "--keep-spans").out
    assert "%" in dialogic("label", ANSWERS, "--model", classifier, "--segmenter", segmenter).out
    assert "--segmenter" in dialogic("label", ANSWERS, "--model", classifier, status=2).err
    assert "is a segmenter" in dialogic("label", ANSWERS, "--model", segmenter, status=2).err


def test_wrong_names_get_one_message(dialogic, tiny_encoder, tmp_path):
    for arguments, message in (
        (["nowhere.csv"], "nowhere.csv: no such file."),
        ([tmp_path], "is a folder"),
        ([ANSWERS, "--text-column", "tesot"], 'Did you mean "testo"?'),
        ([ANSWERS, "--question-column", "altro"], 'has no column "altro"'),
        ([ANSWERS, "--model", tmp_path], "is not a model folder"),
        ([ANSWERS, "--model", tmp_path / "none"], "no such model folder"),
        ([ANSWERS, "--model", tiny_encoder], "has not been trained on repertoires"),
        ([ANSWERS, "-o", tmp_path / "out.pdf"], "must end in .xlsx"),
    ):
        error = dialogic("label", *arguments, status=2).err
        assert message in error and error.count("\n") == 1


@pytest.mark.parametrize("name", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_damaged_model_gets_one_message(dialogic, joint, tmp_path, name):
    shutil.copytree(joint, tmp_path / "model")
    (tmp_path / "model" / name).write_bytes((joint / name).read_bytes()[:200])
    assert (
        str(tmp_path / "model")
        in dialogic("label", ANSWERS, "--model", tmp_path / "model", status=2).err
    )


def test_nothing_is_overwritten_unasked(dialogic, joint, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "Ciao"}])
    assert "is the input" in dialogic("label", source, "-o", source, status=2).err
    for name in ("out.xlsx", "out.csv"):
        (tmp_path / name).write_text("corrections")
        assert "--overwrite" in dialogic("label", source, "-o", tmp_path / name, status=2).err
        assert (tmp_path / name).read_text() == "corrections"
        dialogic("label", source, "-o", tmp_path / name, "--overwrite", "--model", joint)
        assert (tmp_path / name).read_bytes() != b"corrections"


def test_standard_input_without_torch(python, joint, label):
    label(ANSWERS)  # fills the cache
    script = (
        "import sys; from dialogic.cli import main; status = main(sys.argv[1:])\n"
        "assert not {'torch', 'transformers'} & set(sys.modules); sys.exit(status)"
    )
    arguments = "label", "-", "--input-format", "csv", "--keep-spans", "--model", joint
    assert "Però sì" in python("-c", script, *arguments, stdin="id;testo\n1;Però sì\n").out


def test_help_imports_nothing_heavy(python):
    outcome = python("-X", "importtime", "-m", "dialogic", "--help")
    assert "label" in outcome.out
    assert not any(name in outcome.err for name in ("torch", "numpy", "transformers"))


def test_an_interrupted_run_resumes(dialogic, joint, label, tmp_path, monkeypatch):
    monkeypatch.setattr(analysis, "CHUNK_CHARACTERS", 500)
    texts = list(dict.fromkeys(random_texts(40)))
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    expected, done, real = label(source), [], labelling.analyze
    stop_at = [15]

    def interruptible(documents, *stages):
        if stop_at and len(done) >= stop_at[0]:
            raise KeyboardInterrupt
        done.extend(each.text for each in documents)
        return real(documents, *stages)

    monkeypatch.setattr(labelling, "analyze", interruptible)
    command = "label", source, "-o", tmp_path / "out.jsonl", "--model", joint
    dialogic(*command, status=130)
    assert not (tmp_path / "out.jsonl").exists()
    stop_at.clear()
    assert "Resumed" in dialogic(*command).err
    assert done == texts
    assert read_jsonl(tmp_path / "out.jsonl") == expected
    assert not list(tmp_path.glob(".*"))


def test_a_repeated_text_is_labelled_once(label, tmp_path, monkeypatch):
    monkeypatch.setattr(analysis, "CHUNK_CHARACTERS", 50)
    texts, done, real = ["Non so.", "La casa, ma non per di qua."] * 20, [], labelling.analyze

    def counting(documents, *stages):
        done.extend(each.text for each in documents)
        return real(documents, *stages)

    monkeypatch.setattr(labelling, "analyze", counting)
    lines = label(write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts]))
    assert done == texts[:2]
    assert lines == lines[:2] * 20 and all(line["spans"] for line in lines)


def test_learning_from_an_earlier_study(dialogic, joint, label, tmp_path):
    earlier = [coded((f"la casa {at}", "ironia"), question="Dove?") for at in range(12)]
    (tmp_path / "waves").mkdir()
    write_jsonl(tmp_path / "waves" / "first.jsonl", earlier)
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": "la casa 77", "question": "Dove?"}])
    flags = "--keep-spans", "--extra-labels", "ironia"
    (line,) = label(source, *flags, "--learn-from", tmp_path / "waves")
    (span,) = line["spans"]
    assert span["label"] == "ironia" and "score" in span and not span.get("checked")
    assert "--learn-from" in dialogic("label", source, "--model", joint, *flags, status=2).err


def test_two_processes_give_one_ordered_output(python, joint, label, tmp_path):
    texts = dict.fromkeys(random_texts(2200))
    source = write_jsonl(tmp_path / "in.jsonl", [{"text": text} for text in texts])
    expected = label(source)
    (tmp_path / "counting.py").write_text(
        "import os, sys; from dialogic import cli; from dialogic.operations import label\n"
        "real = label.analyze\n"
        "def counting(documents, *stages):\n"
        "    print(len(documents), file=open('rank' + os.environ['RANK'], 'a'))\n"
        "    return real(documents, *stages)\n"
        "label.analyze = counting; sys.exit(cli.main())\n"
    )
    python(
        *two_processes("counting.py", "label", source, "-o", "out.jsonl", "--model", joint),
        cwd=tmp_path,
    )
    shares = [sum(map(int, (tmp_path / f"rank{rank}").read_text().split())) for rank in (0, 1)]
    assert sum(shares) == len(expected)
    assert read_jsonl(tmp_path / "out.jsonl") == expected


def test_two_first_runs_export_once(python, joint, tmp_path):
    environment = {"DIALOGIC_CACHE": str(tmp_path)}
    with ThreadPoolExecutor() as pool:
        command = "-m", "dialogic", "label", ANSWERS, "--model", joint, "--backend", "onnx"
        outcomes = list(pool.map(lambda _: python(*command, env=environment), range(2)))
    assert outcomes[0].out == outcomes[1].out != ""
    assert sum("Preparing the model" in each.err for each in outcomes) == 1


def test_the_cache_goes_by_content_and_mends_itself(dialogic, joint, tmp_path, monkeypatch):
    import onnx

    monkeypatch.setenv("DIALOGIC_CACHE", str(tmp_path / "cache"))

    def exports(model):
        loading._shared.clear()  # as in a new process
        return "Preparing" in dialogic("label", ANSWERS, "--model", model, "--backend", "onnx").err

    copy = shutil.copytree(joint, tmp_path / "copy")
    assert exports(joint) and not exports(copy)
    (graph,) = (tmp_path / "cache").glob("*.onnx")
    assert [node.op_type for node in onnx.load(graph).graph.node].count("QAttention") == 2
    os.truncate(graph, 100)
    assert exports(joint)
    content = bytearray(graph.read_bytes())
    content[len(content) // 2] ^= 0x40  # a weight: the graph still loads
    graph.write_bytes(content)
    assert exports(joint) and not exports(joint)
    config = json.loads((copy / "config.json").read_text())
    config["encoder_config"]["hidden_act"] = "relu"
    (copy / "config.json").write_text(json.dumps(config))
    assert exports(copy)


def test_signs_on_a_stream_that_lacks_them(joint, monkeypatch):
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    monkeypatch.setattr(sys, "stdout", stream)
    assert main(["label", str(ANSWERS), "--model", str(joint)]) == 0
    shown = stream.buffer.getvalue().decode("cp1252")
    assert "città" in shown and "\\u25" not in shown and re.search(r"^  [#*^] \w", shown, re.M)


def test_why_the_runtime_does_not_load_is_passed_on(dialogic, joint, tmp_path, monkeypatch):
    (tmp_path / "onnxruntime.py").write_text("raise ImportError('DLL load failed.')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    error = dialogic("label", ANSWERS, "--model", joint, "--backend", "onnx", status=2).err
    assert "DLL load failed." in error and "Visual C++" in error and "pip install" not in error
