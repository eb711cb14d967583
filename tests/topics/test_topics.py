"""Topic segmentation: its data, its validator, its script and its command."""

import csv
import json
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import maximum_bipartite_matching
from support import ROOT, SHARED, assert_contract, awkward_texts, random_texts, read_jsonl

from dialogic.inference.errors import InputError
from dialogic.topics.experiments.corpora import corpus, pairs
from dialogic.topics.experiments.corpora.gutenberg import find_chapters
from dialogic.topics.experiments.corpora.streams import validators
from dialogic.topics.experiments.distances import pk, windowdiff
from dialogic.topics.experiments.texttiling import texttiling
from dialogic.topics.experiments.tuning import MIN_LENGTHS, choose_rule
from dialogic.topics.experiments.utiyama import utiyama
from dialogic.topics.experiments.validator import matches, score_streams
from dialogic.topics.segmenter.cutting import Rule
from dialogic.topics.sentences import split_sentences

BULLETIN = ROOT / "examples" / "bulletin.txt"
PROSE = "Rain fell on the long road and nobody came by. " * 25


def sentences(text):
    return [text[each.start : each.end] for each in split_sentences(text)]


@pytest.mark.parametrize(
    "expected",
    [
        ["Mr. Gray paid $3.50 in the U.S. office.", " “Stop!” she said.", " “Why?”", " He left."],
        [
            "A heading",
            "\r\n\r\nThe line of this wrapped paragraph is long enough to reach\r\nLondon.",
        ],
        ["HOST: welcome back", "\nGuest 2: thank you", "\n[00:12] and so on"],
        ["no capitals here.", " none here either."],
        [
            "J. R. Gray came 2. and left...  Or did he?!",
            " (Yes.)",
            " It was 1990.",
            " Ask Dr. Lee.",
        ],
        ['"Is it not, Mr. Gray?"', " The ex-Gov. Reed didn't.", " So he left."],
    ],
)
def test_sentences(expected):
    assert sentences("".join(expected)) == [each.strip() for each in expected]


def test_sentences_cover_any_text():
    for text in (*awkward_texts(), *random_texts(200)):
        spans = [
            {**vars(each), "text": text[each.start : each.end]} for each in split_sentences(text)
        ]
        assert_contract(text, spans)
    assert len(sentences("and so " * 500)) == 40


def book(headings, prose=PROSE):
    contents = "\n\n".join(heading.split("\n")[0] for heading in headings)
    chapters = "".join(f"\n\n\n\n{each}\n\nAFTER that day.\n\n{prose}" for each in headings)
    text = f"Licence\n*** START OF IT ***\n\nContents\n\n{contents}\n\nPreface\n\n{prose}{chapters}"
    return f"{text}\n\nTHE END\n\nBuy more.\n*** END OF IT ***\n{prose}".replace("\n", "\r\n")


@pytest.mark.parametrize(
    "headings",
    [
        ["CHAPTER I. The Road", "CHAPTER II. The Inn", "CHAPTER II. A Misprint", "Epilogue"],
        ["I.\n\nTHE ROAD.", "II.\n\nTHE INN.", "I.\n\nA new volume", "II."],
        ["01 The Road", "02 The Inn", "03 Home"],
        ["THE ROAD", "THE INN", "HOME AGAIN"],
    ],
)
def test_chapters_have_no_heading_contents_or_boilerplate(headings):
    assert find_chapters(book(headings)) == [["After that day.", PROSE.strip()]] * len(headings)


@pytest.mark.parametrize("line_end", ["\n", "\r"])
def test_any_line_end_gives_the_same_chapters(line_end):
    text = book(["I", "II", "III"])
    assert len(find_chapters(text)) == 3
    assert find_chapters(line_end.join(text.splitlines())) == find_chapters(text)


@pytest.mark.parametrize("header", ["", "Quality\tA\tB\tC\tD\n"])
def test_mrpc_keeps_its_first_pair_with_or_without_a_header(tmp_path, header):
    (tmp_path / "a.tsv").write_text(header + "1\t1\t2\tOne.\tTwo.\n0\t3\t4\tSix.\tTen.\n")
    assert [pair.label for pair in pairs.read_mrpc(tmp_path / "a.tsv")] == [1, 0]


@pytest.mark.slow
def test_the_real_corpora():
    folder = SHARED / "data" / "topics"
    if not folder.is_dir():
        pytest.skip("the corpora are not here")
    paths = sorted((folder / "books").glob("*.txt"))
    counts = [len(find_chapters(path.read_text(encoding="utf-8"))) for path in paths]
    assert counts[:13] == [45, 12, 38, 49, 27, 55, 28, 59, 61, 22, 36, 34, 7]
    assert counts[13:] == [15, 13, 20, 24, 24, 27, 10, 17, 27, 24, 34, 34]
    sizes = [len(pairs.read_mrpc(folder / "mrpc" / f"{x}.tsv")) for x in ("train", "test")]
    assert sizes == [4076, 1725]
    assert len(corpus.read_segmented(folder / "wiki50.jsonl")) == 50


@pytest.fixture
def chapters():
    """Book b has b + 1 chapters, and chapter c has 20 (c + 1) sentences."""
    return [
        corpus.Passage(
            "books",
            f"b{b}",
            f"b{b}c{c}",
            tuple(f"b{b}c{c}s{s}" for s in range(20 * (c + 1))),
            (0, 3, 9),
        )
        for b in range(6)
        for c in range(b + 1)
    ]


def test_each_document_is_tested_in_one_fold_and_is_in_one_split(chapters):
    tested = []
    for fold in range(3):
        splits = corpus.split_documents(chapters, 3, fold, seed=0)
        names = [{each.document for each in own} for own in splits]
        assert sum(map(len, splits)) == len(chapters)
        assert all(one.isdisjoint(other) for one, other in combinations(names, 2))
        tested += names[2]
    assert sorted(tested) == [f"b{b}" for b in range(6)]


def test_repeated_articles_are_read_once(tmp_path):
    lines = [{"text": text} for text in ("One. Two.", "one.\n\nTwo", "Three.")]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, lines)))
    assert [each.name for each in corpus.read_articles(tmp_path / "a.jsonl")] == ["a0", "a2"]


def test_streams(chapters):
    found = validators("batches", chapters, 3, seed=0)
    assert (
        found == validators("batches", chapters, 3, seed=0) != validators("batches", chapters, 3, 1)
    )
    assert [len(set(stream)) for stream in found["batches"]] == [40] * 3
    assert {len(x.sentences) for own in found["batches"] for x in own} == set(range(6, 13))
    assert np.flatnonzero(corpus.boundaries_of(found["paragraphs"][0])).tolist() == [2, 8]
    found = validators("chapters", chapters, 1, seed=0)
    assert len(found["chapters"][0]) == 20
    assert [each for own in found["books"] for each in own] == chapters


def test_pair_sampling(chapters):
    drawn = pairs.sample_pairs(chapters, 2000, 0.2, seed=0, weighted=True)
    assert len({frozenset(pair[:2]) for pair in drawn}) == 2000
    assert sum(pair.label for pair in drawn) == 400
    for pair in drawn:
        assert pair[:2] == pair[2:4]  # each sentence here is its own id
        assert pair.label == (pair.id1[:4] != pair.id2[:4])
    shares = Counter(pair.id1[:4] for pair in drawn)
    assert shares["b5c5"] / 2000 == pytest.approx(6 / 21 * 6 / 21, abs=0.02)
    for pair in pairs.sample_pairs(chapters, 100, 0.5, seed=0, neighbours=True):
        assert int(pair.id2[5:]) == (0 if pair.label else int(pair.id1[5:]) + 1)
    assert pairs.natural_share(chapters[:3]) == 3 / 80
    assert {x.document for x in pairs.filter_lengths(chapters, True)} == {"b1", "b2", "b3", "b4"}
    assert min(len(x.sentences) for x in pairs.filter_lengths(chapters[15:], False)) == 60


def test_matching_is_one_to_one_and_as_large_as_can_be():
    generator = np.random.default_rng(0)
    for _ in range(200):
        predicted, gold = generator.random((2, 30)) < 0.25
        reach = int(generator.integers(7))
        near = abs(np.flatnonzero(predicted)[:, None] - np.flatnonzero(gold)) <= reach
        largest = (maximum_bipartite_matching(csr_matrix(near)) >= 0).sum()
        assert matches(predicted, gold, reach) == largest


def test_the_validator_on_a_worked_case():
    predicted, gold = (np.isin(np.arange(11), own) for own in ([3, 4, 8], [3, 7]))
    scores = score_streams([predicted], [gold])
    exact = {"right": 1, "total": 3, "precision": 1 / 3, "recall": 0.5, "f1": 0.4}
    assert scores["tolerance"]["0"] == pytest.approx({**exact, "accuracy": 8 / 11})
    assert scores["tolerance"]["1"]["f1"] == 0.8
    assert (scores["pk"], scores["windowdiff"], scores["ghd"]) == (0.3, 0.4, 5)


def test_the_chosen_rule_is_the_best_and_keeps_its_minimum():
    generator = np.random.default_rng(0)
    for _ in range(20):
        gold = generator.random(60) < 0.15
        scores = np.round(gold + generator.normal(0, 0.6, 60), 1)

        def f1(rule, scores=scores, gold=gold):
            marks = rule.boundaries(scores)
            lengths = np.diff([-1, *np.flatnonzero(marks), len(scores)])
            assert lengths.min() >= rule.min_sentences
            return 2 * (marks & gold).sum() / (marks.sum() + gold.sum())

        score, rule = choose_rule([scores], [gold])
        best = max(f1(Rule(at, length)) for at in set(scores) for length in MIN_LENGTHS)
        assert score == pytest.approx(f1(rule)) == best


def test_texttiling_finds_a_change_of_vocabulary():
    stream = ["bread flour oven crust loaf"] * 60 + ["comet orbit tail star night"] * 60
    assert np.flatnonzero(texttiling([stream])[0] > 0.1).tolist() == [59]
    assert [len(own) for own in texttiling([["!"], ["a", "?"], stream[:9]])] == [0, 1, 8]


def test_pk_and_windowdiff_are_nltks():
    from nltk.metrics import segmentation

    generator = np.random.default_rng(0)
    for _ in range(100):
        predicted, gold = generator.random((2, generator.integers(1, 60))) < 0.15
        width = min(len(gold), max(1, round((len(gold) + 1) / (gold.sum() + 1) / 2)))
        written = ["".join(map(str, marks.astype(int))) for marks in (gold, predicted)]
        assert pk(predicted, gold) == pytest.approx(segmentation.pk(*written, width))
        assert windowdiff(predicted, gold) == pytest.approx(
            segmentation.windowdiff(*written, width)
        )


def test_utiyama_finds_the_cheapest_of_all_segmentations():
    generator = np.random.default_rng(0)
    names = ["bread", "flour", "comet", "orbit", "goal", "match"]
    cut = 0
    for _ in range(15):
        firsts = np.sort(generator.integers(0, 3, 7)) * 2
        stream = [
            [names[first + at % 2] for at in range(generator.integers(2, 9))] for first in firsts
        ]
        kinds, total = len({x for each in stream for x in each}), sum(map(len, stream))

        def cost(marks, stream=stream, kinds=kinds, total=total):
            edges = pairwise([0, *np.flatnonzero(marks) + 1, len(stream)])
            counts = [Counter(x for each in stream[a:b] for x in each) for a, b in edges]
            return sum(
                np.log(total) + sum(n * np.log((x.total() + kinds) / (n + 1)) for n in x.values())
                for x in counts
            )

        (marks,) = utiyama([[" ".join(each) for each in stream]])
        assert cost(marks) == pytest.approx(min(map(cost, product((0, 1), repeat=6))))
        cut += marks.sum()
    assert cut > 10


@pytest.mark.slow
def test_block_means_against_a_loop():
    import torch

    from dialogic.topics.segmenter.context_model import block_means

    alike = np.random.default_rng(0).random((9, 9))
    found = block_means(torch.tensor(alike), [3])[:, 0]
    for gap in range(1, 9):
        sides = range(max(0, gap - 3), gap), range(gap, min(9, gap + 3))
        within = [alike[a, b] for side in sides for a in side for b in side if a != b]
        expected = [alike[np.ix_(*sides)].mean(), np.mean(within)]
        assert found[gap - 1].tolist() == pytest.approx(expected)


@pytest.mark.slow
def test_the_ranking_prefers_quick_and_accurate():
    from dialogic.topics.experiments.sweeps import rank

    figures = [(900, 0.8), (100, 0.8), (100, 0.5)]
    ranks = rank([{"seconds": t, "pair_accuracy": x, "pair_f1": x} for t, x in figures])
    assert [own["rank_euclidean"] for own in ranks] == [2, 1, 3]
    assert ranks[0]["rank_cosine"] == 3


@pytest.mark.slow
def test_the_context_method_learns_and_the_command_uses_it(script, dialogic, tmp_path):
    generator = np.random.default_rng(0)
    articles = [
        " ".join(f"The {name * 5} is no {at}x." for at in range(generator.integers(4, 12)))
        for name in map("".join, combinations("bcdfgklmnp", 2))
    ]
    (tmp_path / "a.jsonl").write_text("".join(json.dumps({"text": x}) + "\n" for x in articles))
    found = script("--data", tmp_path / "a.jsonl", "--context_steps", 40)["news"]
    exact = {method: own["tolerance"]["0"] for method, own in found.items()}
    assert (exact["never"]["total"], exact["always"]["recall"]) == (0, 1)
    assert exact["context"]["f1"] > 0.9 > exact["chance"]["f1"]
    with (tmp_path / "pair" / "train_pairs.tsv").open(newline="") as file:
        header, *rows = csv.reader(file, delimiter="\t")
    assert (header, len(rows)) == (["id1", "id2", "sentence1", "sentence2", "new_segment"], 40)

    (source := tmp_path / "a.txt").write_text(" ".join(articles[:25]))
    for method in ("pair", "context"):
        dialogic("topics", source, "--model", tmp_path / method, "-o", tmp_path / "out.jsonl")
        assert_contract(source.read_text(), read_jsonl(tmp_path / "out.jsonl"))
    assert len({x["text"] for x in read_jsonl(tmp_path / "out.jsonl")} & set(articles)) > 20


@pytest.mark.slow
def test_books_give_chapters_and_batches(script, tmp_path):
    (books := tmp_path / "books").mkdir()
    for name in "abc":
        prose = " ".join(f"Rain fell on road {name}{at} and nobody came." for at in range(30))
        (books / f"{name}.txt").write_text(book(["I", "II", "III"], prose), newline="")
    flags = "--data", books, "--folds", 3, "--methods", "never"
    assert script(*flags, "--scenario", "chapters")["books"]["never"]["boundaries"] == 2
    assert script(*flags, "--scenario", "batches")["paragraphs"]["never"]["boundaries"] == 1


@pytest.mark.slow
def test_a_sweep_on_the_sample_averages_folds_and_resumes(script, caplog):
    flags = "--sweep", "fold=0,1", "new_share=0.5,natural"
    found = script(*flags, results="sweep")
    assert "invented articles" in caplog.text
    assert [own["trials"] for own in found["means"].values()] == [2, 2]
    assert [own["pair_majority_accuracy"] for own in found["means"].values()] == [0.5, 0.8]
    assert script(*flags, results="sweep")["trials"] == found["trials"]  # the seconds too


@pytest.mark.slow
def test_the_pair_classifier_learns_from_mrpc_files(script, tmp_path):
    header = "\ufeffQuality\t#1 ID\t#2 ID\t#1 String\t#2 String\n"
    for name, count in (("train", 80), ("test", 12)):
        rows = (
            f'{int(at % 3 > 0)}\t{at}\t{at}\t"Item {at}\t{"la la la" if at % 3 else "di di di"}\n'
            for at in range(count)
        )
        (tmp_path / f"{name}.tsv").write_text(header + "".join(rows), encoding="utf-8")
    flags = "--scenario", "mrpc", "--data", tmp_path, "--sweep_split", "test", "--save_steps", 99
    learning = "--learning_rate", 3e-3, "--head_learning_rate", 1e-2, "--num_train_epochs", 8
    learning += "--per_device_train_batch_size", 4, "--freeze_embeddings", "false"
    (trial,) = script(*flags, *learning, results="sweep")["trials"]
    assert trial["pair_majority_accuracy"] == pytest.approx(2 / 3, abs=1e-4)
    assert trial["pair_accuracy"] == 1


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--category", "sprot"], 'Did you mean "sport"'),
        (["--scenario", "chapters"], "needs --data"),
        (["--new_share", "2"], "between 0 and 1"),
        (["--scenario", "mixed"], "only --methods cues"),
        (["--fold", "5"], "--fold from 0"),
        (["--sweep", "num_pears=1"], "is not a flag"),
    ],
)
@pytest.mark.slow
def test_bad_flags(script, flags, message):
    with pytest.raises(InputError, match=message):
        script(*flags)


@pytest.mark.slow
def test_the_command_needs_no_training(dialogic, tiny_encoder, joint, tmp_path):
    options = "--encoder", tiny_encoder, "--threshold", -2, "--min-sentences", 1
    assert "--- 19 of 19 ---" in dialogic("topics", BULLETIN, *options).out
    for text in ("", "One.", "\r\n".join(awkward_texts()[2:24]).replace("\0", "")):
        (tmp_path / "a.txt").write_text(text, encoding="utf-16", newline="")
        dialogic(
            "topics", tmp_path / "a.txt", "-o", tmp_path / "a.jsonl", *options, "--any-language"
        )
        assert_contract(text, read_jsonl(tmp_path / "a.jsonl"))
    assert "is not a model that" in dialogic("topics", BULLETIN, "--model", joint, status=2).err
    assert "no such file" in dialogic("topics", tmp_path / "none.txt", status=2).err


def test_the_default_rule_is_the_one_that_was_measured():
    from dialogic.topics.segmenter.loading import DIP_RULE, DIP_WIDTH

    measured = json.loads((ROOT / "results" / "topics_news.json").read_text())["news"]["embedding"]
    assert {**DIP_RULE._asdict(), "width": DIP_WIDTH}.items() <= measured.items()
