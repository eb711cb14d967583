"""A teacher's soft labels: written by one run, and learnt from by another."""

import math

import numpy as np
import pytest
from support import coded, random_texts, results, write_jsonl

from dialogic.corpus.reading import CodedText
from dialogic.corpus.splitting import Splits
from dialogic.inference.analysis import Document
from dialogic.inference.checkpoint import Checkpoint
from dialogic.inference.cuts import candidate_cuts
from dialogic.inference.decoding import softmax
from dialogic.inference.errors import InputError
from dialogic.inference.loading import load_encoder
from dialogic.inference.predictors import JointPredictor
from dialogic.inference.repertoires import LABELS
from dialogic.inference.spans import partition

LEARN = "--learning_rate", 3e-3, "--head_learning_rate", 1e-2, "--num_train_epochs", 10


def test_a_student_learns_what_only_the_teacher_was_told(train, easy, tmp_path):
    soft = tmp_path / "soft.npz"
    flags = *LEARN, "--freeze_embeddings", "false", "--validation_file"
    held_out = write_jsonl(
        tmp_path / "held.jsonl",
        [coded((f"che non {at}!", "comment"), ("la casa", "description")) for at in range(90, 110)],
    )
    train("run_joint", *flags, held_out, "--train_file", easy, "--write_soft_labels", soft)
    for label in ("comment", "description", "opinion"):
        easy.write_text(easy.read_text().replace(f'"{label}"', '"proposal"'))
    taught = "--train_file", easy, "--soft_labels", soft, "--teacher_weight", 1
    student = train("run_joint", *flags, held_out, *taught, folder="student")
    scores = results(student, "eval")["held.jsonl"]
    assert min(scores["weighted_f1"], scores["boundary_f1"]) > 0.9
    assert str(tmp_path) not in (student / "README.md").read_text()


@pytest.fixture
def lessons(joint, tmp_path):
    """Random texts, the tiny model, and the file of its soft labels for them."""
    from dialogic.training.soft_labels import write_soft_labels

    texts = [
        CodedText(text, partition(text, candidate_cuts(text)[::3]))
        for text in random_texts(40)
        if text.strip()
    ]
    teacher = load_encoder(Checkpoint(joint), "torch")
    write_soft_labels(tmp_path / "soft.npz", teacher, texts, 1.0, tmp_path)
    return texts, teacher, tmp_path / "soft.npz"


def test_the_file_holds_the_teachers_opinion_and_no_text(lessons):
    from dialogic.training.soft_labels import read_soft_labels

    texts, teacher, path = lessons
    stored, predictor = read_soft_labels(path, Splits(texts), LABELS), JointPredictor(teacher)
    assert len(stored) > 30
    for text in (each for each in texts if each.text in stored):
        soft, documents = stored[text.text], [Document(text.text)]
        assert set(text.spans) <= set(soft.spans)
        (expected,) = predictor.probabilities(documents, [list(soft.spans)])
        assert np.allclose([*map(softmax, soft.spans.values())], expected, atol=0.04)
        cuts = {span.start for span in predictor.segment(documents)[0][1:]}
        assert set(soft.cuts[soft.cut_probabilities > 0.5]) <= cuts
        assert cuts <= set(soft.cuts[soft.cut_probabilities >= 0.5])
    with np.load(path) as file:
        assert [name for name in file if file[name].dtype.kind not in "iu"] == ["labels"]


def test_unfit_soft_labels_are_refused(lessons):
    from dialogic.training.soft_labels import read_soft_labels

    texts, _, path = lessons
    other = [CodedText("Un altro testo.", [])]
    for splits, labels, message in (
        (Splits(texts[1:], test=texts[:1]), LABELS, "trained on texts that this run holds out"),
        (Splits(texts), [*LABELS, "ironia"], "other labels"),
        (Splits(other), LABELS, "none of the training texts"),
    ):
        with pytest.raises(InputError, match=message):
            read_soft_labels(path, splits, labels)
    path.write_bytes(path.read_bytes()[:-40])
    with pytest.raises(InputError, match="not a file that"):
        read_soft_labels(path, Splits(texts), LABELS)


def test_the_losses_on_a_worked_case(joint, tmp_path):
    import torch

    from dialogic.inference.torch_backend import load_model
    from dialogic.training.arguments import RunArguments
    from dialogic.training.trainers import DistillingTrainer

    trainer = DistillingTrainer(
        model=load_model(Checkpoint(joint)),
        args=RunArguments(str(tmp_path), eval_strategy="no"),
        teacher_weight=0.75,
        temperature=2.0,
    )
    batch = {
        "labels": torch.tensor([[0, -100, 0]]),
        "taught": torch.tensor([[1.0, 1.0, 0.0]]),
        "teacher_logits": torch.tensor([0.0, math.log(9)]).expand(1, 3, 2),  # softened: 1/4, 3/4
        "boundaries": torch.tensor([[1, 0]]),
        "teacher_boundaries": torch.tensor([[0.2, 0.4]]),
    }
    hard, soft = math.log(2), 4 * (math.log(1 / 2) / 4 + math.log(3 / 2) * 3 / 4)
    losses = trainer.span_losses(torch.zeros(1, 3, 2), batch)
    assert losses[0].tolist() == pytest.approx([hard / 4 + soft * 3 / 4, soft * 3 / 8, hard])
    assert trainer.boundary_targets(batch)[0].tolist() == pytest.approx([0.4, 0.3])
