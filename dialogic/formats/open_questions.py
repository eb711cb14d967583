"""Tells an open question from a closed one, by what people answered.

What people write is long and differs from one to the next. Options repeat, however long they are,
and those of a scale differ only in words such as "molto" and "poco".
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal

from .cells import ErrorValue
from .headers import value_kind

Kind = Literal["open", "doubtful", "field"]

_SAMPLE = 500  # answers
_WORD = re.compile(r"[^\W\d_]+")
_OPTION_END = re.compile(r"[;,|]")
_TWO_SENTENCES = re.compile(r"\w\w[.!?…]+\s+\w")
_SCALE_WORD = re.compile(
    r"molto|moltissimo|poco|pochissimo|abbastanza|per|niente|nulla|affatto|del|tutto|né|ne|non|in"
    r"|d|accordo|disaccordo|parte|sono|mi|sì|si|no|o|a|al|alla|all|di|più|meno|un|una|po|quasi|mai"
    r"|sempre|spesso|talvolta|qualche|volt[ae]|giorn[oi]|settimana|mese|anno|tutti|i|ogni|due|tre"
    r"|(complet|total|estrem|parzial|decis|assolut|forte|piena|moderat|legger|rar|medi)\w*mente"
    r"|(in)?soddisfatt[oaie]|(im)?probabile|importante|(in)?utile|piuttosto|neutr\w+"
    r"|indifferente|strongly|somewhat|neither|nor|(dis)?agree|(dis)?satisfied|very|extremely|not"
    r"|slightly|moderately|at|am|(un)?likely|important|useful|never|rarely|sometimes|often|always"
    r"|once|twice|times|week|month|year|day|less|more|than|few|several|every|quite|fairly|yes|or"
    r"|completely|all|the"
)
_DONT_KNOW = re.compile(
    r"\W*(non (lo )?(so|saprei)( dire| rispondere)?|nessun[oa]?( commento)?|niente( da \w+)?|nulla"
    r"( da \w+)?|no( grazie| comment)?|boh|n\W?[ad]|none|nothing|(i )?don.?t know|not sure|-99)?\W*",
    re.IGNORECASE,
)
_INVITES = re.compile(
    r"\b(perch[eé]|descri[vz]\w+|raccont\w+|spieg\w+|motiv\w+|comment[oi]?s?|osservazion[ei]"
    r"|suggeriment[oi]|opinion[ei]?s?|aggiungere|(che )?cosa|in che modo|come mai|rispost[ae]"
    r"|why|describe|explain|tell us|suggestions?|feedback|thoughts|anything else|what would"
    r"|what do you|answers?)\b",
    re.IGNORECASE,
)
_OFFERS = re.compile(
    r"\b(quanto|quant[ie]|in che misura|frequenza|d.accordo|titolo di studio|selezion\w+|scelga"
    r"|scegli|qual[ei] (di quest|tra |fra |dell[ae] seguent|dei seguent)\w*|how (satisfied|often"
    r"|much|many|likely|important)|to what extent|agree|select|choose|which of|education)\b",
    re.IGNORECASE,
)
_ASKS = re.compile(
    r"\?|:\s*$|^\W*(\w+\W+)?(come|qual[ei]?|indic\w+|elenc\w+|scriv\w+|how|what|please|list)\b",
    re.IGNORECASE,
)


def is_question(header: str) -> bool:
    """Whether it is worded as one, and is not a mere name such as "Commento"."""
    return bool(_ASKS.search(header) or (len(header.split()) > 2 and _INVITES.search(header)))


def could_be_header(text: str) -> bool:
    """False of what reads like somebody's answer."""
    if not text or _DONT_KNOW.fullmatch(text):
        return not text
    short = len(text.split()) <= 4 and not text.endswith((".", "!", "…"))
    return short or bool(_ASKS.search(text) or _INVITES.match(text) or _OFFERS.match(text))


def column_kind(question: str, cells: Iterable[Any], typed: bool | None = None) -> Kind:
    """`typed` is what the survey tool says of the column, if anything."""
    texts = (str(cell).strip() for cell in cells if cell and not isinstance(cell, ErrorValue))
    answers = list(islice((text for text in texts if not _DONT_KNOW.fullmatch(text)), _SAMPLE))
    worded = [text[:2000] for text in answers if _is_worded(text)]
    if typed is False or len(worded) * 2 <= len(answers) - 1 or not worded:
        return "field"
    words = [_WORD.findall(text.lower()) for text in worded]
    invites = bool(_INVITES.search(question)) and not _is_grid_row(question)
    offers = not typed and not invites and bool(_OFFERS.search(question))

    def share(flags: Iterable[bool]) -> float:
        return sum(flags) / len(worded)

    if share(all(map(_SCALE_WORD.fullmatch, each)) for each in words) > 0.6:
        return "field"
    pairs = list(zip(worded, words, strict=True))
    stopped = share(len(each) >= 3 and text.endswith((".", "!", "?", "…")) for text, each in pairs)
    long = share(len(each) >= 6 for each in words)
    phrases = share(len(each) >= 3 and not _is_name(text) for text, each in pairs)
    if _novelty(worded) < 0.5:  # options, unless a file repeats its respondents
        if typed and (stopped or long):
            return "open"
        if offers or stopped < 0.5:
            return "field"
        return "open" if invites or any(map(_TWO_SENTENCES.search, worded)) else "doubtful"
    if not phrases:
        return "doubtful" if invites and any(len(each) > 1 for each in words) else "field"
    if stopped < 0.25 and not typed and _has_options(worded):
        return "doubtful" if invites else "field"
    if offers and len(worded) < 15 and not any(map(_TWO_SENTENCES.search, worded)):
        return "doubtful"  # too few to see whether they repeat
    if stopped >= 0.25 or long >= 0.3 or (invites and phrases >= 0.2):
        return "open"
    return "open" if len(worded) >= 15 and phrases >= 0.5 and is_question(question) else "doubtful"


def _is_worded(text: str) -> bool:
    return value_kind(text) is None and text[0] not in "{" and bool(_WORD.search(text))


def _is_grid_row(question: str) -> bool:
    """Google Forms and LimeSurvey put a grid's row in brackets, and also a box for comments."""
    row = re.search(r"\[([^\]]*)\]\s*$", question)
    return bool(row) and not re.match(r"(?i)comment|altro|other", row[1] if row else "")


def _is_name(text: str) -> bool:
    """Of a person, a place or a school."""
    words = [word for word in _WORD.findall(text) if len(word) > 3]
    return len(words) <= 5 and not text.isupper() and all(word[0].isupper() for word in words)


def _novelty(answers: list[str]) -> float:
    """The share of words in phrases that only one respondent used. A choice may be multiple."""
    seen, sizes = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for answer in answers:
        for option in _OPTION_END.split(answer.lower()):
            words = re.findall(r"\w+", option)
            key = tuple(word for word in words if not _SCALE_WORD.fullmatch(word))
            seen[key] += 1
            sizes[key] += len(words)
    return sum(size for key, size in sizes.items() if seen[key] == 1) / max(sizes.total(), 1)


def _has_options(answers: list[str]) -> bool:
    """Among a few people, two do not type the same long phrase."""
    options = Counter(part.strip() for each in answers for part in re.split(r";|, (?=[A-Z])", each))
    repeated = sum(count for text, count in options.items() if count > 1 and len(text.split()) > 2)
    return repeated >= 0.3 * len(answers) or all(each.endswith(";") for each in answers)
