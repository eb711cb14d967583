"""The project memo that carries each record's remainder, a line of JSON each.

A memo is the one place for a long text that the tools take in and give back.
"""

import json
from collections.abc import Iterable
from contextlib import suppress

from ..sidecar import Remainder

_HEADING = {
    "it": "Dati di dialogic: punteggi, tagli e campione di verifica. Non modificare questo memo.",
    "en": "Data for dialogic: scores, cuts and the audit sample. Do not edit this memo.",
}
_START = '{"dialogic":'


def memo_line(source_guid: str, source_name: str, remainder: Remainder) -> str:
    line = {"dialogic": [source_guid, source_name], **remainder.to_json()}
    return json.dumps(line, separators=(",", ":"), default=str)


def memo_text(lines: Iterable[str], language: str) -> str:
    return "\n".join([_HEADING[language], *lines, ""])


def read_memo(text: str) -> dict[str, object]:
    """Each line, by its source's GUID and by its name. Empty for anybody else's memo."""
    lines: dict[str, object] = {}
    for line in text.splitlines() if _START in text else ():
        with suppress(ValueError, RecursionError):
            match stored := json.loads(line):
                case {"dialogic": [str(source_guid), str(source_name)]}:
                    lines[source_guid] = lines[source_name] = stored
    return lines


def encode_text(text: str, remainder: Remainder) -> bytes:
    # A reader skips one byte order mark, which must not be the text's own first character.
    return remainder.storable(text).encode("utf-8-sig" if text.startswith("\ufeff") else "utf-8")
