"""Every front has each option of the operations that it offers, with the same default."""

import inspect
from dataclasses import asdict, fields
from typing import get_args, get_type_hints

import pytest

import dialogic as api
from dialogic.cli.parser import build_parser
from dialogic.files.options import ReadOptions
from dialogic.inference import analysis, loading, predictors
from dialogic.learning.order import DEFAULT_ORDER, ORDERS
from dialogic.operations import options
from dialogic.operations.options import (
    AgreeOptions,
    ConvertOptions,
    InputOptions,
    LabelOptions,
    OutputOptions,
    PublishOptions,
    RetrainOptions,
    StudyOptions,
    SuggestOptions,
    TopicOptions,
)
from dialogic.operations.report import report
from dialogic.reports.data.options import ReportOptions


def defaults_of(*kinds):
    return {name: value for kind in kinds for name, value in asdict(kind()).items()}


def keywords_of(function):
    parameters = inspect.signature(function).parameters.values()
    named = {each.name: each.default for each in parameters if each.kind == each.KEYWORD_ONLY}
    takes_reading = any(each.kind == each.VAR_KEYWORD for each in parameters)
    return (defaults_of(InputOptions) if takes_reading else {}) | named


OPERATIONS = {
    "label": defaults_of(InputOptions, LabelOptions, OutputOptions),
    "suggest": defaults_of(InputOptions, SuggestOptions, OutputOptions),
    "report": defaults_of(InputOptions, ReportOptions) | keywords_of(report),
    "agree": defaults_of(InputOptions, AgreeOptions, OutputOptions),
    "convert": defaults_of(InputOptions, ConvertOptions, OutputOptions),
    "add": defaults_of(InputOptions, LabelOptions, StudyOptions),
    "merge": defaults_of(StudyOptions),
    "topics": defaults_of(TopicOptions),
    "retrain": defaults_of(RetrainOptions),
    "publish": defaults_of(PublishOptions),
}
READING, WRITING = [*defaults_of(InputOptions)], [*defaults_of(OutputOptions)]
FINDING_TEXTS = ["text_column", "question_column", "split", "interviewer", "any_language"]
RARE_FILES = ["encoding", "delimiter", "header_row", "backslash_quotes"]
SPEED = ["backend", "threads", "batch_tokens"]

# By front and operation: why it lacks an option.
LACKS = {
    ("terminal", "label"): {"only training corpora quote so": ["backslash_quotes"]},
    ("terminal", "add"): {
        "only training corpora quote so": ["backslash_quotes"],
        "the coding screen shows five": ["top_k"],
    },
    ("terminal", "suggest"): {"only training corpora quote so": ["backslash_quotes"]},
    ("terminal", "report"): {"a coded file has its texts": [*FINDING_TEXTS, "backslash_quotes"]},
    ("terminal", "convert"): {"a coded file has its texts": [*FINDING_TEXTS, "backslash_quotes"]},
    ("terminal", "agree"): {
        "a coded file has its texts": [*FINDING_TEXTS, "backslash_quotes"],
        "it compares no groups, and writes no .csv": ["attributes", "output_delimiter"],
    },
    ("python", "label"): {
        "read and write have them": [
            *{*READING} - {"text_column", "extra_labels", "any_language"},
            *WRITING,
        ]
    },
    ("python", "suggest"): {"write has them": WRITING},
    ("python", "agree"): {"it gives tables, and no file": ["overwrite", "output_delimiter"]},
    ("workbench", "label"): {
        "the preview works them out": RARE_FILES,
        "`dialogic open` chooses the model, which runs as it sees fit": [
            "model",
            "segmenter",
            *SPEED,
        ],
        "a person splits and joins spans by hand": ["granularity", "keep_spans", "merge"],
        "the coding screen shows five": ["top_k"],
        "a study learns from its own checks": ["learn_from"],
        "they are kept in the study": ["extra_labels"],
        "a download chooses its format, in the page's language": WRITING,
    },
    ("workbench", "report"): {
        "a study is read already": READING,
        "they are the page's language, and the study's coders": ["language", "agreement"],
    },
    ("demo", "label"): {
        "the preview works them out": [*RARE_FILES, "question_column"],
        "its host chooses the model": ["model", "segmenter", *SPEED],
        "it is a first look at one file": [
            *("attributes", "extra_labels", "learn_from", "keep_spans", "merge", "top_k")
        ],
        "it labels anew, and takes nobody's coding": ["label_column"],
        "it gives one workbook": ["overwrite", "output_delimiter"],
    },
}


def terminal(operation):
    return {action.dest: action.default for action in _flags(operation)}


def _flags(command):
    (commands,) = (each for each in build_parser()._actions if each.dest == "command")
    return [action for action in commands.choices[command]._actions if action.option_strings]


def python(operation):
    if operation == "convert":
        writing = keywords_of(api.write)
        writing["output_delimiter"] = writing.pop("delimiter")
        return keywords_of(api.read) | writing
    return keywords_of(api.segment_topics if operation == "topics" else getattr(api, operation))


def workbench(operation):
    """What a request may carry, if the page has a control for it."""
    from dialogic.workbench.routes import results, start, team
    from dialogic.workbench.wording import CONTROLS

    if operation == "merge":
        return team.Merge(upload="key").model_dump(exclude={"upload"})
    if operation == "report":
        request = get_type_hints(results.report)["options"]
    else:
        (request,) = get_args(start.NewStudy.model_fields["files"].annotation)
    shown = {*CONTROLS, "attributes"} - ({"id_column"} if operation == "report" else set())
    example = request(upload="key") if operation == "label" else request()
    return {name: value for name, value in asdict(example).items() if name in shown}


def demo(joint):
    gradio = pytest.importorskip("gradio")
    from dialogic.demo.interface import build
    from dialogic.demo.service import Service
    from dialogic.demo.wording import CONTROLS

    blocks = build(Service(str(joint))).blocks.values()
    radios = {
        tuple(value for _, value in block.choices): block.value
        for block in blocks
        if isinstance(block, gradio.Radio)
    }
    reading = {each.name: each.default for each in fields(ReadOptions) if each.name in CONTROLS}
    return reading | {
        "granularity": radios[options.GRANULARITIES],
        "language": radios[options.LANGUAGES],
    }


def differences(front, operation, offered):
    """Names what is missing with no reason, excused though present, or has another default."""
    wanted = OPERATIONS[operation]
    excused = {name for names in LACKS.get((front, operation), {}).values() for name in names}
    found = {f"lacks {name}" for name in wanted.keys() - offered.keys() - excused}
    found |= {f"needs no excuse for {name}" for name in excused - (wanted.keys() - offered.keys())}
    for name in wanted.keys() & offered.keys():
        left_out = front == "terminal" and offered[name] is None  # the class then gives its own
        if not left_out and (offered[name] or None) != (wanted[name] or None):
            found.add(f"{name} is {offered[name]!r}, not {wanted[name]!r}")
    return found


@pytest.mark.parametrize("operation", OPERATIONS)
def test_the_terminal_has_every_option(operation):
    assert differences("terminal", operation, terminal(operation)) == set()


@pytest.mark.parametrize("operation", ["label", "suggest", "report", "agree", "convert", "topics"])
def test_python_has_every_option(operation):
    assert differences("python", operation, python(operation)) == set()


@pytest.mark.parametrize("operation", ["label", "report", "merge"])
def test_the_workbench_has_every_option(operation):
    assert differences("workbench", operation, workbench(operation)) == set()


@pytest.mark.slow
def test_the_demo_has_every_option(joint):
    assert differences("demo", "label", demo(joint)) == set()


def test_a_missing_option_and_another_default_are_found():
    drifted = python("report") | {"dates": "month"}
    del drifted["agreement"]
    found = differences("python", "report", drifted)
    assert found == {"lacks agreement", "dates is 'month', not 'day'"}


def test_the_choices_that_help_lists_are_those_of_the_engine():
    """They stand twice, since the engine is slow to import."""
    assert (*predictors.GRANULARITIES,) == options.GRANULARITIES
    assert options.BACKENDS == loading.BACKENDS
    assert LabelOptions.top_k == analysis.TOP_K
    (order,) = (action for action in _flags("suggest") if action.dest == "order")
    assert (order.choices, order.default) == (ORDERS, DEFAULT_ORDER)
