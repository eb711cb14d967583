"""A whole study's records for a report, in a third of the usual time and memory."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from pydantic_core import from_json

from ..inference.repertoires import family_of
from ..records import Record
from ..study.sample import with_sample_marks
from ..study.store import Study, decode


def light_records(study: Study, numbers: Sequence[int]) -> list[Record]:
    """Reads records without their spans' alternatives, which no report uses."""
    return [record for _, record in with_sample_marks(study, _each(study, numbers))]


def _each(study: Study, numbers: Sequence[int]) -> Iterator[tuple[int, Record]]:
    family, question_of = cache(family_of), cache(decode)
    for number, stored, fields, question_field, coding, audit in study.stored(numbers):
        text, spans = stored.decode(errors="surrogatepass"), _decoded(coding) if coding else []
        for span in spans:
            span.pop("alternatives", None)
            span["text"] = text[span["start"] : span["end"]]
            span["family"] = span["label"] and family(span["label"])
        asked = question_of(question_field)
        yield number, Record(text, _decoded(fields), asked, spans, decode(audit))


def _decoded(stored: bytes) -> Any:
    """Equal keys and short strings come out as one object."""
    try:
        return from_json(stored)
    except ValueError:  # half of a surrogate pair, which only Python's own parser takes
        return decode(stored)
