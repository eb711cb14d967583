"""`dialogic.report` and `dialogic.agree`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..inference.errors import InputError
from ..inference.message import gettext
from ..operations import agree as agreeing
from ..operations import report as reporting
from ..operations.agree import Coding
from ..operations.inputs import Given, Inputs
from ..operations.options import AgreeOptions, InputOptions, OutputOptions
from ..records import Record
from ..reports.content.results import Results
from ..reports.data.options import ReportOptions
from ..reports.output.exporting import report_data, respondent_table
from ..reports.output.writing import write_figures
from .arguments import several

if TYPE_CHECKING:
    from pandas import DataFrame

_LEVELS = {"families": "family", "repertoires": "repertoire"}
_SHARE = ["level", "name", "share", "low", "high"]
_SIZES = ["respondents", "answers", "spans"]
_DIFFERENCE = ["by", "level", "name", "first", "second", "difference", "low", "high", "p"]


class Frames(dict[str, "DataFrame"]):
    """DataFrames by name, which are attributes too, and the findings in words."""

    def __init__(self, frames: Mapping[str, "DataFrame"], findings: Sequence[str]) -> None:
        super().__init__(frames)
        self.findings = list(findings)

    def __getattr__(self, name: str) -> "DataFrame":
        if name not in self:
            raise AttributeError(f"There is no table {name!r}. The tables: {', '.join(self)}.")
        return self[name]

    def __repr__(self) -> str:
        return "\n".join([*self.findings, f"Tables: {', '.join(self)}"])


class ReportFrames(Frames):
    """A report's tables, with its basis and its methods paragraph."""

    def __init__(self, frames: Mapping[str, "DataFrame"], results: Results, name: str) -> None:
        super().__init__(frames, [*results.findings, *results.cautions])
        self.methods, self._results, self._name = results.methods, results, name
        self.basis = results.basis

    def write(self, path: str | Path, *, overwrite: bool = False) -> None:
        """Writes the report as .html, .docx, .xlsx or .json."""
        reporting.save_report(self._results, Path(path), self._name, overwrite)

    def write_figures(self, folder: str | Path) -> None:
        """Writes each figure as SVG and PNG."""
        write_figures(Path(folder), self._results)


def report(
    source: Given,
    *,
    by: str | Sequence[str] = (),
    paired: str | None = None,
    where: str | Sequence[str] = (),
    bands: Mapping[str, Sequence[float]] | None = None,
    dates: str = ReportOptions.dates,
    unit: str = ReportOptions.unit,
    id_column: str | None = None,
    weights: str | Path | Mapping[str, float] | None = None,
    language: str = ReportOptions.language,
    texts: bool = ReportOptions.texts,
    title: str | None = None,
    columns: str | Sequence[str] = (),
    own_ids: bool = ReportOptions.own_ids,
    of_model: bool = ReportOptions.of_model,
    agreement: Coding | Iterable[Coding] = (),
    extra_labels: Sequence[str] = (),
    **reading: Any,
) -> ReportFrames:
    """Counts and compares the repertoires of coded files or records, as `dialogic report` does.

    The tables are `families`, `repertoires`, `index`, `comparisons`, `groups`, `differences`,
    `respondents`, `co_occurrence` and `successions`. One that does not apply is empty. Shares run
    from 0 to 1. Where `basis` is "none" they are provisional, and have no interval or test.

    `agreement` is another coder's file or records, or a list of those, for the methods paragraph.
    `reading` takes the options of `read`.
    """
    frame = _data_frame()
    inputs = Inputs(source, InputOptions(id_column=id_column, extra_labels=extra_labels, **reading))
    options = ReportOptions(
        language=language,
        by=several(by),
        paired=paired,
        where=several(where),
        bands=bands or {},
        dates=dates,
        unit=unit,
        id_column=id_column,
        texts=texts,
        title=title,
        columns=several(columns),
        own_ids=own_ids,
        of_model=of_model,
    )
    results = reporting.report(inputs, options, weights=weights, agreement=_codings(agreement))
    data, people = report_data(results), respondent_table(results)

    comparisons = [*data["comparisons"], *filter(None, [data["paired"]])]
    basis = {"basis": data["basis"]}
    frames = {
        key: frame(
            [
                {name: cell for name, cell in row.items() if not name.startswith("by_")} | basis
                for row in data[key]
            ]
        )
        for key in _LEVELS
    }
    index = [data["index"] | basis] if data["index"] else []
    frames["index"] = frame(index, columns=["value", "low", "high", "basis"])
    tested = ["by", "p", "design", "permutations", "unmatched", "basis"]
    frames["comparisons"] = frame(comparisons, columns=tested)
    groups = [
        {"by": each["by"], **group, **row}
        for each in comparisons
        for group in each["groups"]
        for row in _rows(group)
    ]
    frames["groups"] = frame(groups, columns=["by", "group", *_SIZES, *_SHARE, "basis"])
    differences = [{**each, **row} for each in comparisons for row in _rows(each)]
    frames["differences"] = frame(differences, columns=[*_DIFFERENCE, "p_uncorrected", "basis"])
    themes = data["archipelagos"] or {"themes": [], "basis": None}
    frames["archipelagos"] = frame(
        [
            each | {"weight": (each["index"] or {}).get("value"), "basis": themes["basis"]}
            for each in themes["themes"]
        ],
        columns=["theme", "spans", "share", "low", "high", "weight", "basis"],
    )
    frames["respondents"] = frame(people.rows, columns=people.columns)
    frames["co_occurrence"] = frame(data["co_occurrence"], columns=["first", "second", "texts"])
    frames["successions"] = frame(data["successions"], columns=["first", "second", "count"])
    return ReportFrames(frames, results, inputs.name)


def agree(
    *sources: Coding,
    columns: Sequence[str] | None = None,
    id_column: str | None = None,
    language: str = OutputOptions.language,
    extra_labels: Sequence[str] = (),
    **reading: Any,
) -> Frames:
    """Measures how far coders agree, as `dialogic agree` does.

    Give one file or list of records a coder, or one file of all. The tables are `agreement`,
    `alpha`, `classes`, `confusion`, `disagreements`, `model` and, of a study's coding that was not
    blind, `open_disagreements`. `reading` takes the options of `read`.
    """
    frame, one_file = _data_frame(), len(sources) == 1 and isinstance(sources[0], str | Path)
    if not sources or (columns and not one_file):
        raise TypeError("Expected one file or list of records a coder, or one file with columns=.")
    agreement = agreeing.agree(
        sources,
        AgreeOptions(columns=columns),
        InputOptions(id_column=id_column, extra_labels=extra_labels, **reading),
        writing=OutputOptions(language=language),
    )
    data = agreement.results()
    overall, classes, confusion = [], [], []
    for pair in (each for each in data.get("pairs", [data]) if each["count"]):
        coders = dict(zip(("first_coder", "second_coder"), pair["coders"], strict=True))
        for level, by_span in (("repertoire", pair), ("family", pair["family"])):
            for unit, scores in (("spans", by_span), ("words", by_span["by_word"])):
                overall.append({**coders, "level": level, "unit": unit, **_ends(scores)})
            for name, scores in pair[f"per_{level}"].items():
                classes.append({**coders, "level": level, "name": name, **_ends(scores)})
        for first, row in pair["confusion"].items():
            confusion += [
                {**coders, "first": first, "second": second, "count": count}
                for second, count in row.items()
            ]
    alpha = [
        _ends({"level": level, "alpha": each["alpha"], "interval": each["alpha_interval"]})
        for level, each in (("repertoire", data), ("family", data["family"]))
    ]
    who, scored = ["first_coder", "second_coder"], ["agreement", "kappa", "low", "high"]
    frames = {
        "agreement": frame(overall, columns=[*who, "level", "unit", "count", *scored]),
        "alpha": frame(alpha, columns=["level", "alpha", "low", "high"]),
        "classes": frame(
            classes, columns=[*who, "level", "name", "first", "second", "both", *scored]
        ),
        "confusion": frame(confusion, columns=[*who, "first", "second", "count"]),
        "disagreements": frame(
            [(place, text, *labels) for place, text, labels in agreement.disagreements()],
            columns=["place", "text", *agreement.names],
        ),
        "open_disagreements": frame(
            [(place, text, *labels) for place, text, labels in agreement.open_disagreements],
            columns=["place", "text", *agreement.overlaps.names],
        ),
        "model": frame(
            [*map(_ends, data["model"])], columns=["coder", "count", "same", "share", "low", "high"]
        ),
    }
    return Frames(frames, agreement.findings(language))


def _data_frame() -> "type[DataFrame]":
    try:
        from pandas import DataFrame
    except ModuleNotFoundError:
        raise InputError(
            gettext(
                "This gives DataFrames, so it needs pandas, which the light install leaves out: "
                "{command}",
                command="pip install pandas",
            )
        ) from None
    return DataFrame


def _codings(given: Any) -> list[Coding]:
    items: list[Any] = [given] if isinstance(given, str | Path) else list(given)
    return [items] if items and isinstance(items[0], Record) else items


def _rows(figures: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The families, repertoires and index of a part of the JSON report, one under another."""
    rows = [
        {"level": level, "name": row[level], **row}
        for key, level in _LEVELS.items()
        for row in figures.get(key, ())
    ]
    if index := figures.get("index"):
        rows.append({"level": "index", "name": "index", "share": index.get("value"), **index})
    return rows


def _ends(scores: Mapping[str, Any]) -> dict[str, Any]:
    low, high = scores["interval"] or (None, None)
    return {**scores, "low": low, "high": high}
