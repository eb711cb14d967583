"""Every number of a report, before any is put in words."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...inference.repertoires import family_of, fold, label_name
from ...records import Record
from ..data.filters import matching
from ..data.grouping import crossed_columns, group_spans, pair_spans
from ..data.measures import Measures, Tally
from ..data.options import UNITS, ReportOptions
from ..data.respondents import find_respondents, name_respondents
from ..data.span_table import SpanTable
from .comparing import Group, GroupComparison, compare_groups
from .correction import CorrectedComparison, Correction
from .counting import Counts, count_spans
from .estimates import estimate


class Analysis:
    """The counts, estimates, comparisons and correction of the spans that the options choose."""

    def __init__(self, records: Sequence[Record], options: ReportOptions) -> None:
        self.options = options
        self.respondents = find_respondents(records, options.id_column, bool(options.paired))
        whole = SpanTable.of(records, self.respondents.of_record)
        if not len(whole):
            raise InputError(gettext("There are no labelled spans to report on."))
        self.table = table = whole.select(matching(whole, options.where))
        self._check_options()
        self.counts = count_spans(table)
        self.measures = measures = Measures(table.labels, options.weights)
        self.totals = {
            unit: Group.of("", table.sizes(), estimate(Tally.of(table, unit), measures))
            for unit in UNITS
        }
        self.total = self.totals[options.unit]
        if not len(self.total.estimate.respondents):
            raise InputError(gettext("These spans hold no words to count."))

        groupings = [group_spans(table, by, options) for by in dict.fromkeys(options.by)]
        self.paired = self._pair(options.paired) if options.paired else None
        self.comparisons = [
            compare_groups(table, grouping, measures, options.unit) for grouping in groupings
        ]
        self.all_comparisons = [*self.comparisons, *filter(None, [self.paired])]

        self.correction: Correction | None = None
        self.filter_divides_audit = False
        # One for each of `all_comparisons`, if there are corrected shares.
        self.corrected: list[CorrectedComparison | None] = []
        is_open = not table.checked.all() or any(span.get("bulk") for _, span in table.spans())
        if is_open and any(record.audit is not None for record in records):
            self._correct()

    def group_counts(self, comparison: GroupComparison) -> dict[str, Counts]:
        """The plain counts of each group, which even a column with too many for a test has."""
        groups = zip(comparison.grouping.names, comparison.grouping.members, strict=True)
        return {name: count_spans(self.table.select(rows)) for name, rows in groups}

    def spans_behind(
        self,
        by: str | None = None,
        group: str | None = None,
        family: str | None = None,
        repertoire: str | None = None,
        after: str | None = None,
        paired: str | None = None,
    ) -> list[tuple[int, int]]:
        """For each span behind a figure, its record's index and its own in that record."""
        table, labels = self.table, np.array(self.table.labels)
        kept = np.ones(len(table), bool)
        if by is not None and group is not None:
            among = filter(None, [self.paired]) if paired else self.all_comparisons
            grouping = next((each.grouping for each in among if each.column == by), None)
            kept[:] = False
            if grouping is not None and group in grouping.names:
                kept[grouping.members[grouping.names.index(group)]] = True
        if family is not None:
            kept &= np.array([family_of(label) == family for label in table.labels])[table.label]
        if repertoire is not None:
            kept &= (labels == repertoire)[table.label]
        if after is not None:
            rows = table.following()
            kept &= np.isin(np.arange(len(table)), rows[labels[table.label[rows - 1]] == after])
        return list(zip(table.record[kept].tolist(), table.position[kept].tolist(), strict=True))

    def _check_options(self) -> None:
        options, table = self.options, self.table
        grouped = [*options.by, *filter(None, [options.paired])] if options.bands else []
        columns = {fold(column) for by in grouped for column in crossed_columns(table, by)}
        if unused := [column for column in options.bands if fold(column) not in columns]:
            raise InputError(
                gettext('"{column}" has bands, but is not compared.', column=unused[0]),
                gettext('Add {option} "{column}".', option=Option("by"), column=unused[0]),
            )
        used = (table.labels[at] for at in np.unique(table.label)) if options.weights else ()
        if missing := [label for label in used if label not in (options.weights or ())]:
            names = [label_name(label, options.language) for label in missing]
            raise InputError(gettext("There is no weight for: {names}.", names=names))

    def _pair(self, column: str) -> GroupComparison:
        if self.respondents.column is None:
            raise InputError(
                gettext("Comparing before and after needs to know who gave each answer."),
                name_respondents(),
            )
        grouping, unmatched = pair_spans(self.table, column, self.options)
        comparison = compare_groups(self.table, grouping, self.measures, self.options.unit)
        return replace(comparison, unmatched=unmatched)

    def _correct(self) -> None:
        if not self.table.holds_whole_records():
            self.filter_divides_audit = True
            return
        self.correction = correction = Correction(self.table, self.measures, self.options.unit)
        if correction.total is not None:
            self.corrected = [correction.compare(each) for each in self.all_comparisons]
