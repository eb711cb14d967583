"""A text with its coloured spans, as HTML. A template takes four times as long over a survey."""

from functools import lru_cache
from html import escape

from markupsafe import Markup

from ..inference.repertoires import family_of, label_name
from ..records import Record, is_checked
from .palette import SIGNS


def passage(record: Record, language: str) -> Markup:
    """Marks up a text with each span in its colour, followed by its repertoire."""
    parts, end = [], record.spans[0]["start"] if record.spans else 0
    for span in record.spans:
        label, score = span["label"], span.get("score")
        family, tag = _tag(label, language) if label else ("", "")
        gap, end = escape(record.text[end : span["start"]]), span["end"]
        parts.append(f'{gap}<span class="span {family}">{escape(span["text"])}</span>')
        if label:
            sureness = f"{score:.0%}" if isinstance(score, int | float) else ""
            is_read = is_checked(span) and not span.get("bulk")
            parts.append(f'<span class="tag">{tag} {"✓" if is_read else sureness}</span>')
    return Markup(f'<p class="passage" lang="it">{"".join(parts)}</p>\n')


@lru_cache
def _tag(label: str, language: str) -> tuple[str, str]:
    family, name = family_of(label), escape(label_name(label, language))
    return family, f'<span class="sign {family}">{SIGNS[family]}</span> {name}'
