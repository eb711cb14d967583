import json
import shutil

import pytest


@pytest.fixture(scope="session")
def wide_encoder(tiny_encoder, tmp_path_factory):
    """A random encoder as wide as the shipped model's own, since no test downloads."""
    from transformers import AutoConfig, AutoModel, set_seed

    set_seed(0)
    folder = shutil.copytree(tiny_encoder, tmp_path_factory.mktemp("wide") / "encoder")
    wide = AutoConfig.from_pretrained(folder, hidden_size=384)
    AutoModel.from_config(wide).save_pretrained(folder)
    return folder


@pytest.fixture
def script(tiny_encoder, tmp_path):
    import run_topic_segmentation

    def run(*flags, results="test"):
        encoders = "--model_name_or_path", tiny_encoder, "--sentence_encoder", tiny_encoder
        folders = "--output_dir", tmp_path, "--cache_dir", tmp_path / "cache"
        small = "--num_pairs", 40, "--num_train_epochs", 1, "--streams", 2, "--use_cpu"
        run_topic_segmentation.main([*map(str, (*encoders, *folders, *small, *flags))])
        assert (tmp_path / f"{results}_results.png").exists()
        return json.loads((tmp_path / f"{results}_results.json").read_text())

    return run
