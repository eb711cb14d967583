"""Text to tokens, and tokens to the overlapping windows that an encoder reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from tokenizers import Tokenizer

from .cleaning import clean
from .cuts import LINE_BREAKS
from .errors import InputError
from .message import gettext, ngettext
from .settings import Settings
from .spans import Span


@dataclass(frozen=True)
class Tokens:
    """A text's token ids, and the offset of each token's last character."""

    ids: np.ndarray
    positions: np.ndarray

    def before(self, cuts: Sequence[int]) -> np.ndarray:
        """The index of the last token before each cut: the one that carries its boundary."""
        return np.maximum(np.searchsorted(self.positions, cuts) - 1, 0)

    def inside(self, span: Span) -> slice:
        """The span's tokens. A span that has none, such as a control character, borrows one."""
        first, last = np.searchsorted(self.positions, (span.start, span.end))
        first = min(first, len(self.ids) - 1)
        return slice(int(first), int(max(last, first + 1)))


@dataclass(frozen=True)
class Window:
    """Reads tokens `start` to `end`, and answers for those from `own_start` to `own_end`."""

    start: int
    end: int
    own_start: int
    own_end: int


def plan_windows(length: int, size: int, overlap: int) -> list[Window]:
    """The fewest windows of at most `size` tokens, about equal, whose own parts tile the text."""
    count = max(1, -(-(length - overlap) // (size - overlap)))
    starts = [index * (length - overlap) // count for index in range(count + 1)]
    owned = [0, *(start + overlap // 2 for start in starts[1:-1]), length]
    return [
        Window(start, following + overlap, *own)
        for (start, following), own in zip(pairwise(starts), pairwise(owned), strict=True)
    ]


class TextReader:
    """Turns texts into model input as a checkpoint's settings say. It never truncates."""

    def __init__(self, tokenizer: Tokenizer, settings: Settings) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        tokenizer.encode_special_tokens = True  # a typed "</s>" is text like any other
        self.tokenizer = tokenizer
        self.settings = settings
        probe = tokenizer.encode("a")
        content = [index for index, part in enumerate(probe.sequence_ids) if part is not None]
        self.prefix = probe.ids[: content[0]]
        self.suffix = probe.ids[content[-1] + 1 :]
        self.size = settings.window - len(self.prefix) - len(self.suffix)
        if not 0 <= settings.overlap < self.size:
            raise InputError(
                ngettext(
                    "A window of {count} token has no room for an overlap of {overlap}.",
                    "A window of {count} tokens has no room for an overlap of {overlap}.",
                    settings.window,
                    overlap=settings.overlap,
                ),
                gettext("Use a longer window or a smaller overlap."),
            )

    def tokenize(self, texts: Sequence[str]) -> list[Tokens]:
        cleaned = [clean(text, self.settings.cleaning) for text in texts]
        tokenized = []
        for text, encoding in zip(
            cleaned, self.tokenizer.encode_batch(cleaned, add_special_tokens=False), strict=True
        ):
            ids = np.array(encoding.ids or self.suffix[:1] or [0], dtype=np.int64)
            positions = np.array([end - 1 for _, end in encoding.offsets] or [0], dtype=np.int64)
            if self.settings.line_break_id is not None:
                breaks = [match.start() for match in LINE_BREAKS.finditer(text.rstrip())]
                if breaks:
                    places = np.searchsorted(positions, breaks)
                    ids = np.insert(ids, places, self.settings.line_break_id)
                    positions = np.insert(positions, places, breaks)
            tokenized.append(Tokens(ids, positions))
        return tokenized

    def windows(self, tokens: Tokens) -> list[Window]:
        return plan_windows(len(tokens.ids), self.size, self.settings.overlap)

    def input_ids(self, tokens: Tokens, window: Window) -> list[int]:
        return [*self.prefix, *tokens.ids[window.start : window.end].tolist(), *self.suffix]

    def span_inputs(self, text: str, spans: Sequence[Span]) -> list[list[list[int]]]:
        """What a sequence classifier reads for each span: one input, or more for a long span."""
        pieces = self.tokenize([text[span.start : span.end] for span in spans])
        inputs = []
        for index, tokens in enumerate(pieces):
            own = [self.input_ids(tokens, window) for window in self.windows(tokens)]
            if self.settings.context:
                left = pieces[index - 1].ids.tolist() if index else []
                right = pieces[index + 1].ids.tolist() if index + 1 < len(pieces) else []
                own = [self._with_context(ids, left, right) for ids in own]
            inputs.append(own)
        return inputs

    def _with_context(self, ids: list[int], left: list[int], right: list[int]) -> list[int]:
        """The span, then as much of each neighbour's nearer end as the window has room for."""
        room = (self.settings.window - len(ids)) // 2 - len(self.suffix)
        if room <= 0:
            return ids
        return [*ids, *left[-room:], *self.suffix, *right[:room], *self.suffix]
