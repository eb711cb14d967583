"""`dialogic suggest` and `dialogic.suggest`."""

import re
import shutil

import pytest
from support import ANSWERS, coded, cuts_and_labels, read_jsonl, write_jsonl

import dialogic as api
from dialogic.files.coded import read_coded
from dialogic.inference.checkpoint import Checkpoint
from dialogic.learning.trained_on import record_training
from dialogic.notices import collect_notices
from dialogic.records import is_checked


@pytest.fixture
def suggest(dialogic, joint, tmp_path):
    """Runs the command on these lines, and returns the new lines and what it printed."""

    def run(lines, *options, status=0):
        source, output = write_jsonl(tmp_path / "in.jsonl", lines), tmp_path / "out.jsonl"
        output.unlink(missing_ok=True)
        said = dialogic("suggest", source, "-o", output, "--model", joint, *options, status=status)
        return read_jsonl(output) if output.exists() else None, said

    return run


def codings(lines):
    return [cuts_and_labels(line["spans"]) for line in lines]


def sample(lines):
    return {at for at, line in enumerate(lines) if "audit" in line}


def test_it_learns_and_says_so(suggest, answers, guessed):
    truth = answers(40, nome="A") + answers(20, 1, nome="B")
    lines, said = suggest(truth[:40] + guessed(truth[40:]), "--keep-spans")
    assert codings(lines) == codings(truth)
    assert [line["nome"] for line in lines] == [line["nome"] for line in truth]
    assert "Learnt from 40 checked spans in 40 texts." in said.err
    assert "20 of 20 suggestions changed." in said.err
    before, after = map(int, re.search(r"(\d+)% before, (\d+)% after", said.err).groups())
    assert before < 50 and after > 80


def test_untouched_texts_are_cut_again_unless_asked(suggest, answers, guessed):
    truth = answers(5, 1, parts=2)
    whole = guessed([coded((line["text"], "comment")) for line in truth])
    lines, said = suggest(answers(60, parts=2) + whole)
    assert codings(lines[60:]) == codings(truth)
    assert "5 texts were cut again" in said.err and "learnt where this study cuts" in said.err
    lines, _ = suggest(answers(60, parts=2) + whole, "--keep-spans")
    assert [len(line["spans"]) for line in lines[60:]] == [1] * 5


def test_few_checks_give_no_estimate_and_none_change_nothing(suggest, answers, guessed):
    rest = guessed(answers(5, 1))
    assert "is estimated from 20 checked spans" in suggest(answers(1) + rest)[1].err
    lines, said = suggest(rest)
    assert codings(lines) == codings(rest)
    assert "no checked span" in said.err and "No suggestion changed" in said.err


@pytest.mark.parametrize("checks", [0, 60])
def test_a_project_with_themes_only_is_cut_and_labelled(suggest, answers, guessed, checks):
    one, two, three = (" ".join(x["text"] for x in answers(9, seed)) for seed in (1, 2, 3))
    marks = {"themes": ["casa"], "note": "dubbio"}
    themed = coded((one, None, marks), (two, None), (three, None, {"cut": "person"}))
    by_hand = coded((one, None), (two, "comment", {"score": 0.5}), (three, None))
    lines, said = suggest([themed, by_hand, coded((one, None)), *answers(checks, parts=2)])
    assert all(x["label"] and not is_checked(x) for line in lines[:3] for x in line["spans"])
    inside = [span for span in lines[0]["spans"] if span["start"] < len(one)]
    assert len(inside) > 1 and inside[-1]["end"] == len(one)
    assert [span for span in lines[0]["spans"] if span.get("themes") == ["casa"]] == inside
    assert [span for span in lines[0]["spans"] if "note" in span] == inside[:1]
    assert lines[0]["spans"][-1]["text"] == three
    assert [span["text"] for span in lines[1]["spans"]] == [one, two, three]
    assert (lines[1]["spans"][1]["score"] == 0.5) == (checks == 0)
    assert len(lines[2]["spans"]) > 1 and "Labelled 2 texts" in said.err


def test_a_second_wave_starts_where_the_first_ended(suggest, label, answers, guessed, tmp_path):
    first, second = answers(60, parts=2), answers(5, 1, parts=2)
    earlier = write_jsonl(tmp_path / "first.jsonl", first)
    lines, said = suggest(guessed(second), "--learn-from", earlier)
    assert codings(lines) == codings(second)
    assert "120 checked spans in 60 texts of earlier studies" in said.err
    texts = write_jsonl(tmp_path / "second.jsonl", [{"text": line["text"]} for line in second])
    assert codings(label(texts, "--learn-from", earlier)) == codings(second)


def test_an_earlier_study_without_checks_is_named(suggest, answers, guessed, tmp_path):
    earlier = write_jsonl(tmp_path / "first.jsonl", guessed(answers(3)))
    assert "first.jsonl has no checked span" in suggest(answers(3), "--learn-from", earlier)[1].err


def test_a_repertoire_of_the_studys_own(suggest, answers, guessed):
    ironic = answers(8, 2, {"figuriamoci": "ironia"})
    study = answers(30) + ironic[:5] + guessed(ironic[5:])
    lines, _ = suggest(study, "--extra-labels", "ironia", "--keep-spans")
    assert codings(lines[35:]) == codings(ironic[5:])
    assert lines[-1]["spans"][0]["family"] == "other"


def test_a_label_that_it_does_not_know_is_never_written_over(suggest, answers, tmp_path):
    lines, said = suggest([*answers(5), coded(("ma certo", "ironia"))], status=2)
    assert lines is None
    assert "ironia" in said.err and "--extra-labels" in said.err
    with pytest.raises(api.InputError, match='replace them: "ironia"'):
        api.suggest(tmp_path / "in.jsonl")


@pytest.mark.parametrize("suffix", [".xlsx", ".csv"])
def test_other_formats_give_the_same(suggest, dialogic, joint, answers, guessed, tmp_path, suffix):
    lines, _ = suggest(answers(30, parts=2) + guessed(answers(10, 1, parts=2)), "--audit", 8)
    first, second = tmp_path / f"first{suffix}", tmp_path / f"second{suffix}"
    dialogic("suggest", tmp_path / "in.jsonl", "-o", first, "--model", joint, "--audit", 8)
    dialogic("suggest", first, "-o", second, "--model", joint)
    for line, record in zip(lines, api.read(second), strict=True):
        assert cuts_and_labels(record.spans) == cuts_and_labels(line["spans"])
        assert list(map(is_checked, record.spans)) == list(map(is_checked, line["spans"]))
        assert record.audit == line.get("audit")


def test_a_workbook_no_longer_quotes_the_models_own_error(dialogic, joint, answers, tmp_path):
    source, output = write_jsonl(tmp_path / "in.jsonl", answers(3)), tmp_path / "out.xlsx"
    dialogic("suggest", source, "-o", output, "--model", joint)
    assert read_coded(output).info.quality == {}


@pytest.mark.parametrize("suffix", [".xlsx", ".dialogic"])
def test_a_file_and_its_report_name_each_model_that_suggested(
    dialogic, joint, word_level_joint, answers, guessed, tmp_path, suffix
):
    source = write_jsonl(tmp_path / "in.jsonl", answers(3) + guessed(answers(3, 1)))
    first, second = tmp_path / f"first{suffix}", tmp_path / f"second{suffix}"
    dialogic("suggest", source, "-o", first, "--model", joint)
    dialogic("suggest", first, "-o", second, "--model", word_level_joint)
    names = [Checkpoint(each).identifier for each in (joint, word_level_joint)]
    assert read_coded(first).info.models == names[:1]
    assert read_coded(second).info.models == names
    dialogic("report", second, "-o", tmp_path / "report.html")
    assert f"per identificativo: {names[0]}, {names[1]}." in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize("suffix", [".jsonl", ".csv"])
def test_a_file_with_no_header_names_the_model_in_its_suggestions(
    dialogic, joint, answers, guessed, tmp_path, suffix
):
    source = write_jsonl(tmp_path / "in.jsonl", answers(3) + guessed(answers(3, 1)))
    dialogic("suggest", source, "-o", tmp_path / f"out{suffix}", "--model", joint)
    info = read_coded(tmp_path / f"out{suffix}").info
    assert (info.models, info.quality) == ([Checkpoint(joint).identifier], {})


def test_a_retrained_model_is_not_judged_on_the_texts_that_it_knows(
    suggest, joint, answers, tmp_path
):
    study, model = answers(70), shutil.copytree(joint, tmp_path / "model")
    known = {line["text"] for line in study[:40]}
    record_training(model, joint, (text.upper() for text in known))
    others = sum(line["text"] not in known for line in study)
    assert f"on {others} checked spans" in suggest(study, "--model", model)[1].err
    record_training(model, model, (line["text"] for line in study[40:]))
    assert "is estimated from 20 checked spans" in suggest(study, "--model", model)[1].err


def test_an_audit_is_seeded_and_only_grows(suggest, answers, guessed):
    study = answers(20) + guessed(answers(20, 1))
    lines, said = suggest(study, "--audit", 10)
    assert len(sample(lines)) == 10 and min(sample(lines)) < 20 <= max(sample(lines))
    assert f"10 records, with {sum(at < 20 for at in sample(lines))} checked" in said.err
    assert sample(suggest(study, "--audit", 10)[0]) == sample(lines)
    assert sample(suggest(study, "--audit", 10, "--seed", 1)[0]) != sample(lines)
    assert sample(suggest(lines, "--audit", 5)[0]) == sample(lines)
    larger = sample(suggest(lines, "--audit", 15)[0])
    assert len(larger) == 15 and larger > sample(lines)


def test_an_audit_before_any_check_stores_the_suggestions_as_they_are(suggest, answers, guessed):
    study = guessed(answers(6, parts=2))
    lines, _ = suggest(study, "--audit", 6)
    assert codings(lines) == codings(line["audit"] for line in lines) == codings(study)


def test_copies_are_decided_once(suggest, guessed):
    decided = coded(("Non so", "non_answer"), question="A")
    copies = guessed([coded(("non so", "x"), question=question) for question in "AAB"])
    copies[1]["spans"][0]["note"] = "dubbio"
    lines, said = suggest([decided, *copies], "--decide-copies")
    assert [is_checked(line["spans"][0]) for line in lines] == [True, True, False, False]
    assert lines[1]["spans"][0].items() >= {"label": "non_answer", "bulk": True}.items()
    assert "Checked 1 copy" in said.err and "Learnt from 1 checked span in" in said.err
    disputed = [decided, coded(("non so", "opinion"), question="A"), copies[0]]
    assert not is_checked(suggest(disputed, "--decide-copies")[0][2]["spans"][0])


def test_precedents_and_outliers(suggest, joint, answers, guessed, as_records):
    slip = coded(("temo casa, mare sole;", "opinion"))
    study = [*answers(60), slip, *guessed([coded(("temo casa, mare sole e luna;", "x"))])]
    done = api.suggest(as_records(study), model=joint, keep_spans=True)
    closest, *others = done.precedents(-1, count=3)
    assert (closest.checked.record, closest.checked.label) == (60, "opinion")
    assert closest.similarity > others[0].similarity >= others[1].similarity
    assert 60 not in [each.checked.record for each in done.precedents(60)]
    worst = done.outliers()[0]
    assert (worst.checked.record, worst.suggestion["label"]) == (60, "prediction")
    assert done.review_order() == [61]

    _, said = suggest(study, "--keep-spans", "--next", 1, "--outliers", 1, "--precedents", 62)
    assert re.search(r"\| 62 +\| temo casa, mare sole e luna;", said.out)
    assert re.search(r"\| 61 +\| temo casa, mare sole; \| opinione +\| previsione", said.out)
    assert "Precedents of span 1" in said.out


def test_python_gives_what_the_command_does(suggest, joint, answers, guessed, tmp_path):
    lines, said = suggest(answers(30) + guessed(answers(9, 1)), "--audit", 4)
    done = api.suggest(tmp_path / "in.jsonl", model=joint, audit=4)
    assert [(x.spans, x.audit) for x in done] == [(x["spans"], x.get("audit")) for x in lines]
    assert all(line in said.err for line in done.summary.splitlines())
    assert done.estimate.after > done.estimate.before


def test_a_file_of_mere_texts_is_labelled(joint):
    with collect_notices() as notices:
        done = api.suggest(ANSWERS, model=joint)
    assert "nothing_to_learn" in [notice.code for notice in notices]
    expected = api.label([record.text for record in done], model=joint)
    assert [cuts_and_labels(x.spans) for x in done] == list(map(cuts_and_labels, expected))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--audit", 4], "more than the 3 records that have a text"),
        (["--precedents", 9], "from 1 to 3"),
        (["--learn-from", "missing.xlsx"], "missing.xlsx"),
    ],
)
def test_bad_options_write_nothing(suggest, answers, options, message):
    lines, said = suggest(answers(3), *options, status=2)
    assert lines is None and message in said.err


def test_refusals(dialogic, suggest, stages, joint, answers, tmp_path):
    assert "only a joint model" in suggest(answers(3), "--model", stages[1], status=2)[1].err
    source = tmp_path / "in.jsonl"
    assert (
        "--audit needs --output"
        in dialogic("suggest", source, "--audit", 1, "--model", joint, status=2).err
    )
    dialogic("suggest", source, "-o", source, "--model", joint, status=2)
    assert read_jsonl(source) == answers(3)
    with pytest.raises(api.InputError, match="above 0"):
        api.suggest(source, audit=0)
    with pytest.raises(TypeError, match="Expected records"):
        api.suggest([{"text": "Piove"}])


def test_it_needs_no_torch(python, joint, answers, guessed, tmp_path):
    source = write_jsonl(tmp_path / "in.jsonl", answers(25) + guessed(answers(3, 1)))
    script = (
        "import sys; from dialogic.cli import main; main(sys.argv[1:])\n"
        "assert not {'torch', 'transformers', 'datasets', 'matplotlib'} & sys.modules.keys()"
    )
    said = python("-c", script, "suggest", source, "-o", tmp_path / "a.xlsx", "--model", joint)
    assert "Wrote 28 records" in said.err
