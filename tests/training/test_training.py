import json
import shutil
from importlib import import_module

import pytest
from support import ANSWERS, ROOT, SAMPLE, coded, read_jsonl, results, two_processes, write_jsonl

from dialogic.corpus.reading import read_corpus
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.errors import InputError

LOOPBACK = {"GLOO_SOCKET_IFNAME": "lo"}


def test_the_joint_model_learns(train, easy):
    flags = (
        "--train_file",
        easy,
        "--test_share",
        0.2,
        "--learning_rate",
        3e-3,
        "--head_learning_rate",
        1e-2,
    )
    folder = train(
        "run_joint",
        *flags,
        "--num_train_epochs",
        10,
        "--int8_weights",
        "--freeze_embeddings",
        "false",
    )
    scores = results(folder, "test")["easy.jsonl"]
    assert min(scores["weighted_f1"], scores["boundary_f1"], scores["partition_iou"]) > 0.9
    assert Checkpoint(folder).settings.quality["easy.jsonl"]["texts"] == 18
    weights, config = (folder / name for name in ("model.safetensors", "config.json"))
    assert weights.stat().st_mode == config.stat().st_mode  # colleagues can read both, or neither


@pytest.mark.parametrize("script", ["run_joint", "run_segmentation", "run_classification"])
def test_a_script_trains_on_the_sample_and_says_so(train, script, caplog, dialogic):
    from huggingface_hub import ModelCard

    folder = train(script)
    assert "model-labelled" in caplog.text
    assert (folder / "loss_curves.png").read_bytes().startswith(b"\x89PNG")
    card = ModelCard.load(folder / "README.md")
    assert card.data.eval_results and "no ground for a decision about a person" in card.text
    assert str(folder.parent.parent) not in card.content
    assert results(folder)["texts"]["test"] == {"coded_sample.csv": 6}


def test_the_stages_are_stock_checkpoints(train, capsys):
    from transformers import pipeline

    options = "--lowercase", "--unpack_hashtags", "--normalize_tokens", "--context"
    classifier = train("run_classification", *options, "--class_weighting", "balanced", folder="c")
    assert "most frequent error" in capsys.readouterr().out
    assert (classifier / "test_confusion_matrix.png").exists()
    assert Checkpoint(classifier).settings.cleaning == [
        "lowercase",
        "unpack_hashtags",
        "normalize_tokens",
    ]
    assert (
        pipeline("text-classification", str(classifier))("Ciao")[0]["label"]
        in Checkpoint(classifier).labels
    )
    segmenter = train("run_segmentation", "--boundary_weight", 50, 1, folder="s")
    assert pipeline("token-classification", str(segmenter))("Ciao")[0]["entity"] in (
        "inside",
        "boundary",
    )
    sweep = results(segmenter, "sweep")
    assert list(sweep) == ["50", "1"] and "several_spans" in sweep["1"]


def test_context_reaches_the_classifier(stages):
    from dialogic.inference.spans import partition

    reader = Checkpoint(stages[1]).reader()
    reader.settings.context = True
    ((ids,),) = reader.span_inputs("la ma il", partition("la ma il", [3, 6]))[1:2]
    assert [reader.tokenizer.id_to_token(each) for each in ids] == [
        "<s>",
        "▁ma",
        "</s>",
        "▁la",
        "</s>",
        "▁il",
        "</s>",
    ]


def test_the_boundary_is_on_a_spans_last_subword(stages, tmp_path):
    from dialogic.training.examples import window_examples

    guess = {"score": 0.5}
    records = [
        coded(("la casare", "comment"), ("ma il", "opinion")),
        coded(("la ma", "comment"), ("il di", "opinion", guess), ("per non", "comment", guess)),
    ]
    texts = read_corpus(write_jsonl(tmp_path / "a.jsonl", records)).texts
    found = [
        each["choices"][0]["boundaries"][1:-1]
        for each in window_examples(texts, Checkpoint(stages[0]).reader(), {})
    ]
    assert found == [[0, -100, -100, 1, 0, -100], [0, 1, -100, -100, -100, -100]]


def test_sources_weigh_the_same_unless_they_are_small():
    from dialogic.training.validation import mean_over

    def score(documents):
        return {"f1": documents[0]}

    assert mean_over([[0.2] * 5000, [0.6] * 300], score) == {"f1": pytest.approx(0.4)}
    assert mean_over([[0.0] * 5000, [1.0] * 50], score) == {"f1": pytest.approx(0.2)}


def test_class_weights(tmp_path):
    from dialogic.training.class_weights import class_weights

    labels = ["comment", "opinion", "judgment", "targeting"]
    records = [
        coded(("x", label))
        for label, count in zip(labels, (8, 4, 1, 0), strict=True)
        for _ in range(count)
    ]
    texts = read_corpus(write_jsonl(tmp_path / "a.jsonl", records)).texts
    assert class_weights(texts, labels, "none") == [1, 1, 1, 1]
    assert class_weights(texts, labels, "inverse") == [1, 2, 8, 1]
    assert class_weights(texts, labels, "rescaled") == [1, 8, 50, 1]
    assert class_weights(texts, labels, "balanced") == pytest.approx([13 / 24, 13 / 12, 13 / 3, 1])


def test_the_losses_are_the_thesis_equations(stages, tmp_path):
    import math

    import torch

    from dialogic.inference.torch_backend import load_model
    from dialogic.training.arguments import RunArguments
    from dialogic.training.trainers import ClassificationTrainer, SegmentationTrainer

    options = {
        "model": load_model(Checkpoint(stages[0])),
        "args": RunArguments(str(tmp_path), eval_strategy="no"),
    }
    odds = torch.tensor([0.0, math.log(3)])  # probabilities 1/4 and 3/4
    batch = {"boundaries": torch.tensor([[1, 0, -100]]), "stands_for": torch.ones(1)}
    loss = SegmentationTrainer(boundary_weight=5.0, **options).summed_loss(
        odds.expand(1, 3, 2), batch
    )
    assert loss.item() == pytest.approx(-5 * math.log(3 / 4) - math.log(1 / 4))
    trainer = ClassificationTrainer(class_weights=[2.0, 7.0], **options)
    loss = trainer.summed_loss(odds.expand(2, 2), {"labels": torch.tensor([[0], [1]])})
    assert loss.item() == pytest.approx(-2 * math.log(1 / 4) - 7 * math.log(3 / 4))


def test_the_gradient_is_the_same_however_a_batch_is_divided(python, tiny_encoder, tmp_path):
    import torch
    from gradient_probe import probe

    _, whole = probe(tiny_encoder, tmp_path, batch=8, accumulation=1)
    _, accumulated = probe(tiny_encoder, tmp_path, batch=2, accumulation=4)
    python(
        *two_processes(ROOT / "tests" / "gradient_probe.py", tiny_encoder, tmp_path), env=LOOPBACK
    )
    world_size, distributed = torch.load(tmp_path / "rank1.pt")
    assert world_size == 2
    for name, change in whole.items():
        assert change.norm() > 0.1
        for other in (accumulated, distributed):
            assert (other[name] - change).norm() < 1e-3 * change.norm(), name


def test_a_script_runs_in_two_processes(python, tiny_encoder, tmp_path):
    flags = (
        "--model_name_or_path",
        tiny_encoder,
        "--output_dir",
        tmp_path,
        "--per_device_train_batch_size",
        4,
    )
    python(
        *two_processes("run_segmentation.py", *flags, "--use_cpu", "--ddp_backend", "gloo"),
        env=LOOPBACK,
    )
    assert results(tmp_path, "train")["world_size"] == 2
    assert Checkpoint(tmp_path).kind == "segmenter"


@pytest.mark.parametrize("script", ["run_joint", "run_segmentation", "run_classification"])
def test_fp16_is_the_default_on_cuda(tiny_encoder, tmp_path, script):
    import math

    import torch

    if not torch.cuda.is_available():
        pytest.skip("needs CUDA")
    import_module(script).main(
        ["--model_name_or_path", str(tiny_encoder), "--output_dir", str(tmp_path)]
    )
    run = results(tmp_path, "train")
    assert run["precision"] == "fp16"
    assert all(math.isfinite(entry["loss"]) for entry in run["history"] if "loss" in entry)


def test_bf16_is_the_default_on_a_cpu_that_has_it(python, tiny_encoder, tmp_path):
    script = (
        "import run_joint; from dialogic.training import arguments\n"
        "arguments.cpu_has_bf16 = lambda: True; run_joint.main()"
    )
    python(
        "-c",
        script,
        "--model_name_or_path",
        tiny_encoder,
        "--output_dir",
        tmp_path,
        "--use_cpu",
        "--max_steps",
        2,
    )
    assert results(tmp_path, "train")["precision"] == "bf16"


def test_a_resumed_run_ends_like_an_unbroken_one(train, tmp_path, caplog):
    from safetensors.torch import load_file

    flags = (
        "--save_steps",
        2,
        "--save_total_limit",
        99,
        "--per_device_train_batch_size",
        4,
        "--num_train_epochs",
        2,
    )
    whole = train("run_classification", *flags, folder="whole")
    broken = tmp_path / "broken"
    shutil.copytree(whole / "checkpoint-2", broken / "checkpoint-2")
    (broken / "checkpoint-4").mkdir()  # a save that was cut off
    caplog.set_level("INFO", "dialogic")
    train("run_classification", *flags, folder="broken")
    assert "checkpoint-2" in caplog.text
    run = results(whole, "train")
    last = [
        load_file(each / f"checkpoint-{run['steps']}" / "model.safetensors")
        for each in (whole, broken)
    ]
    assert all(last[0][name].allclose(last[1][name], atol=1e-6) for name in last[0])
    best = load_file(whole / f"checkpoint-{run['best_step']}" / "model.safetensors")
    assert all(
        best[name].equal(tensor) for name, tensor in load_file(whole / "model.safetensors").items()
    )
    with pytest.raises(InputError, match="--overwrite_output_dir"):
        train("run_classification", *flags, "--seed", 1, folder="whole")


def test_a_config_a_dataset_and_a_trimmed_vocabulary(train, tmp_path):
    (tmp_path / "dataset").mkdir()
    read_corpus(SAMPLE).to_dataset().to_parquet(tmp_path / "dataset" / "train.parquet")
    config = {
        "dataset_name": str(tmp_path / "dataset"),
        "vocabulary_size": 112,
        "keep_layers": 1,
        "seed": 5,
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    folder = train("run_joint", "--seed", 6, config=tmp_path / "config.json")
    vocabulary = Checkpoint(folder).reader().tokenizer.get_vocab()
    assert (
        len(vocabulary) == 112
        and "😷" in vocabulary
        and "▁di" in vocabulary
        and "中" not in vocabulary
    )
    assert results(folder)["recipe"]["seed"] == 6
    assert results(folder)["texts"]["train"] == {"dataset": 28}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--learning_rte", "1"], 'Did you mean "--learning_rate"'),
        (["--train_file", "none.xlsx"], "no such file"),
        (["--train_file", ANSWERS], 'none of the columns "stralcio"'),
        (["--model_name_or_path", "/nowhere"], "Cannot load the model"),
        (["--held_out_sheet", "Sport"], 'No training file has a sheet "Sport"'),
        (["--teacher_weight", "2"], "from 0 to 1"),
        (["--soft_labels", ANSWERS], "not a file that --write_soft_labels wrote"),
        (["--write_soft_labels", "a.xlsx"], "must end in .npz"),
        (["--max_seq_length", "9999"], "at most 512 tokens"),
    ],
)
def test_bad_flags(train, flags, message):
    with pytest.raises(InputError, match=message):
        train("run_joint", *flags)


@pytest.mark.parametrize(
    "path", sorted((ROOT / "configs").glob("*.json")), ids=lambda path: path.stem
)
def test_every_config_names_real_flags(path):
    from dialogic.training import arguments

    if path.stem.startswith("topics"):
        from dialogic.topics.experiments.arguments import TopicArguments

        assert TopicArguments.parse([str(path)]).data.data
        return
    own = {
        "joint": lambda: arguments.JointArguments,
        "teacher": lambda: arguments.JointArguments,
        "shallow": lambda: arguments.JointArguments,
        "segmentation": lambda: import_module("run_segmentation").SegmentationArguments,
        "classification": lambda: import_module("run_classification").ClassificationArguments,
        "eval": lambda: import_module("run_pipeline_eval").EvaluationArguments,
        "sentipolc": lambda: import_module("run_sentipolc").SentipolcArguments,
    }[path.stem.split("_")[0]]()
    trains = not path.stem.startswith(("eval", "sentipolc"))
    shared = [arguments.ModelArguments, arguments.RunArguments] if trains else []
    assert arguments.read_config(path, [own, arguments.DataArguments, *shared])["output_dir"]


@pytest.mark.slow
def test_retraining_from_a_review(dialogic, joint, easy, tmp_path):
    easy.write_text(easy.read_text().replace('"opinion"', '"ironia"'))
    dialogic("convert", easy, "-o", tmp_path / "review.xlsx", "--extra-labels", "ironia")
    options = "--model", joint, "--epochs", 6, "--learning-rate", 2e-3
    outcome = dialogic("retrain", tmp_path / "review.xlsx", "-o", tmp_path / "mine", *options)
    assert "On 18 held-out texts" in outcome.out
    scores = results(tmp_path / "mine", "retrain")
    assert scores["after"]["accuracy"] > max(0.8, scores["before"]["accuracy"])
    assert results(tmp_path / "mine")["recipe"]["class_weighting"] == "none"
    (new := tmp_path / "new.txt").write_text("per di 7! che non")
    assert "ironia" in dialogic("label", new, "--model", tmp_path / "mine").out


def test_a_sample_is_trained_on_like_any_checked_text(easy):
    from dialogic.training.arguments import DataArguments
    from dialogic.training.data import load_splits

    records = read_jsonl(easy)
    sample = [{**record, "audit": {"spans": record["spans"]}} for record in records[:30]]
    write_jsonl(easy, [*sample, *records[30:]])
    splits = load_splits(DataArguments(train_file=[str(easy)]))
    used = {coded.text for coded in (*splits.train, *splits.validation)}
    assert used == {record["text"] for record in records}


def test_retraining_refuses_unchecked_suggestions(dialogic, joint, tmp_path):
    dialogic("label", ANSWERS, "-o", tmp_path / "a.xlsx", "--model", joint)
    error = dialogic(
        "retrain", tmp_path / "a.xlsx", "-o", tmp_path / "mine", "--model", joint, status=2
    ).err
    assert "6 then left out: nobody checked" in error and "Too few labelled texts" in error
