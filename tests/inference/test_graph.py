"""The graph that we build, against torch."""

import numpy as np
import pytest
from support import ANSWERS

from dialogic.inference.checkpoint import BOUNDARY_LABELS, Checkpoint
from dialogic.inference.onnx_backend import open_session
from dialogic.inference.onnx_export import build_graph
from dialogic.inference.repertoires import LABELS


@pytest.fixture
def trained(tiny_encoder, tmp_path):
    def build(model_type, kind):
        import torch
        import transformers as t

        from dialogic.inference.standalone import save_standalone
        from dialogic.training.arguments import ModelArguments
        from dialogic.training.models import joint_model, stock_model

        tokenizer = t.AutoTokenizer.from_pretrained(tiny_encoder)
        sizes = {"hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2}
        sizes |= {"hidden_dim" if model_type == "distilbert" else "intermediate_size": 64}
        config = t.AutoConfig.for_model(model_type, vocab_size=len(tokenizer), **sizes)
        for part in (tokenizer, t.AutoModel.from_config(config)):
            part.save_pretrained(tmp_path / "encoder")
        arguments = ModelArguments(str(tmp_path / "encoder"), 48, 8)
        model, tokenizer = {
            "joint": lambda: joint_model(arguments, LABELS),
            "token": lambda: stock_model(
                t.AutoModelForTokenClassification, arguments, BOUNDARY_LABELS
            ),
            "sequence": lambda: stock_model(
                t.AutoModelForSequenceClassification, arguments, LABELS
            ),
        }[kind]()
        torch.manual_seed(0)
        for parameter in model.parameters():  # so that every bias and scale matters
            parameter.data += 0.1 * torch.randn_like(parameter)
        save_standalone(model, tokenizer, tmp_path / "model")
        return model.eval(), Checkpoint(tmp_path / "model")

    return build


@pytest.mark.parametrize("kind", ["joint", "token", "sequence"])
@pytest.mark.parametrize("model_type", ["bert", "xlm-roberta"])
def test_the_graph_computes_what_torch_does(trained, model_type, kind):
    import torch

    model, checkpoint = trained(model_type, kind)
    ids = np.random.default_rng(0).integers(4, 60, (3, 14))
    mask = np.ones_like(ids)
    mask[-1, -3:] = 0
    feed = {"input_ids": ids, "attention_mask": mask}
    with torch.no_grad():
        tensors = {name: torch.from_numpy(each) for name, each in feed.items()}
        expected = model(**tensors).logits.numpy(), model.base_model(**tensors)[0].numpy()
    for bits, tolerance in ((None, 1e-4), (7, 0.15)):
        outputs = open_session(build_graph(checkpoint, bits)).run(["logits", "states"], feed)
        for found, right in zip(outputs, expected, strict=True):
            unpadded = np.s_[:, :-4] if right.ndim == 3 else np.s_[:]
            np.testing.assert_allclose(found[unpadded], right[unpadded], atol=tolerance)


def test_another_encoder_runs_on_torch(trained, dialogic):
    _, checkpoint = trained("distilbert", "joint")
    outcome = dialogic("label", ANSWERS, "--model", checkpoint.folder, "--backend", "onnx")
    assert "runs on torch" in outcome.err and "saprei" in outcome.out
