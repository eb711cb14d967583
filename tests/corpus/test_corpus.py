import csv
import random
from collections import Counter

import pytest
from support import assert_contract, coded, random_texts, write_jsonl

from dialogic.corpus.reading import CodedText, read_corpus
from dialogic.corpus.splitting import keys_of, split_corpora
from dialogic.files.hand_coded.repair import repair
from dialogic.inference.errors import InputError
from dialogic.inference.repertoires import LABELS, find_label, label_name
from dialogic.inference.spans import Span


def corpus_of(tmp_path, rows, header=("DOMANDA", "TESTO", "STRALCIO", "DENOMINAZIONE"), **options):
    with (tmp_path / "coded.csv").open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return read_corpus(tmp_path / "coded.csv", **options)


def pieces(text):
    return [(text.text[span.start : span.end], span.label) for span in text.spans]


def test_spellings():
    assert len(LABELS) == 24
    assert all(find_label(f" {label_name(label, 'it').upper()}\n") == label for label in LABELS)
    assert find_label("POSSIBILITA'") == "possibility"
    assert find_label("Riferimento obiettivo") == "targeting"
    assert find_label("confronto") is None


@pytest.mark.parametrize(
    ("text", "typed", "expected"),
    [
        ("Piove.  Esco.", ["Piove. ", "Esco."], ["Piove.", "Esco."]),
        ("Piove, «però» esco!", ["piove", "pero esco"], ["Piove,", "«però» esco!"]),
        (
            "Piove molto, ma domani usciamo",
            ["Piove molto", "ma domni usciamo"],
            ["Piove molto,", "ma domani usciamo"],
        ),
        ("Piove. Vergogna a tutti", ["Piove.", "ergogna a tutti"], ["Piove.", "Vergogna a tutti"]),
        (
            "Piove forte. Esco lo stesso.",
            ["Piove forte. Esco lo stesso.", "Esco lo stesso."],
            ["Piove forte.", "Esco lo stesso."],
        ),
        ("Piove.", ["Piove.", "Resto a casa."], ["Piove.", "Resto a casa."]),
        ("Piove. Qui ci sono molte altre parole. Esco.", ["Piove.", "Esco."], ["Piove.", "Esco."]),
    ],
)
def test_records_are_repaired(tmp_path, text, typed, expected):
    corpus = corpus_of(
        tmp_path, [("Come va?", text, typed[0], "Sancire"), ("", "", typed[1], "COMMENTO")]
    )
    assert pieces(corpus.texts[0]) == list(
        zip(expected, ["certify_reality", "comment"], strict=True)
    )


def test_any_record_becomes_a_partition():
    generator = random.Random(0)
    for text in random_texts(600):
        edges = (sorted(generator.choices(range(len(text) + 1), k=2)) for _ in range(3))
        typed = [piece for start, end in edges if (piece := text[start:end]).strip()] or ["altro"]
        rebuilt, spans, _ = repair(text, typed, ["comment"] * len(typed))
        assert spans
        assert_contract(
            rebuilt, [{**vars(span), "text": rebuilt[span.start : span.end]} for span in spans]
        )


def test_the_report_and_the_dataset(tmp_path):
    rows = [
        ("Come va?", "Bene. Anzi no.", "Bene.", "sancre"),
        ("", "", "anzi no", "confronto"),
        ("", "Senza stralci", "", ""),
        ("", "Male.", "Male.", "giudizio"),
    ]
    corpus = corpus_of(tmp_path, rows)
    for line in (
        "1 left out: no spans",
        "1 repaired: retyped",
        '"sancre" is not a repertoire. Did you mean "sancire"?',
    ):
        assert line in corpus.report
    dataset = corpus.to_dataset()
    assert [span["label"] for span in dataset[0]["spans"]] == [None, None]
    assert dataset[1]["question"] == "Come va?"
    assert dataset[1]["spans"] == [{"start": 0, "end": 5, "label": "judgment"}]
    assert (
        corpus_of(tmp_path, rows, extra_labels=["Confronto"]).texts[0].spans[1].label == "Confronto"
    )


def test_a_text_repeated_on_each_row_is_one_record(tmp_path):
    rows = [("", "Sì. No.", "Sì.", "conferma"), ("", "Sì. No.", "No.", "sancire")] * 2
    assert [len(text.spans) for text in corpus_of(tmp_path, rows).texts] == [2, 2]


def test_two_records_of_one_text_may_be_cut_differently(tmp_path):
    rows = [
        ("", "Sì. No.", "Sì. No.", "conferma"),
        ("", "Sì. No.", "Sì.", "conferma"),
        ("", "", "No.", "sancire"),
    ]
    assert [len(text.spans) for text in corpus_of(tmp_path, rows).texts] == [1, 2]


def test_list_columns(tmp_path):
    header = "Testo", "Stralci", "Repertori"
    corpus = corpus_of(tmp_path, [("Sì, no", "['Sì,', 'no']", "['conferma', 'causa']")], header)
    assert pieces(corpus.texts[0]) == [("Sì,", "confirmation"), ("no", "cause_of_action")]
    with pytest.raises(InputError, match="row 2: the lists hold 1 span and 2 labels"):
        corpus_of(tmp_path, [("Sì", "['Sì']", "['conferma', 'causa']")], header)


def test_unchecked_suggestions_are_not_training_data(tmp_path):
    suggested = {"score": 0.4}
    records = [
        coded(("Uno.", "comment", suggested)),
        coded(("Due.", "comment", suggested), ("Tre.", "opinion", {**suggested, "checked": True})),
    ]
    path = write_jsonl(tmp_path / "reviewed.jsonl", records)
    assert [pieces(text) for text in read_corpus(path).texts] == [
        [("Due.", None), ("Tre.", "opinion")]
    ]
    assert all(text.fully_labelled for text in read_corpus(path, include_unchecked=True).texts)


def test_no_text_is_on_two_sides(tmp_path):
    records = [
        coded((form.format(number), "comment"))
        for number in range(60)
        for form in ("Testo {}", "TESTO, {}!")
    ]
    texts = read_corpus(write_jsonl(tmp_path / "all.jsonl", records)).texts
    splits = split_corpora([texts[:90], texts[30:]], 0.2, [0, 0.2], test=texts[:1])
    train, validation, test = (
        keys_of(own) for own in (splits.train, splits.validation, splits.test)
    )
    assert len(train) + len(validation) + len(test) == len(train | validation | test) == 60
    assert validation and "testo0" in test


def test_a_held_out_sheet_is_never_trained_on():
    def texts(sheet, numbers):
        return [
            CodedText(f"Testo {at}", [Span(0, 7, "comment")], source="a.xlsx", sheet=sheet)
            for at in numbers
        ]

    corpus = texts("Scuola", range(60)) + texts("Sport", range(50, 70))
    splits = split_corpora([corpus], 0.1, [0.2], sheet="Sport")
    counts = {name: Counter(each.source for each in own) for name, own in vars(splits).items()}
    assert counts == {
        "train": {"a.xlsx": 36},
        "validation": {"a.xlsx": 4, "a.xlsx, Sport": 10},
        "test": {"a.xlsx": 10, "a.xlsx, Sport": 10},
    }
    assert keys_of(splits.train).isdisjoint(keys_of(corpus[60:]))


def test_the_real_test_split(corpora):
    from dialogic.evaluation.measures import documents_of, measures, subsets, tally
    from dialogic.inference.spans import partition

    texts = read_corpus(corpora / "hyperion_test.csv").texts
    documents = documents_of(texts)
    rows = tally(documents, [partition(each.text) for each in texts])
    uncut = measures(rows[subsets(documents)["long"]])
    assert len(texts) == 3066
    assert all(text.fully_labelled for text in texts)
    assert uncut["best_match_iou"] == pytest.approx(0.78, abs=0.01)
    assert uncut["ghd"] == pytest.approx(33, abs=1)
