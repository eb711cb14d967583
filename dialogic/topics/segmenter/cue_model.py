"""The shipped method, in numpy: how sentences open and close, and how well the text coheres.

Linear models score each sentence as an opening and as a close. A small convolutional network reads
those scores beside the measures of cohesion, and gives each gap the probability of a new topic.
"""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy import sparse

from ...inference.windows import plan_windows
from ..tokens import Wording, is_content, split_speakers, wording
from .calibration import Calibration, Evidence, probability
from .cohesion import WIDE_DIPS, cohesion, vector_likeness, word_likeness
from .cutting import Scorer
from .similarity import Embeddings
from .traits import traits

CUE_MODEL = "dialogic-topic-cues"
ENCODER_BITS = 7
PHRASE_SLOTS, STYLE_SLOTS = 2**16, 512
DILATIONS = (1, 2, 4, 9, 20)
INPUT_SCALE = 0.5  # so that the network leans on the experts first
_INPUT_LIMIT = 5  # in standard deviations: unusual text must not reach what training never saw
_WINDOW, _OVERLAP = 640, 128  # in sentences: the widest measure reads 64 on each side
_OPENING = 8  # words
_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)?|--|\S")

Weights = Mapping[str, np.ndarray]


def cue_scorer(
    weights: Weights, embeddings: Embeddings, calibration: Calibration | None = None
) -> Scorer:
    """Make a scorer from a cue model's weights. A model of format 1 has no calibration.

    Scores are probabilities, so their sum is the number of changes to expect.
    """

    def score(streams: Sequence[Sequence[str]]) -> list[np.ndarray]:
        found = gather_evidence(weights, embeddings, streams)
        return [calibration.probabilities(x) if calibration else x.probabilities for x in found]

    return score


def gather_evidence(
    weights: Weights, embeddings: Embeddings, streams: Sequence[Sequence[str]]
) -> list[Evidence]:
    """Run the network on each stream, and measure what its calibration needs."""
    embed_gists(embeddings, streams)
    found = []
    for units in streams:
        inputs = gap_inputs(weights, embeddings, units)
        dips = inputs[:-1, WIDE_DIPS].mean(axis=1)  # the first measures are those of meaning
        words = sum(len(each.words) for each in read_units(units)[1])
        found.append(Evidence(_network(weights, inputs)[:-1], dips, words))
    return found


def read_units(units: Sequence[str]) -> tuple[list[str], list[Wording]]:
    """Split sentences or turns into their speakers, and the words that they say."""
    speakers, speech = split_speakers(units)
    return speakers, [wording(each) for each in speech]


def embed_gists(embeddings: Embeddings, streams: Sequence[Sequence[str]]) -> None:
    """Encode all the streams' sentences ahead of use, so that batches are full."""
    embeddings.load([each.gist for units in streams for each in read_units(units)[1] if each.gist])


def gist_vectors(embeddings: Embeddings, said: Sequence[Wording], size: int) -> np.ndarray:
    """Give each sentence's embedding.

    Both layers side by side. Zeros, for a sentence that is about nothing.
    """
    vectors = np.zeros((len(said), size), np.float32)
    if rows := [at for at, each in enumerate(said) if each.gist]:
        vectors[rows] = embeddings.arrays([said[at].gist for at in rows]).reshape(len(rows), size)
    return vectors


def phrase_table(said: Sequence[Wording]) -> sparse.csr_matrix:
    """Mark each sentence's phrases in a sparse row, scaled down for a long sentence."""
    slots = [_phrases(each.words) for each in said]
    lengths = np.array([len(each) for each in slots])
    values = np.repeat((lengths + 8.0) ** -0.5, lengths)
    table = values, np.concatenate(slots), np.r_[0, lengths.cumsum()]
    return sparse.csr_matrix(table, (len(said), PHRASE_SLOTS))


@lru_cache(2**17)
def _phrases(words: tuple[str, ...]) -> np.ndarray:
    opening = words[:_OPENING]
    phrases = [f"first {' '.join(words[:count])}" for count in (1, 1, 2, 3)]
    phrases += [f"early {word}" for word in opening]
    phrases += dict.fromkeys([*words[:60], *map(" ".join, pairwise(words[:30]))])
    phrases += [f"last {word}" for word in words[-3:]]
    return np.array([crc32(each.encode()) % PHRASE_SLOTS for each in phrases], np.int32)


def style_vectors(said: Sequence[Wording]) -> np.ndarray:
    """Which function words and punctuation marks each sentence has, and about how long it is."""
    table = np.zeros((len(said), STYLE_SLOTS), np.float32)
    for row, each in zip(table, said, strict=True):
        row[_style(each.text)] = 1
    return table / np.sqrt(table.sum(axis=1, keepdims=True) + 3)


@lru_cache(2**17)
def _style(text: str) -> np.ndarray:
    tokens = _TOKEN.findall(text.lower())
    marks = [f"length {len(tokens).bit_length()}", *(x for x in tokens if not is_content(x))]
    return np.array([crc32(each.encode()) % STYLE_SLOTS for each in marks], np.int32)


def gap_inputs(weights: Weights, embeddings: Embeddings, units: Sequence[str]) -> np.ndarray:
    """Compute the network's inputs: a row for each sentence or turn, and the gap after it."""
    speakers, said = read_units(units)
    count, place = len(said), np.arange(len(said))
    rows = []
    for window in plan_windows(count, _WINDOW, _OVERLAP):
        part = slice(window.start, window.end)
        inputs = _window_inputs(weights, embeddings, speakers[part], said[part])
        rows.append(inputs[window.own_start - window.start : window.own_end - window.start])
    places = np.c_[place + 1, count - place, np.full(count, count)].clip(max=(100, 100, 400))
    return np.hstack([np.vstack(rows), np.log(places), 1 / places], dtype=np.float32)


def _window_inputs(
    weights: Weights, embeddings: Embeddings, speakers: Sequence[str], said: Sequence[Wording]
) -> np.ndarray:
    vectors = gist_vectors(embeddings, said, len(weights["centre"]))
    content = np.array([len(each.stems) for each in said], np.float32)
    present = (content > 0)[:, None]
    mass = np.sqrt(content.clip(max=40) / 10)
    centred = (vectors - mass @ vectors / mass.sum().clip(1e-9)) * present
    meaning = vector_likeness(vectors[:, vectors.shape[1] // 2 :])
    styles = style_vectors(said)
    likenesses = [
        meaning,
        *(vector_likeness(centred @ each) for each in weights["projections"]),
        vector_likeness((styles - styles.mean(axis=0)) @ weights["styles"]),
        word_likeness([each.stems for each in said]),
        word_likeness([each.names for each in said]),
    ]
    measures = [cohesion(each, mass) for each in likenesses]
    voices = word_likeness([[name] if name else [] for name in speakers])
    measures.append(cohesion(voices, mass + 0.2))

    cues = np.hstack(
        [
            phrase_table(said) @ weights["phrases"],
            (vectors - weights["centre"]) * present @ weights["directions"],
            traits(speakers, said, meaning),
        ]
    )
    following = np.vstack([cues[1:], cues.mean(axis=0)])
    overall = np.r_[cues.mean(axis=0), any(speakers), mass @ meaning @ mass / (mass.sum() ** 2 + 1)]
    return np.hstack([*measures, cues, following, np.tile(overall, (len(said), 1))])


def standardised(weights: Weights, inputs: np.ndarray) -> np.ndarray:
    """Centre and scale inputs as in training, and clip the extremes."""
    return ((inputs - weights["mean"]) / weights["spread"]).clip(-_INPUT_LIMIT, _INPUT_LIMIT)


def expert_opinions(weights: Weights, plain: np.ndarray) -> np.ndarray:
    """Each gap's log odds, by one linear model for each kind of text."""
    return plain @ weights["experts"][:-1] + weights["experts"][-1]


def _network(weights: Weights, inputs: np.ndarray) -> np.ndarray:
    """The mean over several networks, which lie along the first axis of their weights."""
    plain = standardised(weights, inputs)
    opinions = expert_opinions(weights, plain)
    read = np.c_[plain * INPUT_SCALE, (opinions + 4) / 2]
    hidden = read @ weights["first.weight"].mT + weights["first.bias"][:, None]
    for at, step in enumerate(DILATIONS):
        active = np.pad(hidden.clip(0), ((0, 0), (step, step), (0, 0)))
        around = np.dstack([active[:, : -2 * step], active[:, step:-step], active[:, 2 * step :]])
        hidden += around @ weights[f"around.{at}.weight"].mT + weights[f"around.{at}.bias"][:, None]
    last = hidden.clip(0) @ weights["last.weight"].mT + weights["last.bias"][:, None]
    trust = np.exp(last[..., 1:] - last[..., 1:].max(axis=-1, keepdims=True))
    logits = last[..., 0] + (trust * opinions).sum(axis=-1) / trust.sum(axis=-1)
    return probability(logits.astype(float)).mean(axis=0)
