"""Scores a segmenter as the command uses it: on running text, which it must lay out itself."""

from collections.abc import Sequence

import numpy as np

from ..finding import find_topics
from ..layout import lay_out
from ..segmenter.cutting import Rule, TopicSegmenter
from ..tokens import split_speakers


def on_running_text(segmenter: TopicSegmenter) -> TopicSegmenter:
    """Wrap a segmenter so that it reads each stream as one text, as the command does.

    Sentences are joined by spaces, and turns by line ends. A cut goes to the nearest gap.
    """

    def marks(units: Sequence[str]) -> np.ndarray:
        is_speech = any(split_speakers(units)[0]) or not any("." in each for each in units)
        text = ("\n" if is_speech else " ").join(units)
        gaps = np.cumsum([len(each) + 1 for each in units[:-1]])
        found = np.zeros(len(gaps))
        for segment in find_topics(lay_out(text), segmenter).segments[1:] if len(gaps) else ():
            found[np.abs(gaps - segment["start"]).argmin()] = 1
        return found

    return TopicSegmenter(lambda streams: [marks(units) for units in streams], Rule(0.5))
