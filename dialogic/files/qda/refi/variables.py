"""Fields as a project's typed variables, and back."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from decimal import Decimal
from xml.etree.ElementTree import Element

from ....records import Record
from ..xml_text import attribute, content
from .names import guid, plain_guid


class Variables:
    """A study's fields as typed variables. One whose values are of several types is text."""

    def __init__(self, records: Iterable[Record]) -> None:
        found: dict[str, set[str]] = {}
        for record in records:
            for name, value in record.fields.items():
                found.setdefault(name, set()).update(() if value is None else [_type_of(value)])
        self.types = {name: _common_type(types) for name, types in found.items()}
        self._guids = {name: guid("variable", name) for name in found}

    def declarations(self) -> Iterator[str]:
        if self.types:
            yield "<Variables>"
            for name, kind in self.types.items():
                key = self._guids[name]
                yield f'<Variable guid="{key}" name={attribute(name)} typeOfVariable="{kind}"/>'
            yield "</Variables>"

    def as_json(self, fields: Mapping[str, object]) -> list[str]:
        """Lists the fields that are no text, but are written in a text variable."""
        return [
            name
            for name, value in fields.items()
            if self.types[name] == "Text" and not isinstance(value, str | None)
        ]

    def values(self, fields: Mapping[str, object]) -> Iterator[str]:
        for name, value in fields.items():
            if value is None:
                continue
            kind = self.types[name]
            if isinstance(value, str):
                text = content(value)
            elif kind == "Float" and isinstance(value, float):
                text = f"{Decimal(repr(float(value))):f}"  # xsd:decimal has no exponent
                text += "" if "." in text else ".0"
            else:
                text = content(json.dumps(value, ensure_ascii=False, default=str))
            yield (
                f'<VariableValue><VariableRef targetGUID="{self._guids[name]}"/>'
                f"<{kind}Value>{text}</{kind}Value></VariableValue>"
            )


def _type_of(value: object) -> str:
    if isinstance(value, bool):
        return "Boolean"
    if isinstance(value, int) and abs(value) < 2**31:  # as far as other tools' integers go
        return "Integer"
    if (
        isinstance(value, float)
        and math.isfinite(value)
        and (not value or 1e-6 < abs(value) < 1e15)
    ):
        return "Float"
    return "Text"


def _common_type(types: set[str]) -> str:
    if types == {"Integer", "Float"}:
        return "Float"
    return next(iter(types)) if len(types) == 1 else "Text"


def read_values(
    holder: Element, names: Mapping[str, str], decode: Callable[[str], str]
) -> dict[str, object]:
    """Reads the variables of a source or a case. `names` are by GUID."""
    fields = {}
    for entry in holder.findall("VariableValue"):
        name, value = None, None
        for part in entry:
            if part.tag == "VariableRef":
                name = names.get(plain_guid(part.get("targetGUID")))
            else:
                value = _value(part.tag, decode(part.text or ""))
        if name is not None:
            fields[name] = value
    return fields


def _value(tag: str, text: str) -> object:
    """What does not read as its stated type stays text."""
    if tag == "BooleanValue":
        return {"true": True, "1": True, "false": False, "0": False}.get(text.strip().lower(), text)
    if tag in ("IntegerValue", "FloatValue"):
        with suppress(ValueError):
            number = float(text) if "." in text else int(text)
            return text if number in (math.inf, -math.inf) else number
    return text
