import json

import pytest
from support import SAMPLE, read_jsonl, write_jsonl

from dialogic.corpus.reading import read_corpus
from dialogic.inference.errors import InputError


@pytest.fixture
def evaluate(tmp_path):
    import run_pipeline_eval

    def run(*flags):
        run_pipeline_eval.main(
            [str(each) for each in (*flags, "--output_dir", tmp_path, "--bootstrap", 50)]
        )
        if (tmp_path / "test_results.json").exists():
            (results,) = json.loads((tmp_path / "test_results.json").read_text()).values()
            return {
                (each["segmenter"], each["labeller"], each["merge"]): each["all"]
                for each in results["systems"]
            }

    return run


def test_a_checkpoint_stands_beside_its_baselines(evaluate, joint, capsys):
    rows = evaluate("--train_file", SAMPLE, "--test_share", 0.5, "--model", joint)
    assert {name for name, _, _ in rows} == {"whole", "punkt", "model", "gold"}
    assert {name for _, name, _ in rows} == {"model", "tfidf", "oracle", "chance"}
    assert rows["gold", "oracle", True]["partition_iou"] == 1
    assert rows["whole", "oracle", False]["boundary_f1"] == 0
    punkt = rows["punkt", "oracle", False]
    assert punkt["intervals"]["f1"][0] < punkt["f1"] < punkt["intervals"]["f1"][1]
    assert rows["gold", "chance", False]["f1"] < 0.4
    assert "span_ratio" in capsys.readouterr().out


def test_two_stages_and_an_outside_tool(evaluate, stages, tmp_path):
    evaluate("--test_file", SAMPLE, "--write_texts", tmp_path / "texts.jsonl")
    gold = {each.text: [span.start for span in each.spans] for each in read_corpus(SAMPLE).texts}
    lines = [
        {**line, "boundaries": gold[line["text"]]} for line in read_jsonl(tmp_path / "texts.jsonl")
    ]
    cuts = write_jsonl(tmp_path / "cuts.jsonl", lines)
    rows = evaluate(
        "--test_file", SAMPLE, "--segmenters", cuts, stages[0], "--labellers", stages[1], "oracle"
    )
    assert rows[str(cuts), "oracle", False]["f1"] == 1
    merged, apart = (
        rows[str(stages[0]), str(stages[1]), merge]["span_ratio"] for merge in (True, False)
    )
    assert merged < apart
    with pytest.raises(InputError, match="has no line for 1 text:"):
        evaluate(
            "--test_file",
            SAMPLE,
            "--segmenters",
            write_jsonl(cuts, lines[1:]),
            "--labellers",
            "oracle",
        )


def test_calibration_error():
    import numpy as np

    from dialogic.evaluation.confidence import acceptance_curve, calibration_error

    scores, right = np.array([0.25, 0.25, 0.25, 0.25, 1.0]), np.array([1, 0, 0, 0, 0], bool)
    assert calibration_error(scores, right) == pytest.approx(0.2)
    assert [each["accuracy"] for each in acceptance_curve(scores, right)] == [0, 0, 0.5, 0.25, 0.2]
