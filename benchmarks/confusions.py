"""Counts which repertoire coders most often put in the place of each other one.

    python benchmarks/confusions.py data/repertoires

It pools a senior's review of a junior's labels and the lab's two codings of Hyperion. A pair
counts both ways, since neither coder is the truth.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from dialogic.atomic import write_json
from dialogic.corpus.codings import with_second_coding
from dialogic.corpus.reading import read_corpus
from dialogic.files.options import ReadOptions
from dialogic.inference.repertoires import LABELS
from dialogic.rendering.console import run_for_user
from dialogic.rendering.tables import ReportTable
from dialogic.reports.agreement.label_columns import label_tables, read_label_columns

KEPT = 3  # partners of each repertoire


def label_pairs(corpora: Path) -> Iterator[tuple[str | None, ...]]:
    """The two labels of each span that two codings cut alike."""
    tables = label_tables(corpora / "two_coders.xlsx", None, ReadOptions())
    yield from (tuple(unit.labels) for unit in read_label_columns(tables, None, ()).units)
    first, later = (
        read_corpus(corpora / name).texts for name in ("hyperion.xlsx", "hyperion_recoded.xlsx")
    )
    for coded in with_second_coding(first, later):
        seconds = {(span.start, span.end): span.label for span in coded.second}
        yield from ((span.label, seconds.get((span.start, span.end))) for span in coded.spans)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of two_coders.xlsx and Hyperion")
    parser.add_argument("-o", "--output", type=Path, default=Path("results/confusions.json"))
    arguments = parser.parse_args()
    pairs = Counter(pair for pair in label_pairs(arguments.corpora) if set(pair) <= set(LABELS))
    found, rows = {}, []
    for label in LABELS:
        others = Counter(
            {each: pairs[label, each] + pairs[each, label] for each in LABELS if each != label}
        )
        agreed, most = pairs[label, label], others.most_common(KEPT)
        found[label] = {"agreed": agreed, "disagreed": others.total(), "with": dict(most)}
        rows.append([label, agreed, others.total(), *most[0]])
    write_json(arguments.output, {"spans": pairs.total(), "repertoires": found})
    columns = ["repertoire", "agreed", "disagreed", "most often with", "times"]
    print(ReportTable(f"{pairs.total():,} spans with two labels", columns, rows).markdown())


if __name__ == "__main__":
    raise SystemExit(run_for_user(main))
