"""A run that goes on from a joint checkpoint, with fewer layers and neurons."""

import json
import shutil

import pytest
import torch
from huggingface_hub import ModelCard
from support import SAMPLE, read_jsonl, results

from dialogic.corpus.reading import read_corpus
from dialogic.inference.errors import InputError
from dialogic.inference.modeling import DialogicModel
from dialogic.inference.repertoires import LABELS
from dialogic.inference.torch_backend import torch_encoder
from dialogic.training.arguments import ModelArguments
from dialogic.training.models import joint_model


def test_a_smaller_model_is_saved_and_labels(train, joint, dialogic, tmp_path):
    start = shutil.copytree(joint, tmp_path / "start")
    (start / "all_results.json").write_text('{"recipe": {"model_name_or_path": "lab/encoder"}}')
    flags = "--layers", 1, "--feed_forward_size", 40, "--dropout", 0.2
    folder = train("run_joint", "--model_name_or_path", start, *flags)

    encoder = json.loads((folder / "config.json").read_text())["encoder_config"]
    assert (encoder["num_hidden_layers"], encoder["intermediate_size"]) == (1, 40)
    assert encoder["hidden_dropout_prob"] == 0.2
    assert results(folder)["recipe"]["feed_forward_size"] == 40
    card = ModelCard.load(folder / "README.md")
    assert card.data.base_model == "lab/encoder" and str(start) not in card.content
    (tmp_path / "in.txt").write_text("Non saprei, ma la casa va rifatta.")
    dialogic("label", tmp_path / "in.txt", "--model", folder, "-o", tmp_path / "out.jsonl")
    assert read_jsonl(tmp_path / "out.jsonl")[0]["spans"][0]["label"] in LABELS


def test_the_layers_named_are_the_ones_kept(joint):
    whole = DialogicModel.from_pretrained(joint).encoder.encoder.layer
    model, _ = joint_model(ModelArguments(str(joint), layers=[1]), LABELS)
    (kept,) = model.encoder.encoder.layer
    assert kept.output.dense.weight.equal(whole[1].output.dense.weight)


def test_neurons_that_are_kept_take_over_from_their_copies(joint, tmp_path):
    whole = DialogicModel.from_pretrained(joint).eval()
    torch.manual_seed(0)
    for layer in whole.encoder.encoder.layer:  # 512 neurons, each twice
        layer.intermediate.dense.weight.data = torch.randn(512, 32).repeat(2, 1) / 6
        layer.output.dense.weight.data *= 5
    folder = shutil.copytree(joint, tmp_path / "copies")
    whole.save_pretrained(folder)
    texts = [coded.text for coded in read_corpus(SAMPLE).texts]
    narrowed, tokenizer = joint_model(
        ModelArguments(str(folder), feed_forward_size=512), LABELS, texts=texts
    )

    def error(model):
        unseen = ["La casa non va per niente bene, ma il resto funziona."]
        ((_, own),), ((_, wanted),) = (
            torch_encoder(each, tokenizer).score_tokens(unseen) for each in (model, whole)
        )
        return abs(own - wanted).mean()

    halved = DialogicModel.from_pretrained(folder).eval()
    for layer in halved.encoder.encoder.layer:
        layer.output.dense.weight.data[:, 512:] = 0
    assert error(narrowed) < error(halved) / 5


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ({"layers": [0, 2]}, "has the layers 0 to 1"),
        ({"feed_forward_size": 0}, "from 1 to this model's 1024"),
        ({"feed_forward_size": 1025}, "from 1 to this model's 1024"),
    ],
)
def test_sizes_that_the_model_lacks_are_refused(joint, flags, message):
    with pytest.raises(InputError, match=message):
        joint_model(ModelArguments(str(joint), **flags), LABELS, texts=["Non so."])


@pytest.mark.parametrize("flags", [{"layers": [0]}, {"feed_forward_size": 8}])
def test_a_plain_encoder_is_not_left_whole_in_silence(tiny_encoder, flags):
    with pytest.raises(InputError, match="joint checkpoint"):
        joint_model(ModelArguments(str(tiny_encoder), **flags), LABELS)
