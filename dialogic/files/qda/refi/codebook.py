"""The tree of codes: written from repertoires and themes, and read back into them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

from ....inference.message import gettext
from ....inference.repertoires import (
    FAMILIES,
    OTHER_FAMILY,
    family_name,
    family_of,
    find_label,
    fold,
    label_name,
)
from ....messages import PageWording
from ....rendering.palette import COLOURS
from ..xml_text import attribute, content
from .names import THEMES, UNCHECKED, UNCHECKED_TAG, guid, plain_guid, theme_code, theme_of

UNCHECKED_GUID = guid("unchecked")
_UNCHECKED_HELP = gettext(
    "The repertoire is only the model's suggestion. To confirm it, take this code off the "
    "segment. To correct it, give it another repertoire."
)


def codebook_xml(labels: Sequence[str], themes: Sequence[str], language: str) -> Iterator[str]:
    def code(key: str, name: str, codable: str, colour: str) -> str:
        return f'<Code guid="{key}" name={attribute(name)} isCodable="{codable}" color="{colour}"'

    yield "<CodeBook><Codes>"
    for family in (*FAMILIES, OTHER_FAMILY):
        if members := [label for label in labels if family_of(label) == family]:
            colour = COLOURS[family]
            yield code(guid("family", family), family_name(family, language), "false", colour) + ">"
            for label in members:
                yield code(guid("label", label), label_name(label, language), "true", colour) + "/>"
            yield "</Code>"
    if themes:
        yield code(guid("themes"), THEMES[language], "false", "#CC79A7") + ">"
        for theme in themes:
            yield code(guid("theme", theme), theme_code(theme, labels), "true", "#CC79A7") + "/>"
        yield "</Code>"
    yield code(UNCHECKED_GUID, UNCHECKED[language], "true", "#D55E00") + ">"
    explanation = content(PageWording(language)(_UNCHECKED_HELP))
    yield f"<Description>{explanation} {UNCHECKED_TAG}</Description></Code>"
    yield "</Codes></CodeBook>"


@dataclass
class Codebook:
    """What each code means, by its GUID."""

    labels: dict[str, str] = field(default_factory=dict)
    themes: dict[str, str] = field(default_factory=dict)
    unchecked: set[str] = field(default_factory=set)


def read_codebook(
    project: Element, extra_labels: Sequence[str], ours: bool, decode: Callable[[str], str]
) -> Codebook:
    """Sorts a project's codes into repertoires, themes and marks of an unchecked suggestion."""
    codebook = Codebook()
    parents: dict[str, str] = {}
    groups = {fold(family_name(OTHER_FAMILY, each)): OTHER_FAMILY for each in THEMES if ours}
    groups |= {fold(name): "themes" for name in THEMES.values()}
    waiting = [(code, "", "") for code in project.iterfind("CodeBook/Codes/Code")]
    while waiting:
        code, parent, group = waiting.pop()
        key, name = plain_guid(code.get("guid")), decode(code.get("name", ""))
        label = find_label(name, tuple(extra_labels)) if fold(name) else None
        if ours and _marks_unchecked(code):
            codebook.unchecked.add(key)
        elif group == OTHER_FAMILY and name:
            codebook.labels[key] = label or name
        elif label and group != "themes":
            codebook.labels[key] = label
        else:
            codebook.themes[key], parents[key] = name, parent
        group = group or groups.get(fold(name), "")
        waiting += [(child, name, group) for child in code.iterfind("Code")]
    uses = Counter(name for key, name in codebook.themes.items() if parents[key] or not ours)
    labels = list(codebook.labels.values())
    for key, name in codebook.themes.items():
        if uses[name] > 1 and parents[key]:
            codebook.themes[key] = f"{parents[key]} > {name}"
        elif ours:
            codebook.themes[key] = theme_of(name, labels)
    return codebook


def has_our_codes(project: Element) -> bool:
    """Tells whether a project began as our export, whatever a tool has since stripped from it."""
    codes = project.findall("CodeBook//Code")
    if any(UNCHECKED_TAG in code.findtext("Description", "") for code in codes):
        return True
    names = {code.get("name") for code in codes}
    families = ({family_name(family, language) for family in FAMILIES} for language in THEMES)
    return any(each <= names for each in families) and any(map(_marks_unchecked, codes))


def _marks_unchecked(code: Element) -> bool:
    return (
        plain_guid(code.get("guid")) == UNCHECKED_GUID
        or UNCHECKED_TAG in code.findtext("Description", "")
        or fold(code.get("name", "")) in map(fold, UNCHECKED.values())
    )
