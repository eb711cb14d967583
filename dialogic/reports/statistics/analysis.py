"""Every number of a report, before any is put in words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ...inference.errors import InputError
from ...inference.message import Option, gettext
from ...inference.repertoires import family_of, fold
from ...records import Record
from ..data.columns import names_themes
from ..data.filters import matching
from ..data.grouping import Grouping, crossed_columns, group_spans, pair_spans
from ..data.identities import named_columns, respondent_codes
from ..data.measures import Measures
from ..data.options import UNITS, ReportOptions
from ..data.respondents import find_respondents, name_respondents, plain
from ..data.span_table import NO_LABEL, Integers, SpanTable
from .basis import NONE, SAMPLE
from .comparing import MOST_GROUPS, Group, GroupComparison, compare
from .correction import PredictorOf
from .counting import Counts, count_spans
from .evidence import Evidence

_NO_SPANS = gettext("There are no labelled spans to report on.")


class Analysis:
    """The counts, estimates and comparisons of the spans that the options choose.

    `table` has all their labels, whoever gave them, and `counted` those that the figures count.
    `predictor_of` lets the model narrow a sample's intervals.
    """

    def __init__(
        self,
        records: Sequence[Record],
        options: ReportOptions,
        predictor_of: PredictorOf | None = None,
    ) -> None:
        self.options = options
        self.respondents = find_respondents(records, options.id_column, bool(options.paired))
        self.columns = named_columns(records, options.columns)
        whole = SpanTable.of(records, self.respondents.of_record)
        if not len(whole):
            raise InputError(_NO_SPANS)
        self.whole = whole = whole.with_uncoded(self.respondents.of_record)
        # The rows of `table`, then those of uncoded words, which count only against a basis.
        self.covered = whole.select(matching(whole, options.where))
        self.table = table = self.covered.select(self.covered.label != NO_LABEL)
        if not len(table):
            raise InputError(_NO_SPANS)
        self.uncoded = len(self.covered) - len(table)  # in spans of the usual length
        self._check_bands()
        self.measures = Measures(table.labels, options.weights_in_use)
        groupings = [group_spans(self.covered, by, options) for by in dict.fromkeys(options.by)]
        pairing = self._pair(options.paired) if options.paired else None

        self.evidence = Evidence(whole, self.measures, predictor_of, options.of_model)
        self._is_predicted = not any(map(names_themes, options.where))
        rows = np.arange(len(self.covered))
        self.totals = {
            unit: self.evidence.group("", self.covered, rows, unit, self._is_predicted)
            for unit in UNITS
        }
        self.total = self.totals[options.unit]
        if not len(self.total.estimate.respondents):
            raise InputError(gettext("These spans hold no words to count."))
        self.basis = self.total.basis
        self.counted = table.select(self.total.counted)
        self.counts = count_spans(self.counted)

        self.comparisons = [*map(self.compare, groupings)]
        self.paired = pairing and replace(self.compare(pairing[0]), unmatched=pairing[1])
        self.all_comparisons = [*self.comparisons, *filter(None, [self.paired])]

    @cached_property
    def codes(self) -> list[str]:
        """What the outputs call each respondent."""
        return respondent_codes(self.respondents, self.options.own_ids)

    def group(self, name: str, rows: Integers, predicted: bool = False) -> Group:
        """Decides the basis of these rows of `table`, and estimates them on it.

        The model's predictions help only if `predicted`: for rows that no checking has chosen.
        """
        predicted = predicted and self._is_predicted
        return self.evidence.group(name, self.covered, rows, self.options.unit, predicted)

    def compare(self, grouping: Grouping) -> GroupComparison:
        """Estimates each group on its own basis, and tests whether the groups differ."""
        labelled = grouping.keep(grouping.rows < len(self.table))
        if grouping.named > MOST_GROUPS:
            basis = NONE if self.basis == SAMPLE else self.basis
            return GroupComparison(labelled, [], None, [], basis)
        predicted = not names_themes(grouping.column)
        members = zip(grouping.names, grouping.members, strict=True)
        groups = [self.group(name, rows, predicted) for name, rows in members]
        return compare(labelled, groups, self.measures)

    def matched(self, comparison: GroupComparison) -> int:
        """How many respondents a paired comparison follows."""
        return self.covered.sizes().respondents - (comparison.unmatched or 0)

    def group_counts(self, comparison: GroupComparison) -> dict[str, Counts]:
        """The plain counts of each group, which even a column with too many for a test has."""
        grouping, members = comparison.grouping, [group.counted for group in comparison.groups]
        if not members and comparison.basis != NONE:
            grouping = grouping.keep(np.isin(grouping.rows, self.total.counted))
        groups = zip(grouping.names, members or grouping.members, strict=True)
        return {name: count_spans(self.table.select(rows)) for name, rows in groups}

    def spans_behind(
        self,
        by: str | None = None,
        group: str | None = None,
        family: str | None = None,
        repertoire: str | None = None,
        after: str | None = None,
        paired: str | None = None,
        theme: str | None = None,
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
        if theme is not None:
            themes = (span.get("themes", ()) for _, span in table.spans())
            kept &= [
                any(plain(name).casefold() == theme.casefold() for name in each) for each in themes
            ]
        if after is not None:
            rows = table.following()
            kept &= np.isin(np.arange(len(table)), rows[labels[table.label[rows - 1]] == after])
        return list(zip(table.record[kept].tolist(), table.position[kept].tolist(), strict=True))

    def _check_bands(self) -> None:
        options, table = self.options, self.table
        grouped = [*options.by, *filter(None, [options.paired])] if options.bands else []
        columns = {fold(column) for by in grouped for column in crossed_columns(table, by)}
        if unused := [column for column in options.bands if fold(column) not in columns]:
            raise InputError(
                gettext('"{column}" has bands, but is not compared.', column=unused[0]),
                gettext('Add {option} "{column}".', option=Option("by"), column=unused[0]),
            )

    def _pair(self, column: str) -> tuple[Grouping, int]:
        if self.respondents.column is None:
            raise InputError(
                gettext("Comparing before and after needs to know who gave each answer."),
                name_respondents(),
            )
        return pair_spans(self.covered, column, self.options)
