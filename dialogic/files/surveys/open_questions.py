"""Tells an open question from a closed one, by what people answered.

What people write is long and differs from one to the next. Options repeat, however long they are,
and those of a scale differ only in words such as "molto" and "poco".
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import islice
from typing import Any, Literal

from ..tables.cells import ErrorValue
from ..tables.headers import value_kind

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
    r"\W*(non (lo )?(so|saprei)( dire| rispondere)?|nessun[oa]?( commento)?|(niente|nulla)"
    r"( da \w+)?|no( grazie| comment)?|boh|n\W?[ad]|none|nothing|(i )?don.?t know|not sure"
    r"|-99)?\W*",
    re.IGNORECASE,
)
_INVITES = re.compile(
    r"\b(perch[eé]|descri(?!ve meglio)[vz]\w+|raccont\w+|spieg\w+|motiv\w+|comment[oi]?s?"
    r"|osservazion[ei]|proposte|considerazioni|riflessioni"
    r"|suggeriment[oi]|opinion[ei]?s?|aggiungere|(che )?cosa|in che modo|come mai|rispost[ae]"
    r"|why|describe|explain|tell us|suggestions?|feedback|thoughts|anything else|what would"
    r"|what do you|answers?)\b",
    re.IGNORECASE,
)
# Asks for the respondent's own words, and for few of them.
_INVITES_BRIEFLY = re.compile(
    r"\b((poche|una( sola)?|due|tre|cinque|\d|qual[ei]|che|prim[ae]|[st]ue) parol[ae]|aggettiv[oi]"
    r"|parol[ae] (chiave|sue|tue)|in breve|brevemente|definir(ebbe|esti)|definisc[ai]"
    r"|(viene|vengono) in mente|(one|two|three|few|own|\d|what|which) words?|adjectives?|briefly"
    r"|comes? to mind)\b",
    re.IGNORECASE,
)
_OFFERS = re.compile(
    r"\b(quanto|quant[ie]|in che misura|frequenza|d.accordo|titolo di studio|selezion\w+|scelga"
    r"|scegli|qual[ei] (di quest|tra |fra |dell[ae] seguent|dei seguent)\w*|how (satisfied|often"
    r"|much|many|likely|important)|to what extent|agree|select|choose|which of|education)\b",
    re.IGNORECASE,
)
# Asks for a fact about the respondent, or for their consent.
_IDENTIFIES = re.compile(
    r"\b((cog)?nom[ei]|nominativo|(si|ti) chiam[ai]|compilat[oa] da|indirizzo|residenza|recapit[oi]"
    r"|professione|occupazione|qualifica|mansione|corso di (studi|laurea)|titolo di studio"
    r"|condizione (lavorativa|occupazionale)|stato civile|in qual[ei] (comune|città|scuola|zona)"
    r"|(your|sur|last|first) ?name|(your|home) address|occupation|job title|employer)\b"
    r"|^\W*(scuola|istituto|ente|azienda|sede|reparto|comune|città|school|organi[sz]ation)\W*$",
    re.IGNORECASE,
)
_CONSENTS = re.compile(
    r"\b((ac)?consent[oe]?|autorizzo|accetto|presa? visione|ho letto|i have read)\b", re.IGNORECASE
)
# What is no prose, though it has letters: addresses of mail and the web, and dates in words.
_NO_PROSE = re.compile(
    r"(?<!\S)[^\s@]+@\S+|(https?://|www\.)\S+|\bGMT\b.*|^Mozilla/.*|\b(alle )?ore \d|\balle \d"
    r"|\b((lun|mart|mercol|giov|vener)e?d[iì]|sabato|domenica|(genn|febbr)aio|marzo|aprile|maggio"
    r"|giugno|luglio|agosto|(sett|nov|dic)embre|ottobre|(mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?"
    r"|sun)(day)?|jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(tember)?"
    r"|oct(ober)?|nov(ember)?|dec(ember)?|[ap]m|at|ces?t|utc)\b",
    re.IGNORECASE,
)
_MACHINE_MADE = re.compile(r"\[?\{|[!-~]{100}")  # JSON, or a signature's picture
_NUMBERED = re.compile(r"\(?(\d{1,2}|[a-gA-G])\s?[-–=.:)]\s")
_DEGREE = re.compile(
    r"molto|poco|abbastanza|niente|nulla|affatto|tutto|né|non|parte|no|più|meno|quasi|mai|sempre"
    r"|spesso|solo|volte|\w+mente|disaccordo|very|not|much|little|same|more|less|never|always"
    r"|often|sometimes|neither|somewhat|\w+ly"
)
_HOW = re.compile(r"\W*(\w{1,4}\W+)?(come|how (do|did|would|are|is|was))\b", re.IGNORECASE)
_OF_EXPERIENCE = re.compile(
    r"\b(problem[ai]|aspett[oi]|difficoltà|emozion[ei]|sentiment[oi]|sensazion[ei]|stato d.animo"
    r"|paur[ae]|bisogn[oi]|desideri|preoccup\w+|ostacol[oi]|punt[oi] di forza|pensa|vorre\w+)\b",
    re.IGNORECASE,
)
_FEW_OPTIONS = 7
_MOST_OPTIONS, _LONGEST_OPTION = 11, 25  # the second in words
_ASKS = re.compile(
    r"\?|:\s*$|^\W*(\w+\W+)?(come|qual[ei]?|indic\w+|elenc\w+|scriv\w+|how|what|please|list)\b",
    re.IGNORECASE,
)
_BIDS = re.compile(
    r"(^\W*(\w{1,4}\W+)?|[.?!,] )(per favore |please )?(descriv[ai]|raccont[ai]|spieg(a|hi)"
    r"|motiv[ai]|indic(a|hi)|elenc(a|hi)|scriv[ai]|specifi(ca|chi)"
    r"|(ci|mi) (dica|parli|racconti|descriva)|describe|explain|tell us|list|write)\b",
    re.IGNORECASE,
)
_WHAT = ("Cosa ", "Che cosa ", "In che modo ", "Why ")


def is_question(header: str) -> bool:
    """Whether a header is worded as a question, and is not a mere name such as "Commento"."""
    return bool(_ASKS.search(header) or (len(header.split()) > 2 and _INVITES.search(header)))


def bids_an_answer(text: str) -> bool:
    """Whether a text asks with no question mark, as "Mi racconti la sua giornata." does."""
    return bool(_BIDS.search(text))


def could_be_header(text: str) -> bool:
    """Whether a text could be a column's name. False of what reads like somebody's answer."""
    if not text or _DONT_KNOW.fullmatch(text):
        return not text
    if _BIDS.search(text) or text.endswith(("?", ":")):
        return True
    if text.endswith((".", "!", "…")):
        return False
    short = len(text.split()) <= (2 if text[0].islower() else 4)
    return short or bool(_ASKS.search(text) or _OFFERS.match(text) or text.startswith(_WHAT))


def column_kind(question: str, cells: Iterable[Any], typed: bool | None = None) -> Kind:
    """Whether a column holds open answers, is a plain field, or is doubtful.

    `typed` is whether the survey tool says that its answers were typed, if it says.
    """
    texts = [str(cell).strip() for cell in cells if cell and not isinstance(cell, ErrorValue)]
    answers = list(islice((text for text in texts if not _DONT_KNOW.fullmatch(text)), _SAMPLE))
    worded = [text[:2000] for text in answers if _is_worded(text[:2000])]
    invites = bool(_INVITES.search(question)) and not _is_grid_row(question)
    if typed is False or len(worded) * 2 <= len(answers) - 1:
        return "field"
    if not worded:  # "Niente" and "Non saprei" are answers too, if the question is open
        return "doubtful" if invites and any(len(text) > 3 for text in texts) else "field"
    words = [_WORD.findall(text.lower()) for text in worded]
    offers = not typed and not invites and bool(_OFFERS.search(question))

    def share(flags: Iterable[object]) -> float:
        return sum(map(bool, flags)) / len(worded)

    if share(all(map(_SCALE_WORD.fullmatch, each)) for each in words) > 0.6:
        return "field"
    pairs = list(zip(worded, words, strict=True))
    stopped = share(len(each) >= 3 and text.endswith((".", "!", "?", "…")) for text, each in pairs)
    long = share(len(each) >= 6 for each in words)
    phrases = share(len(each) >= 3 and not _is_name(text) for text, each in pairs)
    sentences = share(map(_TWO_SENTENCES.search, worded))
    distinct = list(dict.fromkeys(worded))
    told = invites or max(stopped, share(len(each) > 12 for each in words)) >= 0.25
    if _IDENTIFIES.search(question) and not told:
        return "field" if len(question.split()) <= 8 else "doubtful"
    if not typed and len(distinct) <= _MOST_OPTIONS:
        if share(map(_NUMBERED.match, worded)) == 1 or share(map(_CONSENTS.search, worded)) == 1:
            return "field"
        if _are_graded(distinct):  # a few people may also each echo the question
            is_sure = offers or (len(distinct) < len(worded) and not invites)
            return "field" if is_sure else "doubtful"
    is_brief = long < 0.3 and stopped < 0.25
    if is_brief and (kind := _kind_of_short_answers(question, worded, invites or bool(typed))):
        return kind
    if _novelty(worded) < 0.5:  # options, unless a file repeats its respondents
        if typed and (stopped or long):
            return "open"
        if offers or stopped < 0.5:
            return "field"
        return "open" if invites or sentences else "doubtful"
    if not phrases:
        return "doubtful" if invites and any(len(each) > 1 for each in words) else "field"
    if stopped < 0.25 and not typed and _has_options(worded):
        return "doubtful" if invites else "field"
    # Among five people, two would have chosen the same option.
    if offers and not sentences and len(worded) < (5 if len(distinct) == len(worded) else 15):
        return "doubtful"
    if stopped >= 0.25 or long >= 0.3 or (invites and phrases >= 0.2):
        return "open"
    return "open" if len(worded) >= 15 and phrases >= 0.5 and is_question(question) else "doubtful"


def _kind_of_short_answers(question: str, answers: Sequence[str], invites: bool) -> Kind | None:
    """A word or two repeats as an option does, so the question and their variety must tell."""
    if _OFFERS.search(question) or _IDENTIFIES.search(question) or _is_grid_row(question):
        return None
    kinds = {answer.casefold() for answer in answers}
    if _INVITES_BRIEFLY.search(question):
        is_varied = len(kinds) > _FEW_OPTIONS or len(kinds) > 0.7 * len(answers)
        return "open" if is_varied else "doubtful"
    # The combinations of a multiple choice are many, but their parts are few.
    parts = {part.strip() for answer in kinds for part in _OPTION_END.split(answer)}
    if min(len(kinds), len(parts)) <= _FEW_OPTIONS or not is_question(question):
        return None
    is_typed = len(set(answers)) > len(kinds)  # an option is always spelt alike
    is_varied = is_typed or len(parts) > _MOST_OPTIONS or len(parts) > 0.8 * len(answers)
    if invites or _HOW.match(question) or _OF_EXPERIENCE.search(question):
        return "open" if is_varied else "doubtful"
    is_mostly_names = 2 * sum(map(_is_name, answers)) > len(answers)
    return "doubtful" if len(parts) > _MOST_OPTIONS and not is_mostly_names else None


def _is_worded(text: str) -> bool:
    if value_kind(text) is not None or _MACHINE_MADE.match(text):
        return False
    has_values = any(sign.isdigit() or sign in "@/" for sign in text[:100])
    return bool(_WORD.search(_NO_PROSE.sub("", text) if has_values else text))


def _are_graded(options: Sequence[str]) -> bool:
    """Whether most say the same as another, more or less strongly."""
    worded = [_WORD.findall(option.lower()) for option in options]
    if len(worded) < 2 or max(map(len, worded)) > _LONGEST_OPTION:
        return False

    def is_step(one: list[str], other: list[str]) -> bool:
        if abs(len(one) - len(other)) > 3 or not any(map(_DEGREE.fullmatch, {*one} ^ {*other})):
            return False
        shared = sum(each.size for each in SequenceMatcher(None, one, other).get_matching_blocks())
        return shared >= max(3, 0.6 * min(len(one), len(other)))

    steps = sum(any(is_step(one, other) for other in worded) for one in worded)
    return steps > 0.6 * len(worded)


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
