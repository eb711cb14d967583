"""Labels a repeated text once: surveys are full of "Non so", and collections of posts of copies."""

import json
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence

from .spans import LabelledSpan

Label = Callable[[list[str]], Iterable[list[LabelledSpan]]]

_REMEMBERED = 20_000_000  # characters of texts and their spans, so that memory stays flat


class LabelOnce:
    """Wraps a function from texts to spans. Each copy of a text gets spans of its own."""

    def __init__(self, label: Label) -> None:
        self._label = label
        self._known: OrderedDict[str, str] = OrderedDict()  # a text's spans as JSON, oldest first
        self._size = 0

    def __call__(self, texts: Sequence[str]) -> list[list[LabelledSpan]]:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            for text, spans in zip(new, self._label(new), strict=True):
                self._known[text] = json.dumps(spans, ensure_ascii=False)
                self._size += len(text) + len(self._known[text])
        results = []
        for text in texts:
            self._known.move_to_end(text)
            results.append(json.loads(self._known[text]))
        while self._size > _REMEMBERED:
            self._size -= sum(map(len, self._known.popitem(last=False)))
        return results
