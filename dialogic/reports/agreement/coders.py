"""Agreement among any number of coders and, apart from it, between the model and a person."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from ...inference.errors import InputError
from ...inference.message import Message, gettext, ngettext, pgettext
from ...inference.repertoires import family_of
from ...rendering.tables import ReportTable
from ..content.wording import LEVEL_TITLES, UNIT_NAMES, ReportWording, interval, with_interval
from ..data.measures import FAMILY, REPERTOIRE
from ..statistics.reliability import codes, krippendorff_alpha
from .against_model import NOT_AGREEMENT, model_sentence, model_table
from .label_columns import Unit, Units
from .pairs import (
    Comparison,
    agreement_tables,
    disagreements_table,
    ranged,
)

_BLIND = gettext(
    "This counts blind coding alone: a random sample of texts, coded a second time without sight "
    "of the first labels, and taken as it stood before the coders could compare."
)
_APART_UNKNOWN = gettext("We cannot know from these data whether the coders worked apart.")


@dataclass
class Agreement:
    """How far several coders agree, and how often each kept the model's suggestion."""

    coded: Units
    pairs: Sequence[Comparison]  # each coder with each other
    model: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # against each coder
    blind: bool = False  # a study's blind sample; of other codings we cannot know
    overlaps: Units = field(default_factory=Units)  # a study's other codings, which give no kappa

    @property
    def names(self) -> Sequence[str]:
        return self.coded.names

    @cached_property
    def shared(self) -> list[Unit]:
        """The stretches that at least two people labelled."""
        return [unit for unit in self.coded.units if sum(map(bool, unit.labels)) > 1]

    @cached_property
    def open_disagreements(self) -> list[Unit]:
        """Where a study's coders differ, outside its blind samples."""
        return _differing(self.overlaps.units)

    @cached_property
    def _pair_results(self) -> list[dict[str, Any]]:
        return [pair.results() for pair in self.pairs]

    def results(self) -> dict[str, Any]:
        """Gives every figure as JSON data.

        Of two coders, their own figures are at the top. Of more, each pair's are in `pairs`.
        """
        top: dict[str, Any] = {"coders": list(self.names), "count": len(self.shared)}
        top |= dict.fromkeys(("agreement", "kappa", "interval"))
        if len(self.pairs) == 1:
            top |= self._pair_results[0]
        elif self.pairs:
            top["pairs"] = self._pair_results
            top["disagreements"] = [unit._asdict() for unit in self.disagreements()]
        top["blind"] = self.blind or None
        if self.blind:
            top["disagreements"] = [
                *({**each, "blind": True} for each in top.get("disagreements", ())),
                *(
                    {**unit._asdict(), "coders": list(self.overlaps.names), "blind": False}
                    for unit in self.open_disagreements
                ),
            ]
        top |= self._alpha(by_family=False)
        top["family"] = top.get("family", {}) | self._alpha(by_family=True)
        return top | {"model": [{"coder": name, **each} for name, each in self.model.items()]}

    def between_coders(self, language: str) -> list[str]:
        """The sentences on agreement, which are none if no span was labelled by two people."""
        say, said = ReportWording(language), []
        if len(self.names) > 2 and (alpha := self._alpha(by_family=False))["alpha"] is not None:
            said.append(
                ngettext(
                    "On {count} span that at least two of {coders} coders labelled, "
                    "Krippendorff's alpha is {alpha}{interval}.",
                    "On {count} spans that at least two of {coders} coders labelled, "
                    "Krippendorff's alpha is {alpha}{interval}.",
                    len(self.shared),
                    coders=len(self.names),
                    alpha=alpha["alpha"],
                    interval=interval(*alpha["alpha_interval"] or (None, None)),
                )
            )
        said += [pair.sentence(say) for pair in self.pairs if pair.stretches]
        if said:
            said.append(_BLIND if self.blind else _APART_UNKNOWN)
        if count := len(self.open_disagreements):
            said.append(
                ngettext(
                    "Outside any blind sample, the coders disagree on {count} span. It gives no "
                    "kappa, since they may have seen each other's labels.",
                    "Outside any blind sample, the coders disagree on {count} spans. These give "
                    "no kappa, since they may have seen each other's labels.",
                    count,
                )
            )
        return [*map(say, said)]

    def findings(self, language: str) -> list[str]:
        """Every sentence of the agreement report: between coders, then against the model."""
        say = ReportWording(language)
        said = self.between_coders(language) or [say(self.no_kappa())]
        said += map(say, self._same_coder())
        if self.shared and len(self.model) > 1:
            said.append(
                say(
                    gettext(
                        "At least two codings start from the model's suggestions: if the coders "
                        "saw them, agreement is higher than blind coding would give."
                    )
                )
            )
        model = [model_sentence(each, say.quoted(name)) for name, each in self.model.items()]
        return said + [say(*model, NOT_AGREEMENT)] * bool(model)

    def tables(self, language: str) -> list[ReportTable]:
        """The tables of the agreement report, ending with the disagreements."""
        return [*self.figure_tables(language), *self.disagreement_tables(language)]

    def figure_tables(self, language: str) -> list[ReportTable]:
        """The tables of agreement between coders, and of the model against each."""
        say = ReportWording(language)
        model = [model_table(self.model, say)] if self.model else []
        if not self.shared:
            return model
        if len(self.pairs) == 1:
            return [*agreement_tables(self._pair_results[0], say), *model]
        tables = [self._alpha_table(say)]
        for number, results in enumerate(self._pair_results, 1):
            coders = ", ".join(results["coders"])
            tables += [
                replace(table, title=f"{number}. {table.title}: {coders}")
                for table in agreement_tables(results, say)
                if results["count"]
            ]
        return [*tables, *model]

    def disagreement_tables(self, language: str) -> list[ReportTable]:
        """The disagreements behind the kappa, then a study's other ones."""
        say, tables = ReportWording(language), []
        if self.shared:
            tables.append(disagreements_table(self.names, self.disagreements(), say))
        if self.open_disagreements:
            table = disagreements_table(self.overlaps.names, self.open_disagreements, say)
            tables.append(replace(table, title=say(gettext("Disagreements, not blind"))))
        return tables

    def to_page(self, language: str) -> dict[str, Any]:
        """The findings and tables as JSON data, for a page that lays them out by itself."""
        tables = [table.to_page(language) for table in self.tables(language)]
        return {"findings": self.findings(language), "tables": tables}

    def check_not_empty(self) -> None:
        """Refuses codings that leave nothing to compare."""
        if not (self.shared or self.model or self.overlaps.units):
            raise InputError(self.no_kappa(), *self._same_coder())

    def no_kappa(self) -> Message:
        """Says why no span counts towards a kappa."""
        if self.blind:
            return gettext("No kappa: no span of a blind sample was labelled by two people.")
        return gettext(
            "No kappa: no span was labelled by two people. A suggestion that is "
            "unchecked, or was accepted in bulk, does not count."
        )

    def disagreements(self) -> list[Unit]:
        return _differing(self.shared)

    def _same_coder(self) -> list[Message]:
        same = sum(pair.same_coder for pair in self.pairs)
        return (
            [
                ngettext(
                    "Left out: {count} span with the same coder's name in both codings.",
                    "Left out: {count} spans with the same coder's name in both codings.",
                    same,
                )
            ]
            if same
            else []
        )

    def _alpha(self, by_family: bool) -> dict[str, Any]:
        if not self.shared:
            return {"alpha": None, "alpha_interval": None}
        units = [
            [family_of(label) if label and by_family else label for label in unit.labels]
            for unit in self.shared
        ]
        respondents = codes([self.coded.respondents[unit.place] for unit in self.shared])
        return dict(
            zip(("alpha", "alpha_interval"), krippendorff_alpha(units, respondents), strict=True)
        )

    def _alpha_table(self, say: ReportWording) -> ReportTable:
        rows = [
            [
                say(LEVEL_TITLES[level]),
                len(self.shared),
                ranged(*self._alpha(level == FAMILY).values()),
            ]
            for level in (REPERTOIRE, FAMILY)
        ]
        alpha = gettext("Krippendorff's alpha")
        columns = [pgettext("report", "Level"), UNIT_NAMES["spans"], with_interval(alpha)]
        return say.table(alpha, columns, rows)


def _differing(units: Sequence[Unit]) -> list[Unit]:
    return [unit for unit in units if len(set(filter(None, unit.labels))) > 1]
