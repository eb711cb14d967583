"""Tiny models with random weights, built once for all tests."""

import json
import os
import shutil
import string
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import pytest
from support import ROOT, SHARED, Outcome, coded, write_jsonl

from dialogic.cli import main

SLOW_FIXTURES = {"python", "train", "corpora", "browser", "light", "script", "evaluate", "lessons"}
SLOW_FIXTURES |= {"tiny_encoder"}  # which imports torch


def pytest_configure(config):
    """No test reads the user's caches or token, or reaches the network."""
    folder = Path(tempfile.mkdtemp(prefix="dialogic-tests-"))
    config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
    os.environ.pop("HF_TOKEN", None)
    os.environ.update(
        DIALOGIC_CACHE=str(folder / "dialogic"),
        HF_HOME=str(folder / "hf"),
        HF_HUB_OFFLINE="1",
        HF_EVALUATE_OFFLINE="1",
        OMP_NUM_THREADS="1",
    )


def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker("slow")


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on PATH")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=chromium, args=flags)


@pytest.fixture
def page(browser):
    """A visitor. Requests for other hosts are stopped, and listed in `page.outside`."""
    page = browser.new_page()
    page.outside = []

    def stop(route):
        page.outside.append(route.request.url)
        route.abort()

    page.route(lambda url: url.startswith("http") and "//127.0.0.1:" not in url, stop)
    yield page
    page.close()


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    import torch
    from tokenizers import Tokenizer, models, pre_tokenizers, processors
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    letters = "▁àèéìòù😷дж中" + string.ascii_letters + string.digits + string.punctuation
    words = ["▁che", "▁non", "▁per", "▁di", "▁la", "▁il", "▁ma", "▁casa", "are", "ato", "▁日本"]
    pieces = [(piece, -5.0) for piece in (*specials, *letters, *words)]
    tokenizer = Tokenizer(models.Unigram(pieces, unk_id=3))
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace()]
    )
    tokenizer.post_processor = processors.TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    folder = tmp_path_factory.mktemp("encoder")
    names = dict(zip(("cls_token", "pad_token", "sep_token", "unk_token"), specials, strict=True))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **names).save_pretrained(folder)
    torch.manual_seed(0)
    config = BertConfig(
        vocab_size=len(pieces),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=1024,  # large enough to be stored as int8
        hidden_dropout_prob=0.0,
        pad_token_id=1,
    )
    BertModel(config).save_pretrained(folder)
    return folder


def _save(model, tokenizer, folder, heads, **options):
    import torch

    from dialogic.inference.standalone import save_standalone

    torch.manual_seed(1)
    for head in heads:  # so that it cuts now and then, and labels vary
        torch.nn.init.normal_(head.weight, std=0.4)
    save_standalone(model, tokenizer, folder, **options)
    return folder


@pytest.fixture(scope="session")
def joint(tiny_encoder, tmp_path_factory):
    from dialogic.inference.repertoires import LABELS
    from dialogic.training.arguments import ModelArguments
    from dialogic.training.models import joint_model

    model, tokenizer = joint_model(ModelArguments(str(tiny_encoder), 48, 8), LABELS)
    heads = model.label_head, model.boundary_head[0], model.boundary_head[2]
    return _save(model, tokenizer, tmp_path_factory.mktemp("joint"), heads, int8=True)


@pytest.fixture(scope="session")
def word_level_joint(tmp_path_factory):
    """With the shipped vocabulary, for a whole corpus: the tiny one spells out every word."""
    import torch
    from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

    from dialogic.inference.checkpoint import SHIPPED
    from dialogic.inference.repertoires import LABELS
    from dialogic.training.arguments import ModelArguments
    from dialogic.training.models import joint_model

    folder = tmp_path_factory.mktemp("encoder")
    tokenizer = PreTrainedTokenizerFast(tokenizer_file=str(SHIPPED / "tokenizer.json"))
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"hidden_size": 8, "num_attention_heads": 1, "intermediate_size": 8}
    BertModel(BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)).save_pretrained(
        folder
    )
    model, tokenizer = joint_model(ModelArguments(str(folder)), LABELS)
    torch.nn.init.normal_(model.boundary_head[0].weight, std=0.2)
    heads = model.label_head, model.boundary_head[2]
    return _save(model, tokenizer, tmp_path_factory.mktemp("joint"), heads)


@pytest.fixture(scope="session")
def stages(tiny_encoder, tmp_path_factory):
    """A segmenter and a classifier."""
    from transformers import AutoModelForSequenceClassification, AutoModelForTokenClassification

    from dialogic.inference.checkpoint import BOUNDARY_LABELS
    from dialogic.inference.repertoires import LABELS
    from dialogic.training.arguments import ModelArguments
    from dialogic.training.models import stock_model

    folders = []
    for auto_class, labels in (
        (AutoModelForTokenClassification, BOUNDARY_LABELS),
        (AutoModelForSequenceClassification, LABELS),
    ):
        model, tokenizer = stock_model(auto_class, ModelArguments(str(tiny_encoder), 48, 8), labels)
        folders.append(
            _save(model, tokenizer, tmp_path_factory.mktemp("stage"), [model.classifier])
        )
    return folders


@pytest.fixture
def dialogic(capsys):
    """Runs the command in this process."""

    def run(*arguments, status=0):
        capsys.readouterr()
        found = main([str(each) for each in arguments])
        outcome = Outcome(*capsys.readouterr())
        assert found == status, outcome.err
        return outcome

    return run


@pytest.fixture
def label(dialogic, joint, tmp_path):
    """Labels a file with the tiny model, and returns the JSONL records."""

    def run(path, *options):
        output = tmp_path / "labelled.jsonl"
        dialogic("label", path, "-o", output, "--model", joint, *options)
        return [json.loads(line) for line in output.read_bytes().splitlines()]

    return run


@pytest.fixture(scope="session")
def python():
    """Runs a fresh interpreter."""

    def run(*arguments, cwd=ROOT, env=None, status=0, stdin=None):
        done = subprocess.run(
            [sys.executable, *map(str, arguments)],
            cwd=cwd,
            env={**os.environ, **(env or {})},
            input=stdin,
            capture_output=True,
            text=True,
            timeout=600,
        )
        assert done.returncode == status, done.stderr[-3000:]
        return Outcome(done.stdout, done.stderr)

    return run


@pytest.fixture(scope="session")
def corpora():
    folder = SHARED / "data" / "repertoires"
    if not folder.is_dir():
        pytest.skip("the corpora are not here")
    return folder


@pytest.fixture
def train(tiny_encoder, tmp_path):
    def run(script, *flags, folder="run", config=None):
        arguments = [
            "--model_name_or_path",
            tiny_encoder,
            "--output_dir",
            tmp_path / folder,
            "--use_cpu",
        ]
        arguments += ["--num_train_epochs", 1, *flags]
        import_module(script).main([str(each) for each in ([config] if config else []) + arguments])
        return tmp_path / folder

    return run


@pytest.fixture
def easy(tmp_path):
    """Texts whose cuts and labels a tiny model can learn."""
    parts = [("che non", "comment"), ("la casa", "description"), ("per di", "opinion")]
    records = [
        coded(
            (f"{parts[at % 3][0]} {at}!", parts[at % 3][1]),
            (parts[(at + 1) % 3][0], parts[(at + 1) % 3][1]),
        )
        for at in range(90)
    ]
    return write_jsonl(tmp_path / "easy.jsonl", records)


@pytest.fixture(scope="session")
def light():
    """The scripts of a light install, which .ci/run makes and names."""
    if not (folder := os.environ.get("DIALOGIC_LIGHT_INSTALL")):
        pytest.skip("set DIALOGIC_LIGHT_INSTALL to an environment with packaging/lite")
    return Path(folder).resolve() / "bin"
