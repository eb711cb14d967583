"""`dialogic.report` and `dialogic.agree`."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..files.coded import read_coded
from ..files.options import ReadOptions
from ..inference.errors import InputError
from ..inference.repertoires import LABELS, find_label
from ..records import Record
from ..reports.agreement.coders import agreement_in_file, agreement_of, coder_names
from ..reports.content.results import Results, build_results
from ..reports.data.options import ReportOptions
from ..reports.data.weights import read_weights
from ..reports.output.exporting import report_data, respondent_table
from ..reports.output.writing import check_report_output, guarded, write_figures, write_report

if TYPE_CHECKING:
    from pandas import DataFrame

Source = str | Path | Iterable[Record]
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
    def __init__(self, frames: Mapping[str, "DataFrame"], results: Results, name: str) -> None:
        super().__init__(frames, [*results.findings, *results.cautions])
        self.methods, self._results, self._name = results.methods, results, name

    def write(self, path: str | Path, *, overwrite: bool = False) -> None:
        """As .html, .docx, .xlsx or .json."""
        check_report_output(Path(path), [], overwrite)
        with guarded(Path(path)):
            write_report(Path(path), self._results, self._name)

    def write_figures(self, folder: str | Path) -> None:
        """Each as SVG and PNG."""
        write_figures(Path(folder), self._results)


def report(
    source: Source,
    *,
    by: str | Sequence[str] = (),
    paired: str | None = None,
    where: str | Sequence[str] = (),
    bands: Mapping[str, Sequence[float]] | None = None,
    dates: str = "day",
    unit: str = "spans",
    id_column: str | None = None,
    weights: str | Path | Mapping[str, float] | None = None,
    language: str = "it",
    texts: bool = True,
    extra_labels: Sequence[str] = (),
) -> ReportFrames:
    """The tables of `dialogic report`, for a coded file or its records. Shares run from 0 to 1.

    They are `families`, `repertoires`, `index`, `comparisons`, `groups`, `differences`,
    `corrected`, `corrected_groups`, `corrected_differences`, `respondents`, `co_occurrence` and
    `successions`. One that does not apply is empty.
    """
    frame, info, name = _data_frame(), None, "dialogic"
    if isinstance(source, str | Path):
        coded = read_coded(source, extra_labels, ReadOptions(id_column=id_column))
        records, info, name = coded.records, coded.info, coded.name
    else:
        records = _records(source)
    if isinstance(weights, str | Path):
        used = (span["label"] for each in records for span in each.spans if span["label"])
        weights = read_weights(Path(weights), [*dict.fromkeys([*LABELS, *extra_labels, *used])], [])
    elif weights is not None:
        weights = {find_label(label) or label: float(weight) for label, weight in weights.items()}
    options = ReportOptions(
        language,
        _several(by),
        paired,
        _several(where),
        bands or {},
        dates,
        unit,
        id_column,
        weights,
        texts,
    )
    results = build_results(records, options, info)
    data, people = report_data(results), respondent_table(results)

    plain = [*data["comparisons"], *filter(None, [data["paired"]])]
    corrected = [{"by": each["by"], **each["corrected"]} for each in plain if each["corrected"]]
    frames = {
        key: frame(
            [
                {name: cell for name, cell in row.items() if not name.startswith("by_")}
                for row in data[key]
            ]
        )
        for key in _LEVELS
    }
    frames["index"] = frame([*filter(None, [data["index"]])], columns=["value", "low", "high"])
    frames["comparisons"] = frame(plain, columns=["by", "p", "design", "permutations", "unmatched"])
    frames["corrected"] = frame(_rows(data["corrected"] or {}), columns=_SHARE)
    for prefix, comparisons in (("", plain), ("corrected_", corrected)):
        groups = [
            {"by": each["by"], **group, **row}
            for each in comparisons
            for group in each["groups"]
            for row in _rows(group)
        ]
        differences = [{"by": each["by"], **row} for each in comparisons for row in _rows(each)]
        frames[f"{prefix}groups"] = frame(groups, columns=["by", "group", *_SIZES, *_SHARE])
        frames[f"{prefix}differences"] = frame(differences, columns=[*_DIFFERENCE, "p_uncorrected"])
    frames["respondents"] = frame(people.rows, columns=people.columns)
    frames["co_occurrence"] = frame(data["co_occurrence"], columns=["first", "second", "texts"])
    frames["successions"] = frame(data["successions"], columns=["first", "second", "count"])
    return ReportFrames(frames, results, name)


def agree(
    *sources: Source,
    columns: Sequence[str] | None = None,
    id_column: str | None = None,
    language: str = "it",
    extra_labels: Sequence[str] = (),
) -> Frames:
    """The tables of `dialogic agree`, for one file or list of records a coder, or one file of all.

    They are `agreement`, `alpha`, `classes`, `confusion`, `disagreements` and `model`.
    """
    frame, options = _data_frame(), ReadOptions(id_column=id_column)
    paths = [Path(each) for each in sources if isinstance(each, str | Path)]
    if not sources or (columns and (len(sources), len(paths)) != (1, 1)):
        raise TypeError("Expected one file or list of records a coder, or one file with columns=.")
    if len(sources) == len(paths) == 1:
        agreement = agreement_in_file(paths[0], columns, extra_labels, options)
    else:
        files, codings = iter(coder_names(paths)), {}
        for number, each in enumerate(sources, 1):
            if isinstance(each, str | Path):
                codings[next(files)] = read_coded(each, extra_labels, options).records
            else:
                codings[f"coder {number}"] = _records(each)
        agreement = agreement_of(codings, id_column)
    agreement.check_not_empty()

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
            "This gives DataFrames, so it needs pandas, which the light install leaves out: "
            "pip install pandas"
        ) from None
    return DataFrame


def _records(source: Iterable[Record]) -> list[Record]:
    records = list(source)
    if not all(isinstance(record, Record) for record in records):
        raise TypeError("Expected a file's path, or records as `read` and `label` give them.")
    return records


def _several(names: str | Sequence[str]) -> Sequence[str]:
    return [names] if isinstance(names, str) else names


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
