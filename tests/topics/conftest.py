import json

import pytest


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
