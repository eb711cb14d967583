"""A teacher's opinion of its training texts, in a small file that holds none of their text."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from ..atomic import atomic_path
from ..corpus.reading import CodedText
from ..corpus.splitting import Splits, keys_of
from ..embeddings.cache import cached_arrays
from ..files.limits import check_file
from ..inference.cuts import candidate_cuts
from ..inference.decoding import boundary_logits, cut_where_likely, logit, pool_span
from ..inference.encoder import Encoder
from ..inference.errors import InputError, first_line
from ..inference.message import gettext
from ..inference.spans import Span

SOFT_LABELS_FORMAT = 1
_STEPS = 8  # logits are stored as int8, in eighths
_LOWEST_LABEL = -12.0  # below the best label's logit
_LOWEST_CUT = logit(0.005)  # less likely cuts are left out, and read as impossible
_OWN_SPANS_FROM = 0.15  # finer than any threshold in use, so the student sees doubtful cuts too


@dataclass(frozen=True)
class SoftLabels:
    """For one text: the probability of each cut, and label logits for spans."""

    cuts: np.ndarray
    cut_probabilities: np.ndarray
    spans: dict[Span, np.ndarray]  # the coders' spans, without their labels, and the teacher's own


def write_soft_labels(
    path: Path,
    teacher: Encoder,
    texts: Sequence[CodedText],
    boundary_weight: float,
    cache_dir: Path,
) -> None:
    """Write the teacher's scores for each text, for a student to learn from.

    `texts` are all that the teacher trained on, and `boundary_weight` is what it trained with.

    Texts whose spans average more than a window are skipped: they would take much of the time, for
    very few labels.
    """
    reader = teacher.reader
    tokenized = reader.tokenize([coded.text for coded in texts])
    taught = {
        coded.text: (coded, tokens)
        for coded, tokens in zip(texts, tokenized, strict=True)
        if len(tokens.ids) <= reader.size * len(coded.spans)
    }
    scored = cached_arrays(
        cache_dir,
        f"token scores {reader.settings.weights}",
        list(taught),
        lambda chunk: [scores.astype(np.float16) for _, scores in teacher.score_tokens(chunk)],
        "soft labels",
    )
    counts, cuts, cut_logits, edges, label_logits = [], [], [], [], []
    for (coded, tokens), stored in zip(taught.values(), scored, strict=True):
        scores, places = stored.astype(np.float32), candidate_cuts(coded.text)
        logits = boundary_logits(scores)[tokens.before(places)] - np.log(boundary_weight)
        own = cut_where_likely(coded.text, places, logits, _OWN_SPANS_FROM)
        spans = dict.fromkeys(Span(span.start, span.end) for span in (*coded.spans, *own))
        likely = np.flatnonzero(logits >= _LOWEST_CUT)
        counts.append((len(likely), len(spans)))
        cuts += [places[at] for at in likely]
        cut_logits += logits[likely].tolist()
        for span in spans:
            pooled = pool_span(scores[tokens.inside(span)])
            edges.append((span.start, span.end))
            label_logits.append((pooled - pooled.max()).clip(_LOWEST_LABEL))
    with atomic_path(path) as scratch, scratch.open("wb") as file:
        np.savez_compressed(
            file,
            format_version=SOFT_LABELS_FORMAT,
            labels=np.array(teacher.labels),
            trained_on=np.sort(_digests(keys_of(texts))),
            texts=_digests(taught),
            counts=np.array(counts, np.int32).reshape(-1, 2),
            cuts=np.array(cuts, np.int32),
            cut_logits=_as_int8(cut_logits),
            edges=np.array(edges, np.int32).reshape(-1, 2),
            label_logits=_as_int8(label_logits),
        )


def read_soft_labels(path: Path, splits: Splits, labels: Sequence[str]) -> dict[str, SoftLabels]:
    """Read a teacher's scores.

    They are keyed by training text. A teacher that has seen the held-out texts is refused.
    """
    check_file(path)
    try:
        with np.load(path) as file:
            stored = dict(file)
        if stored["format_version"] > SOFT_LABELS_FORMAT:
            raise InputError(
                gettext("{file} has a newer format than this release.", file=path),
                gettext("Upgrade dialogic."),
            )
        known, trained_on = stored["labels"].tolist(), stored["trained_on"]
        by_digest = _by_digest(stored)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, KeyError, EOFError, BadZipFile) as error:
        raise InputError(
            gettext(
                "{file} is not a file that --write_soft_labels wrote ({reason}).",
                file=path,
                reason=first_line(error),
            )
        ) from None
    if known != list(labels):
        raise InputError(
            gettext(
                "{file}: the teacher has other labels. Give both the same --extra_labels.",
                file=path,
            )
        )
    if np.isin(_digests(keys_of([*splits.validation, *splits.test])), trained_on).any():
        raise InputError(
            gettext(
                "{file}: the teacher trained on texts that this run holds out, so the scores "
                "would be too high. Give both the same files, shares and --split_seed.",
                file=path,
            )
        )
    texts = [coded.text for coded in splits.train]
    digests = _digests(texts).tolist()
    found = {
        text: by_digest[key] for text, key in zip(texts, digests, strict=True) if key in by_digest
    }
    if not found:
        raise InputError(
            gettext("{file} has soft labels for none of the training texts.", file=path)
        )
    return found


def _by_digest(stored: dict[str, np.ndarray]) -> dict[int, SoftLabels]:
    cut_ends, span_ends = stored["counts"].cumsum(axis=0).T
    probabilities = 1 / (1 + np.exp(-(stored["cut_logits"] / _STEPS)))
    columns = (
        *(np.split(each, cut_ends[:-1]) for each in (stored["cuts"], probabilities)),
        *(np.split(each, span_ends[:-1]) for each in (stored["edges"], stored["label_logits"])),
    )
    return {
        digest: SoftLabels(
            cuts,
            likelihoods,
            {Span(*own): row / _STEPS for own, row in zip(edges.tolist(), rows, strict=True)},
        )
        for digest, cuts, likelihoods, edges, rows in zip(
            stored["texts"].tolist(), *columns, strict=True
        )
    }


def _digests(texts: Iterable[str]) -> np.ndarray:
    hashed = (hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:8] for text in texts)
    return np.frombuffer(b"".join(hashed), "<u8")


def _as_int8(logits: Sequence) -> np.ndarray:
    return np.round(np.array(logits) * _STEPS).clip(-127, 127).astype(np.int8)
