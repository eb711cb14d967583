"""New suggestions for a whole study, and an account of what changed."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tqdm import tqdm

from ..embeddings.store import PieceStore
from ..files.coded import CodedFile
from ..files.sources import read_files
from ..files.tables.table import quoted
from ..inference.errors import InputError, did_you_mean
from ..inference.repertoires import LABELS, known_names
from ..notices import warn
from ..pause_gc import without_collector
from ..provenance import Provenance
from ..records import Record, is_checked
from .audit import with_sample
from .checks import is_cut_by_hand, lessons
from .deciding import decide_copies
from .labeller import FEWEST_TO_ESTIMATE
from .learner import Learner, audit_of

_PROGRESS_DELAY = 3.0  # seconds: short work shows no bar


@dataclass
class Round:
    """One round of learning and suggesting."""

    before: Sequence[Record]
    records: list[Record]
    learner: Learner
    copied: int = 0  # records that were checked as copies of a decided one

    def account(self) -> list[str]:
        """What it learnt from, what changed, and how good it now is."""
        lines = learnt_from(self.learner)
        if self.copied:
            lines.append(f"Checked {_count(self.copied, 'copy', 'copies')} of decided answers.")
        lines += self._changes()
        if sample := [record for record in self.records if record.audit is not None]:
            done = sum(all(map(is_checked, record.spans)) for record in sample)
            lines.append(
                f"The audit sample has {_count(len(sample), 'record')}, with {done:,} checked in "
                "full. Nothing is learnt from them."
            )
        return lines

    def _changes(self) -> list[str]:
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
        lines = [f"Labelled {_count(first, 'text')} that had no label."] if first else []
        if self.learner.checks or changed:
            cuts = f", and {_count(recut, 'text was', 'texts were')} cut again" if recut else ""
            lines.append(f"{changed:,} of {_count(total, 'suggestion')} changed{cuts}.")
        elif total:
            lines.append("No suggestion changed.")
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
    """`audit` is the size that the sample should have. With `copies`, decisions spread to them."""
    sampled = with_sample(records, audit, seed) if audit else records
    marked = decide_copies(sampled) if copies else sampled
    copied = sum(one is not other for one, other in zip(sampled, marked, strict=True))
    learner = Learner(marked, store, earlier)
    # The old suggestions may have been learnt from checks that the sample has just taken.
    if learner.checks or any(lesson.checks for lesson in lessons(records, earlier)):
        suggested = learner.suggest(marked, keep_spans)
    else:
        suggested = _filled_in(marked, learner, keep_spans)
    bar = tqdm(suggested, total=len(marked), unit=" texts", delay=_PROGRESS_DELAY, disable=None)
    with without_collector():
        return Round(records, list(bar), learner, copied)


def refuse_unknown_labels(coded: CodedFile) -> None:
    """Their spans are read as unlabelled, so a suggestion would replace a person's label."""
    if names := [name for name, _ in coded.unusable_labels.most_common() if name]:
        raise InputError(
            f"{coded.name} has labels that are no repertoire, and suggestions would replace them: "
            f"{quoted(names)}.{did_you_mean(names[0], known_names())} Correct them, or admit the "
            "study's own with --extra-labels.",
            code="learning_unknown_labels",
            file=coded.name,
            names=quoted(names),
        )


def read_earlier(paths: Iterable[str | Path], extra_labels: Sequence[str] = ()) -> list[Record]:
    """The records of earlier studies that hold anything to learn."""
    records = []
    for path in map(Path, paths):
        coded = read_files([path], extra_labels=extra_labels, uncoded=False)
        if coded.unusable_labels.keys() - {""}:
            warn(coded.report(), code="earlier_unknown_labels", file=path.name)
        found = lessons(coded.records)
        if not any(lesson.checks for lesson in found):
            message = f"{path} has no checked span to learn from."
            warn(message, code="earlier_no_checks", file=path.name)
        records += [lesson.record for lesson in found]
    return records


def learn_from(
    paths: Iterable[str | Path], store: PieceStore, extra_labels: Sequence[str] = ()
) -> Learner:
    """For labelling a new study as earlier ones were coded."""
    return Learner([], store, read_earlier(paths, extra_labels))


def learnt_from(learner: Learner) -> list[str]:
    if not learner.checks:
        return ["There is no checked span to learn from."]
    sources = []
    for earlier, where in ((False, ""), (True, " of earlier studies")):
        if checks := [check for check in learner.checks if check.earlier == earlier]:
            texts = len({check.record for check in checks})
            sources.append(
                f"{_count(len(checks), 'checked span')} in {_count(texts, 'text')}{where}"
            )
    lines = [f"Learnt from {', and '.join(sources)}."]
    if (estimate := learner.estimate) is None:
        lines.append(
            f"Its accuracy is estimated from {FEWEST_TO_ESTIMATE} checked spans, in several texts."
        )
    else:
        lines.append(
            f"Estimated accuracy: {estimate.before:.0%} before, {estimate.after:.0%} after "
            f"(cross-validation over texts, on {estimate.spans:,} checked spans)."
        )
    if learner.segmenter.learnt:
        lines.append("It also learnt where this study cuts.")
    return lines


def info_after(learner: Learner, info: Provenance) -> Provenance:
    """What a file says of its model. The error measured of the model alone no longer applies."""
    labels = list(dict.fromkeys([*LABELS, *info.labels, *learner.labels]))
    if not learner.checks:
        return replace(info, labels=labels)
    model = Provenance.of_model(learner.store.checkpoint, info.language)
    return replace(info.after(model), labels=labels, quality={})


def _filled_in(records: Sequence[Record], learner: Learner, keep_spans: bool) -> Iterator[Record]:
    """With nothing learnt, only what is missing is added: spans, labels, or a new audit."""
    records = [_with_audit_as_it_stands(record) for record in records]
    lacking = (record for record in records if _lacks_labels(record) or _awaits_audit(record))
    suggested = learner.suggest(lacking, keep_spans)
    for record in records:
        if _lacks_labels(record):
            new = next(suggested)
            stay = {span["start"]: span for span in record.spans if span["label"]}
            yield replace(new, spans=[stay.get(span["start"], span) for span in new.spans])
        else:
            yield replace(record, audit=next(suggested).audit) if _awaits_audit(record) else record


def _lacks_labels(record: Record) -> bool:
    return not record.spans or not all(span["label"] for span in record.spans)


def _with_audit_as_it_stands(record: Record) -> Record:
    """The other records keep their suggestions, so the sample's must be the very same machine's."""
    theirs = (is_checked(x) or is_cut_by_hand(x) or not x["label"] for x in record.spans)
    if _awaits_audit(record) and not any(theirs):
        return replace(record, audit=audit_of(record.spans))
    return record


def _awaits_audit(record: Record) -> bool:
    return record.audit is not None and not record.audit["spans"]


def _count(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"
