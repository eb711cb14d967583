"""New suggestions for a whole study, and an account of what changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from tqdm import tqdm

from ..embeddings.store import PieceStore
from ..inference.message import Message, Option, gettext, ngettext
from ..inference.repertoires import LABELS
from ..pause_gc import without_collector
from ..provenance import Provenance
from ..records import Record, is_checked, is_read, themes_are_decided
from .audit import uncovered, with_sample
from .checks import is_cut_by_hand, reopened
from .copies import copy_key
from .deciding import decide_copies
from .labels.labeller import FEWEST_TO_ESTIMATE
from .labels.precedents import CheckedSpan
from .learner import Learner, audit_of, awaits_audit
from .themes.learner import FEWEST_EXAMPLES, ThemeLearner

_PROGRESS_DELAY = 3.0  # seconds: short work shows no bar


@dataclass
class Round:
    """One round of learning and suggesting."""

    before: Sequence[Record]
    records: list[Record]
    learner: Learner
    themes: ThemeLearner
    copied: int = 0  # records that were checked as copies of a decided one

    def account(self) -> list[Message]:
        """Says what it learnt from, what changed, and how good it now is."""
        lines = learnt_from(self.learner)
        if self.copied:
            lines.append(
                ngettext(
                    "Checked {count:,} copy of decided answers.",
                    "Checked {count:,} copies of decided answers.",
                    self.copied,
                )
            )
        return [*lines, *self._changes(), *self._on_themes(), *self._on_sample()]

    def _on_themes(self) -> Iterator[Message]:
        if self.themes.themes:
            spans = (span for record in self.records for span in record.spans)
            yield ngettext(
                "Learnt themes from {texts:,} texts, and suggested some for {count:,} span.",
                "Learnt themes from {texts:,} texts, and suggested some for {count:,} spans.",
                sum("suggested_themes" in span for span in spans),
                texts=self.themes.texts,
            )
        elif self.themes.texts:
            yield gettext(
                "A theme is suggested once {fewest} spans have it, and as many others do not.",
                fewest=FEWEST_EXAMPLES,
            )

    def _on_sample(self) -> Iterator[Message]:
        if not (sample := [record for record in self.records if record.audit is not None]):
            return
        yield ngettext(
            "The audit sample has {count:,} record, with {done:,} checked in full.",
            "The audit sample has {count:,} records, with {done:,} checked in full.",
            len(sample),
            done=sum(map(is_read, sample)),
        )
        if added := sum(not is_read(self.records[at]) for at in uncovered(self.records)):
            yield ngettext(
                "The sample does not stand for {count:,} text, which came after the draw. "
                "Draw again with {option}.",
                "The sample does not stand for {count:,} texts, which came after the draw. "
                "Draw again with {option}.",
                added,
                option=Option("audit"),
            )

    def _changes(self) -> list[Message]:
        total = changed = recut = first = 0
        for old, new in zip(self.before, self.records, strict=True):
            if not any(span["label"] for span in old.spans):
                first += bool(new.spans)
                continue
            was = {(span["start"], span["end"]): span["label"] for span in old.spans}
            unchecked = [span for span in new.spans if not is_checked(span)]
            total += len(unchecked)
            changed += sum(was.get((x["start"], x["end"])) != x["label"] for x in unchecked)
            recut += was.keys() != {(span["start"], span["end"]) for span in new.spans}
        lines = []
        if first:
            lines.append(
                ngettext(
                    "Labelled {count:,} text that had no label.",
                    "Labelled {count:,} texts that had no label.",
                    first,
                )
            )
        if self.learner.checks or changed:
            lines.append(
                ngettext(
                    "{changed:,} of {count:,} suggestion changed.",
                    "{changed:,} of {count:,} suggestions changed.",
                    total,
                    changed=changed,
                )
            )
            if recut:
                lines.append(
                    ngettext(
                        "{count:,} text was cut again.", "{count:,} texts were cut again.", recut
                    )
                )
        elif total:
            lines.append(gettext("No suggestion changed."))
        return lines


def suggest_again(
    records: Sequence[Record],
    store: PieceStore,
    earlier: Sequence[Record] = (),
    keep_spans: bool = False,
    audit: int | None = None,
    seed: int = 0,
    copies: bool = False,
) -> Round:
    """Learns from the checks, and suggests again for every other span.

    `audit` is the size that the sample should have. With `copies`, decisions spread to them.
    """
    sampled = records
    if audit:  # a row that is marked as checked would give her nothing to do
        sampled = [x if x.audit is None else reopened(x) for x in with_sample(records, audit, seed)]
    marked = decide_copies(sampled) if copies else sampled
    copied = sum(one is not other for one, other in zip(sampled, marked, strict=True))
    learner = Learner(marked, store, earlier)
    if learner.checks:
        suggested = learner.suggest(marked, keep_spans)
    else:
        suggested = _filled_in(marked, learner, keep_spans)
    decided = {copy_key(record) for record in marked if themes_are_decided(record)}
    themes = ThemeLearner([*marked, *(x for x in earlier if copy_key(x) not in decided)], store)
    if themes.texts:
        suggested = themes.suggest(suggested)
    bar = tqdm(suggested, total=len(marked), unit=" texts", delay=_PROGRESS_DELAY, disable=None)
    with without_collector():
        return Round(records, list(bar), learner, themes, copied)


def learnt_from(learner: Learner) -> list[Message]:
    """Says what the learner learnt from, and how good it is estimated to be."""
    if not learner.checks:
        return [gettext("There is no checked span to learn from.")]
    own, earlier = ([x for x in learner.checks if x.earlier == was] for was in (False, True))
    facts = {"own": _spans_in_texts(own), "earlier": _spans_in_texts(earlier)}
    if own and earlier:
        lines = [gettext("Learnt from {own}, and {earlier} of earlier studies.", **facts)]
    elif own:
        lines = [gettext("Learnt from {own}.", **facts)]
    else:
        lines = [gettext("Learnt from {earlier} of earlier studies.", **facts)]
    if (estimate := learner.estimate) is None:
        lines.append(
            ngettext(
                "Its accuracy is estimated from {count:,} checked span, in several texts.",
                "Its accuracy is estimated from {count:,} checked spans, in several texts.",
                FEWEST_TO_ESTIMATE,
            )
        )
    else:
        lines.append(
            gettext(
                "Estimated accuracy: {before:.0%} before, {after:.0%} after "
                "(cross-validation over texts, on {spans}).",
                before=estimate.before,
                after=estimate.after,
                spans=_checked_spans(estimate.spans),
            )
        )
    if learner.segmenter.learnt:
        lines.append(gettext("It also learnt where this study cuts."))
    return lines


def info_after(learner: Learner, info: Provenance) -> Provenance:
    """Updates what a file says of its model, once the learner has suggested.

    The error that was measured of the model alone then no longer applies.
    """
    labels = list(dict.fromkeys([*LABELS, *info.labels, *learner.labels]))
    if not learner.checks:
        return replace(info, labels=labels)
    model = Provenance.of_model(learner.store.checkpoint, info.language)
    return replace(info.after(model), labels=labels, quality={})


def naming_model(records: Iterable[Record], learner: Learner) -> Iterator[Record]:
    """Names the model in each suggestion that was learnt, where no file around them can."""
    name = learner.store.checkpoint.identifier
    for record in records:
        if learner.checks:
            spans = [x if is_checked(x) else x | {"model": name} for x in record.spans]
            record = replace(record, spans=spans)
        yield record


def _filled_in(records: Sequence[Record], learner: Learner, keep_spans: bool) -> Iterator[Record]:
    """With nothing learnt, only what is missing is added: spans, labels, or a new audit."""
    records = [_with_audit_as_it_stands(record) for record in records]
    lacking = (record for record in records if _lacks_labels(record) or awaits_audit(record))
    suggested = learner.suggest(lacking, keep_spans)
    for record in records:
        if _lacks_labels(record):
            new = next(suggested)
            stay = {span["start"]: span for span in record.spans if span["label"]}
            yield replace(new, spans=[stay.get(span["start"], span) for span in new.spans])
        else:
            yield replace(record, audit=next(suggested).audit) if awaits_audit(record) else record


def _lacks_labels(record: Record) -> bool:
    return not record.spans or not all(span["label"] for span in record.spans)


def _with_audit_as_it_stands(record: Record) -> Record:
    """A drawn record that nobody has touched holds the machine's coding already."""
    theirs = (is_checked(x) or is_cut_by_hand(x) or not x["label"] for x in record.spans)
    if awaits_audit(record) and not any(theirs):
        return replace(record, audit=audit_of(record.spans))
    return record


def _spans_in_texts(checks: Sequence[CheckedSpan]) -> Message:
    return ngettext(
        "{spans} in {count:,} text",
        "{spans} in {count:,} texts",
        len({check.record for check in checks}),
        spans=_checked_spans(len(checks)),
    )


def _checked_spans(count: int) -> Message:
    return ngettext("{count:,} checked span", "{count:,} checked spans", count)
