"""What users bring: prose, transcripts and subtitles, through the command and through Python."""

import json
import re
import shutil
from itertools import pairwise

import numpy as np
import pytest
from support import ROOT, assert_contract, awkward_texts, random_texts, read_jsonl, write_jsonl

from dialogic.api.topics import segment_topics
from dialogic.inference.errors import InputError
from dialogic.notices import collect_notices
from dialogic.topics import finding
from dialogic.topics.layout import lay_out
from dialogic.topics.page import topics_page
from dialogic.topics.segmenter.cutting import TopicSegmenter
from dialogic.topics.segmenter.loading import SHIPPED
from dialogic.topics.segmenter.placing import StretchRule
from dialogic.topics.segmenter.similarity import ENCODER, REVISION, Embeddings
from dialogic.topics.sentences import split_sentences

BULLETIN = (ROOT / "examples" / "bulletin.txt").read_text().strip()
SENTENCES = [BULLETIN[each.start : each.end] for each in split_sentences(BULLETIN)]
STORIES = [SENTENCES[start:end] for start, end in pairwise([0, 7, 13, 19])]
SPEAKERS = ["Ada Gray", "Tom Reed"] * 10


@pytest.fixture
def stand_in(monkeypatch):
    """A model that is sure of a change before the football and the comet, and needs no encoder."""

    def score(streams):
        opens = [["football club" in x or "A comet" in x for x in each[1:]] for each in streams]
        return [np.where(each, 0.6, 0.03) for each in opens]

    def load(*_):
        return TopicSegmenter(score, StretchRule(0.4, 1))

    monkeypatch.setattr(finding, "load_topic_segmenter", load)


def clock(seconds):
    return f"00:{seconds // 60:02}:{seconds % 60:02}"


def subtitles(tag):
    cues = (
        f"{at + 1}\n{clock(10 * at)}.000 --> {clock(10 * at + 9)}.000\n{tag.format(name)}{words}\n"
        for at, (name, words) in enumerate(zip(SPEAKERS, SENTENCES, strict=False))
    )
    return "\n".join(cues)


@pytest.mark.parametrize(
    "form",
    [
        "{name}: {words} Yes.\n",
        "{name}: Well.\r\n{words}\r\n\r\n",
        "[{time}] {name}: {words}\n",
        "{name}   {time}\n{words}\n\n",
        "Hon. {name} (Minister of Roads, Canals and the Open Sky): Thank you. {words}\n",
    ],
)
def test_a_transcript_is_cut_between_turns_and_keeps_its_times(stand_in, form):
    turns = [
        form.format(name=name, words=words, time=clock(10 * at))
        for at, (name, words) in enumerate(zip(SPEAKERS, SENTENCES, strict=False))
    ]
    found = segment_topics("".join(turns))
    expected = ["".join(turns[start:end]).strip() for start, end in pairwise([0, 7, 13, 19])]
    assert [each["text"] for each in found] == expected
    assert not any({"Ada", "Gray", "Minister"} & set(each["keywords"]) for each in found)
    if "time" in form:
        times = [(each["time"], each.get("end_time")) for each in found]
        assert times == [("00:00:00", "00:01:10"), ("00:01:10", "00:02:10"), ("00:02:10", None)]


@pytest.mark.parametrize(
    ("name", "tag"), [("a.vtt", "<v {}>"), ("a.vtt", "{}: "), ("a.srt", ""), ("a.vtt", "<v Ada>")]
)
def test_subtitles_give_each_segment_its_times(stand_in, dialogic, tmp_path, name, tag):
    (path := tmp_path / name).write_text(("WEBVTT\n\n" if "vtt" in name else "") + subtitles(tag))
    found = segment_topics(path)
    times = [(each["time"], each["end_time"]) for each in found]
    assert times == [("00:00:00", "00:01:09"), ("00:01:10", "00:02:09"), ("00:02:10", "00:03:09")]
    for segment, story in zip(found, STORIES, strict=True):
        assert all(sentence in segment["text"] for sentence in story)
    assert "--- 3 of 3 --- [00:02:10 to 00:03:09] comet" in dialogic("topics", path).out


def test_a_word_transcript(stand_in, tmp_path):
    import docx

    document = docx.Document()
    document.add_heading("The bulletin")
    for at, (name, words) in enumerate(zip(SPEAKERS, SENTENCES, strict=False)):
        document.add_paragraph(f"{name}\t{clock(10 * at)}\n{words}")
    document.save(tmp_path / "a.docx")
    found = segment_topics(tmp_path / "a.docx")
    assert [each["time"] for each in found] == ["00:00:00", "00:01:10", "00:02:10"]
    assert [each["text"][:8] for each in found] == ["The bull", "Tom Reed", "Tom Reed"]


def test_a_lecture_with_times_on_their_own_lines(stand_in):
    text = "".join(f"{at}:05\n{words}\n" for at, words in enumerate(SENTENCES))
    assert [(x["time"], x["text"][:4]) for x in segment_topics(text)[1:]] == [
        ("7:05", "7:05"),
        ("13:05", "13:0"),
    ]


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "\u2009"])
def test_any_space_ends_a_sentence(space):
    assert split_sentences(BULLETIN.replace(" ", space)) == split_sentences(BULLETIN)


def test_a_lecture_without_punctuation_is_read_by_its_lines():
    lines = [" ".join(re.findall(r"\w+", each.lower() * 2)) for each in SENTENCES]
    text = "\n".join(lines)
    assert [text[each.start : each.end] for each in split_sentences(text)] == lines
    assert max(each.end - each.start for each in split_sentences("la " * 500)) < 100


@pytest.mark.parametrize("joint", ["\n\n", "\n", "\r\n\r\n"])
def test_paragraphs_are_the_preferred_places(stand_in, joint):
    paragraphs = [" ".join(SENTENCES[start:end]) for start, end in pairwise([0, 8, 13, 19])]
    assert [each["text"] for each in segment_topics(joint.join(paragraphs))] == paragraphs


def test_a_heading_stays_with_its_section(stand_in):
    titles = "Roads", "Sport", "The night sky"
    sections = [f"{title}\n\n{' '.join(x)}" for title, x in zip(titles, STORIES, strict=True)]
    assert [each["text"] for each in segment_topics("\n\n".join(sections))] == sections


@pytest.mark.parametrize("joint", ["\n\n", "\n", "\r\n\r\n"])
@pytest.mark.parametrize(
    "heading",
    [
        "Repairs",
        "The council\n\nRepairs",
        "2.1. The cost of repairs",
        "## What the repairs will cost, and who is going to pay for them.",
        "CHAPTER II. In Which the Bridge Is Closed and the Town Must Walk",
        "Chapter Two.",
    ],
)
def test_a_heading_starts_a_segment_where_the_model_sees_no_change(stand_in, heading, joint):
    first, second, third = (" ".join(SENTENCES[at : at + 2]) for at in (0, 2, 4))
    heading = heading.replace("\n\n", joint)
    sections = [f"{first}{joint}{second}", f"{heading}{joint}{third}"]
    assert [each["text"] for each in segment_topics(joint.join(sections))] == sections
    assert len(segment_topics(joint.join([first, second, third]))) == 1


def test_a_line_that_recurs_is_no_heading(stand_in):
    paragraphs = [" ".join(SENTENCES[at : at + 2]) for at in (0, 2, 4, 15)]
    assert len(segment_topics("\n\nAdvertisement\n\n".join(paragraphs))) == 1
    paragraphs[2] = f"Repairs\n\n{paragraphs[2]}"
    assert len(segment_topics("\n\nAdvertisement\n\n".join(paragraphs))) == 2


@pytest.mark.parametrize(
    "line",
    [
        "Chapter 3 of the report agrees.",
        "They found these:\n\nRust\n\nCracks",
        "Rust\n\nCracks\n\nLoose bolts",
        '"Who will pay?"',
        "Who will pay?",
    ],
)
def test_a_short_paragraph_is_not_enough_for_a_cut(stand_in, line):
    text = "\n\n".join([" ".join(SENTENCES[:3]), line, " ".join(SENTENCES[3:7])])
    assert len(segment_topics(text, threshold=0.55)) == 1


def test_a_question_on_its_own_stays_with_its_answer(stand_in):
    questions = "Is the bridge safe?", "Who won?", "What can we see tonight?"
    sections = [f"{asked}\n\n{' '.join(x)}" for asked, x in zip(questions, STORIES, strict=True)]
    assert [each["text"] for each in segment_topics("\n\n".join(sections))] == sections


def test_an_empty_file_is_named(stand_in, dialogic, tmp_path):
    (tmp_path / "a.txt").write_text(" \n")
    assert "a.txt has no text" in dialogic("topics", tmp_path / "a.txt").err


def test_segments_cover_any_text(stand_in):
    talk = [f"{name}: {x}" for name, x in zip(SPEAKERS, random_texts(20), strict=False)]
    for text in (*awkward_texts(), *random_texts(100), "\n".join(talk), "___\n\n1:05\n\n[2:00]"):
        for count in (None, 3):
            assert_contract(text, segment_topics(text, segments=count, any_language=True))


def test_a_threshold_is_set_on_the_method_in_use(stand_in, monkeypatch):
    loaded, load = [], finding.load_topic_segmenter
    monkeypatch.setattr(finding, "load_topic_segmenter", lambda *x: loaded.append(x[0]) or load())
    assert [len(segment_topics(BULLETIN, threshold=each)) for each in (0.4, 1)] == [3, 1]
    assert finding.choose_segmenter(encoder="any", threshold=-0.5).rule.threshold == -0.5
    assert loaded == [SHIPPED, SHIPPED, None]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"threshold": -0.1}, "from 0 to 1"),
        ({"threshold": float("nan")}, "from 0 to 1"),
        ({"threshold": 1.5, "model": "mine"}, "from 0 to 1"),
        ({"threshold": 12, "encoder": "any"}, "from -2 to 2"),
    ],
)
def test_a_threshold_off_the_methods_scale_is_refused(options, said):
    with pytest.raises(InputError, match=said):
        segment_topics(BULLETIN, **options)


def test_the_page_is_written_in_either_language(stand_in):
    topics = finding.find_topics(lay_out(BULLETIN), finding.choose_segmenter())
    english, italian = (topics_page("<b>.txt", BULLETIN, topics, each) for each in ("en", "it"))
    assert "Topics of &lt;b&gt;.txt" in english and "from 0.00 to 0." in english
    assert "Argomenti di &lt;b&gt;.txt" in italian and "da 0,00 a 0," in italian


def test_titles_and_a_number_of_segments(stand_in, caplog):
    found = segment_topics(BULLETIN)
    for segment, word in zip(found, ("bridge", "goal", "comet"), strict=True):
        assert word in segment["title"]
    assert [len(segment_topics(BULLETIN, segments=count)) for count in (1, 2, 19)] == [1, 2, 19]
    assert not caplog.text
    assert len(segment_topics(BULLETIN, segments=20)) == 19
    assert "room for 19 of the 20" in caplog.text


@pytest.mark.parametrize(
    "text",
    [
        "Il quartiere ha due scuole e un mercato. Ci vivo bene da molti anni.",
        "Anna: Die Brücke bleibt bis Montag gesperrt.\nTom: Wir müssen einen Umweg fahren.\n" * 9,
    ],
)
def test_another_language_is_refused(stand_in, dialogic, tmp_path, text):
    with pytest.raises(InputError, match="only English"):
        segment_topics(text)
    (path := tmp_path / "a.txt").write_text(text, encoding="utf-8")
    command = "topics", path, "-o", tmp_path / "a.jsonl"
    assert "--any-language" in dialogic(*command, status=2).err
    assert not (tmp_path / "a.jsonl").exists()
    dialogic(*command, "--any-language")
    assert_contract(text, read_jsonl(tmp_path / "a.jsonl"))


def test_the_hub_is_asked_only_for_a_revision_that_is_not_cached(tmp_path, monkeypatch):
    def snapshot(revision, *files):
        folder = tmp_path / f"models--{ENCODER.replace('/', '--')}" / "snapshots" / revision
        folder.mkdir(parents=True, exist_ok=True)
        for name in files:
            (folder / name).touch()
        return folder

    def download(name, revision, **_):
        asked.append(revision)
        return snapshot(revision, "config.json", "tokenizer.json", "model.safetensors")

    asked = []
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", download)
    pinned = snapshot(REVISION, "config.json")  # a download that was cut short
    assert [Embeddings().folder, Embeddings().folder] == [pinned, pinned]
    assert Embeddings(revision="a" * 40).revision == "a" * 40
    assert asked == [REVISION, "a" * 40]


def test_bad_arguments(stand_in, dialogic, tmp_path):
    with pytest.raises(TypeError, match="one text"):
        segment_topics(SENTENCES)
    with pytest.raises(InputError, match="above 0"):
        segment_topics(BULLETIN, segments=0)
    (path := tmp_path / "a.srt").write_text(BULLETIN)
    assert "has no cue" in dialogic("topics", path, status=2).err
    assert "one running text" in dialogic("topics", tmp_path / "a.csv", status=2).err
    assert ".jsonl, .html" in dialogic("topics", path, "-o", tmp_path / "a.pdf", status=2).err


def test_a_review_is_not_written_over(stand_in, dialogic, tmp_path):
    review = [{"text": "Sì.", "spans": [{"start": 0, "end": 3, "label": "opinion"}]}]
    output = write_jsonl(tmp_path / "a.jsonl", review)
    command = "topics", ROOT / "examples" / "bulletin.txt", "-o", output
    assert "holds a review" in dialogic(*command, status=2).err
    dialogic(*command, "--overwrite")
    assert read_jsonl(output) == segment_topics(BULLETIN)
    assert read_jsonl(tmp_path / "a.backup-1.jsonl") == review


@pytest.mark.parametrize("text", ["", "One.", BULLETIN + " <script>alert(1)</script>"])
def test_the_page_shows_all_the_text_as_text(stand_in, dialogic, tmp_path, text):
    from lxml import html

    (tmp_path / "a.txt").write_text(text)
    dialogic("topics", tmp_path / "a.txt", "-o", tmp_path / "a.html")
    page = html.parse(tmp_path / "a.html")
    shown = [" ".join(each.xpath(".//p/text()")) for each in page.xpath("//section")]
    assert shown == [each["text"] for each in segment_topics(text)]
    assert len(page.xpath("//svg//rect")) == len(shown)
    assert not page.xpath("//script")


def test_the_shipped_model_is_small_and_has_the_rule_that_was_measured():
    assert sum(path.stat().st_size for path in SHIPPED.iterdir()) < 5e6
    config = json.loads((SHIPPED / "config.json").read_text())
    measured = json.loads((ROOT / "results" / "topics_mixed.json").read_text())["articles"]["cues"]
    assert config["topics"]["threshold"] == measured["threshold"]
    assert config["encoder_revision"] == REVISION


@pytest.mark.slow
def test_the_shipped_model_runs_without_torch(python, wide_encoder, tmp_path):
    config = shutil.copytree(SHIPPED, tmp_path / "model") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"encoder": str(wide_encoder)}))
    code = (
        "import sys; from dialogic import segment_topics\n"
        "model, *texts = sys.argv[1:]\n"
        "print([len(segment_topics(text, model=model, segments=2)) for text in texts])\n"
        "print(*{'torch', 'transformers', 'sklearn', 'nltk', 'onnx'} & set(sys.modules))"
    )
    command = "-W", "error::RuntimeWarning", "-c", code, config.parent, BULLETIN, "Yes. " * 4
    python(*command)  # which builds the graph
    assert python(*command).out.strip() == "[2, 2]"


def test_a_files_name_or_its_subtitles_are_not_quietly_cut_as_prose(stand_in, tmp_path):
    (path := tmp_path / "a.vtt").write_text("WEBVTT\n\n00:01.000 --> 00:02.000\nHello there.\n")
    with pytest.raises(InputError, match="These are subtitles"):
        segment_topics(path.read_text())
    with collect_notices() as notices:
        segment_topics(str(path), any_language=True)
    assert [each.code for each in notices] == ["path_as_text"]
