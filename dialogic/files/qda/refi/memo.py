"""The project memo that carries each record's sidecar, a line of JSON each.

A memo is the one place for a long text that the tools take in and give back.
"""

import json
from collections.abc import Iterable
from contextlib import suppress

from ....inference.message import gettext
from ....messages import PageWording
from ...checks.nesting import load_shallow
from ..sidecar import Sidecar

_HEADING = gettext("Data for dialogic: scores, cuts and the audit sample. Do not edit this memo.")
_START = '{"dialogic":'


def memo_line(source_guid: str, source_name: str, sidecar: Sidecar) -> str:
    line = {"dialogic": [source_guid, source_name], **sidecar.to_json()}
    return json.dumps(line, separators=(",", ":"), default=str)


def memo_text(lines: Iterable[str], language: str) -> str:
    return "\n".join([PageWording(language)(_HEADING), *lines, ""])


def read_memo(text: str) -> dict[str, object]:
    """Finds each stored sidecar, by its source's GUID and name. Another's memo has none."""
    lines: dict[str, object] = {}
    for line in text.splitlines() if _START in text else ():
        with suppress(ValueError):
            match stored := load_shallow(line):
                case {"dialogic": [str(source_guid), str(source_name)]}:
                    lines[source_guid] = lines[source_name] = stored
    return lines


def encode_text(text: str, sidecar: Sidecar) -> bytes:
    # A reader skips one byte order mark, which must not be the text's own first character.
    return sidecar.storable(text).encode("utf-8-sig" if text.startswith("\ufeff") else "utf-8")
