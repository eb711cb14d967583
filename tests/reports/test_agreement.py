import csv
import json
import random

import numpy as np
import openpyxl
import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import cohen_kappa_score, confusion_matrix
from statsmodels.stats.inter_rater import cohens_kappa
from support import SHARED, coded, write_jsonl

from dialogic import agree as agree_frames
from dialogic.inference.repertoires import LABELS, family_of


@pytest.fixture
def agree(dialogic, tmp_path):
    def run(*arguments):
        output = tmp_path / "agreement.json"
        dialogic("agree", *arguments, "-o", output, "--language", "en", "--overwrite")
        return json.loads(output.read_text(), parse_constant=pytest.fail)

    return run


@pytest.fixture
def files(tmp_path):
    """One file a coder."""
    return lambda *codings: [
        write_jsonl(tmp_path / f"{at}.jsonl", records) for at, records in enumerate(codings)
    ]


@pytest.fixture
def table(tmp_path):
    def write(**columns):
        with (path := tmp_path / "coders.csv").open("w", newline="") as file:
            rows = (("x", *labels) for labels in zip(*columns.values(), strict=True))
            csv.writer(file).writerows([("stralcio", *columns), *rows])
        return path

    return write


def noisy(labels, generator, missing=0.0):
    changed = [each if generator.random() < 0.6 else generator.choice(LABELS) for each in labels]
    return ["" if generator.random() < missing else each for each in changed]


def test_kappa_equals_scikit_learn_and_statsmodels(agree, dialogic, table, tmp_path):
    generator = random.Random(0)
    first = generator.choices(LABELS, k=300)
    second = noisy(first, generator)
    arguments = table(Anna=first, Bruno=second), "--columns", "anna", "bruno"
    results = agree(*arguments)
    for found, group in (
        (results, str),
        (results["family"], family_of),
        (results["per_repertoire"]["comment"], lambda label: label == "comment"),
    ):
        expected = cohen_kappa_score([*map(group, first)], [*map(group, second)])
        assert found["kappa"] == pytest.approx(expected, abs=1e-4)
    matrix = confusion_matrix(first, second, labels=LABELS)
    assert [[*row.values()] for row in results["confusion"].values()] == matrix.tolist()
    expected = cohens_kappa(matrix)
    assert results["interval"] == pytest.approx([expected.kappa_low, expected.kappa_upp], abs=0.005)
    assert len(results["disagreements"]) == 300 - np.trace(matrix)

    for name in ("a.xlsx", "a.html"):
        assert "Kappa di Cohen" in dialogic("agree", *arguments, "-o", tmp_path / name).out
    assert "Tabella di confusione" in openpyxl.load_workbook(tmp_path / "a.xlsx").sheetnames
    assert "Tabella di confusione" in (tmp_path / "a.html").read_text()


def test_alpha_of_krippendorffs_worked_example(agree, table, files):
    """Four observers and twelve units, in "Computing Krippendorff's Alpha-Reliability" (2011)."""
    observers = "123321412...", "1233224125.3", ".3332342251.", "12332441251."
    labels = [["" if value == "." else LABELS[int(value)] for value in each] for each in observers]
    columns = {f"repertorio {at}": each for at, each in enumerate(labels)}
    codings = [
        [coded((f"Unità {unit}.", label)) for unit, label in enumerate(each) if label]
        for each in labels
    ]
    for results in (agree(table(**columns)), agree(*files(*codings))):
        assert results["alpha"] == pytest.approx(0.743, abs=0.0005)
        assert results["alpha_interval"][0] < 0.743 < results["alpha_interval"][1] <= 1
        assert (results["count"], len(results["pairs"]), results["kappa"]) == (11, 6, None)


@pytest.mark.parametrize("seed", range(8))
def test_alpha_equals_nltk_with_gaps(agree, table, seed):
    generator = random.Random(seed)
    true = generator.choices(LABELS[: 2 + 3 * seed], k=generator.randint(8, 60))
    columns = {f"repertorio {at}": noisy(true, generator, 0.2) for at in range(3 + seed % 3)}
    task = AnnotationTask(
        [(coder, *unit) for coder, each in columns.items() for unit in enumerate(each) if unit[1]]
    )
    assert agree(table(**columns))["alpha"] == pytest.approx(task.alpha(), abs=1e-4)


def test_a_respondents_spans_widen_the_interval(agree, files):
    def codings(who):
        first = [coded((f"Testo {at}.", LABELS[at % 4]), **who(at)) for at in range(200)]
        second = [coded((f"Testo {at}.", "comment"), **who(at)) for at in range(60)]
        return files(first, second + first[60:])

    alone = agree(*codings(lambda at: {}))
    together = agree(*codings(lambda at: {"respondent": at // 10}))
    assert alone["kappa"] == together["kappa"] and together["respondents"] == 20
    assert np.diff(together["interval"]) > 2 * np.diff(alone["interval"])


@pytest.mark.parametrize(
    "fields",
    [
        lambda at: {"id": at},
        lambda at: {"respondent": at // 2, "question": f"Domanda {at % 2}"},
    ],
    ids=["id", "respondent and question"],
)
def test_equal_texts_are_matched_in_any_order(agree, files, fields):
    records = [coded(("Non so.", label), **fields(at)) for at, label in enumerate(LABELS)]
    results = agree(*files(records, random.Random(0).sample(records, len(records))))
    assert (results["count"], results["agreement"], results["kappa"]) == (24, 1, 1)


def test_equal_texts_that_nothing_tells_apart_are_left_out(dialogic, files):
    records = [coded(("Non so.", "comment")), coded(("Non so.", "opinion"))]
    sure = [coded(("Uno.", "comment")), coded(("Due.", "opinion"))]
    said = dialogic("agree", *files(records + sure, sure + records[::-1]))
    assert "2 texts are repeated" in said.err and "Su 2 stralci" in said.out


def test_coders_who_cut_differently(agree, files):
    other = coded(("Altro.", "opinion"))
    first = [coded(("Uno due tre,", "comment"), ("quattro cinque", "opinion")), other]
    second = [
        other,
        coded(("uno", "comment"), ("due  tre quattro cinque.", "opinion")),
        coded(("Solo qui", "comment")),
    ]
    results = agree(*files(first, second))
    assert (results["count"], results["agreement"], results["boundary_f1"]) == (4, 0.75, 0)
    assert results["by_word"]["agreement"] == pytest.approx(4 / 6, abs=1e-4)
    assert [each["text"] for each in results["disagreements"]] == ["due tre,"]


def test_suggestions_are_no_second_coder(agree, dialogic, files):
    suggested = [coded((f"Testo {at}.", "comment", {"score": 0.4})) for at in range(4)]
    changed = {"suggestion": {"label": "comment", "score": 0.4}}
    reviewed = [
        coded(("Testo 0.", "opinion", changed)),
        coded(("Testo 1.", "comment", {"score": 0.4, "checked": True})),
        coded(("Testo 2.", "comment", {"score": 0.4, "checked": True, "bulk": True})),
        suggested[3],
    ]
    results = agree(*files(suggested, reviewed))
    assert results["kappa"] is None and "no span was labelled by two" in results["findings"][0]
    assert results["findings"][1].startswith("Model against person")
    assert [(each["count"], each["same"]) for each in results["model"]] == [(2, 1)]
    assert "No kappa" in dialogic("agree", *files(suggested, suggested), status=2).err
    assert "given twice" in dialogic("agree", *files(reviewed) * 2, status=2).err


def test_one_person_in_both_files_is_no_agreement(agree, files):
    def coding(name):
        return [
            coded(("Uno.", "comment", {"coder": "A"})),
            coded(("Due.", "opinion", {"coder": name})),
        ]

    results = agree(*files(coding("A"), coding("B")))
    assert results["count"] == 1 and "same coder's name" in " ".join(results["findings"])


def test_the_methods_do_not_claim_that_two_files_were_coded_apart(figures, files):
    records = [coded(("Uno.", "comment")), coded(("Due.", "opinion"))]
    methods = figures(records, "--agreement", *files(records))["methods"]
    assert "kappa of 1.000" in methods and "cannot know" in methods and "blind" not in methods


def test_a_second_column_in_our_workbook(agree, dialogic, files, tmp_path):
    records = [coded(("Uno.", "comment"), ("Due.", "opinion"), ("Tre.", "comment", {"score": 0.4}))]
    dialogic("convert", *files(records), "-o", path := tmp_path / "review.xlsx")
    book = openpyxl.load_workbook(path)
    sheet, column = book.worksheets[0], book.worksheets[0].max_column + 1
    for row, cell in enumerate(("DENOMINAZIONE B", "commento", "giudizio", "commento"), 1):
        sheet.cell(row, column, cell)
    book.save(path)
    results = agree(path)
    assert (results["count"], results["agreement"], results["skipped"]) == (2, 0.5, 1)


def test_data_frames(agree, files):
    generator = random.Random(0)
    true = generator.choices(LABELS[:5], k=40)
    paths = files(
        *(
            [coded((f"Testo {at}.", label)) for at, label in enumerate(noisy(true, generator))]
            for _ in range(3)
        )
    )
    frames, results = agree_frames(*paths, language="en"), agree(*paths)
    by_span = frames.agreement.query("level == 'repertoire' and unit == 'spans'")
    assert by_span.kappa.tolist() == pytest.approx(
        [pair["kappa"] for pair in results["pairs"]], abs=1e-4
    )
    assert frames.alpha.alpha[0] == pytest.approx(results["alpha"], abs=1e-4)
    assert frames.findings == results["findings"]
    assert frames.confusion["count"].sum() == 3 * 40 and frames.model.empty
    assert len(frames.disagreements) == len(results["disagreements"])


@pytest.mark.skipif(not (SHARED / "inputs").is_dir(), reason="the reference files are not here")
@pytest.mark.parametrize(
    ("names", "agreement"),
    [
        (["unchecked.xlsx", "reviewed.xlsx"], None),
        (["coder_a.csv", "coder_b_sorted.csv"], 1),
        (["second_label_column.xlsx"], 0.5),
    ],
)
def test_the_reference_files(agree, names, agreement):
    assert agree(*(SHARED / "inputs" / "files" / name for name in names))["agreement"] == agreement


def test_the_real_pair_of_coders(agree, corpora):
    results = agree(corpora / "two_coders.xlsx")
    assert (results["agreement"], results["kappa"]) == pytest.approx((0.641, 0.593), abs=0.002)
