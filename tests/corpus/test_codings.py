import csv

from dialogic.corpus.codings import add_new_answers, read_senior_coding, with_second_coding
from dialogic.corpus.reading import CodedText
from dialogic.corpus.splitting import Splits
from dialogic.inference.spans import Span


def test_the_seniors_cuts_and_labels_are_read(tmp_path):
    header = ["DOMANDA", "TESTO", "DIVISIONE STRALCIO JUNIOR", "DIVISIONE STRALCI SENIOR"]
    rows = [
        [*header, "DENOMINAZIONE SENIOR", "DENOMINAZIONE JUNIOR"],
        ["Come?", "bene", "bene", "", "giudizio", "commento"],
        ["Come?", "piove ma esco", "piove", "piove ma esco", "descrizione", "sancire"],
        ["Come?", "", "ma esco", "", "", "opinione"],
        ["Come?", "forse sì", "forse sì", "forse", "possibilità", "sancire"],
        ["Come?", "", "", "sì", "conferma", ""],
    ]
    with (path := tmp_path / "two.csv").open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    assert [coded.spans for coded in read_senior_coding(path).texts] == [
        [Span(0, 4, "judgment")],
        [Span(0, 13, "description")],
        [Span(0, 5, "possibility"), Span(6, 8, "confirmation")],
    ]


def test_new_answers_leave_out_every_third_question_and_all_known_texts():
    def answer(text, question=""):
        return CodedText(text, [Span(0, len(text), "comment")], question)

    splits = Splits(test=[answer("Uno!")])
    answers = [("uno", "A"), ("due", "A"), ("tre", "B"), ("sei", "B"), ("SEI", "C"), ("poi", "C")]
    add_new_answers(splits, [answer(*each) for each in answers], 0.5, seed=0)
    assert len(splits.validation) == 1
    assert {each.text for each in (*splits.train, *splits.validation)} == {"due", "tre"}


def test_a_second_coding_is_placed_and_splits_the_target(joint):
    from dialogic.inference.checkpoint import Checkpoint
    from dialogic.training.examples import window_examples

    first = CodedText("«Piove», ma esco.", [Span(0, 8, "comment"), Span(9, 17, "opinion")])
    later = [Span(0, 5, "judgment"), Span(6, 8, "comment"), Span(9, 13, "comment")]
    (both,) = with_second_coding([first], [CodedText("piove ma esco", later)])
    assert both.second == (Span(0, 8, "judgment"), Span(9, 11, "comment"), Span(12, 16, "comment"))
    ids = {"comment": 0, "opinion": 1, "judgment": 2}
    (example,) = window_examples([both], Checkpoint(joint).reader(), ids)
    (window,) = example["choices"]
    assert window["labels"] == [0, 1, 2, 0, 0]
    assert window["span_shares"] == [0.5, 1, 0.5, 0.5, 0.5]
    assert window["boundaries"].count(1) == 1
