"""What the log says of the study as a whole: its coders, repertoires, settings and renamings."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self

from ..store import STUDY, Study
from . import coder_key
from .entries import Change, Order, read_changes

Named = Literal["theme", "label", "column"]
NAMED: tuple[Named, ...] = ("theme", "label", "column")


class Renaming(NamedTuple):
    """A name that is renamed to itself is one that has come back into use."""

    order: Order
    what: Named
    old: str
    new: str | None  # None: it was deleted
    merged: bool  # `new` was in use already


class Names(dict[tuple[Named, str], str | None]):
    """What each renamed name has become so far, for a colleague who went on using it."""

    def follow(self, renaming: Renaming) -> None:
        _, what, old, new, _ = renaming
        self.update({key: new for key, name in self.items() if (key[0], name) == (what, old)})
        self[what, old] = new
        self.pop((what, new or ""), None)

    def now(self, what: Named, name: str) -> str | None:
        return self.get((what, name), name)


@dataclass
class Overview:
    coders: dict[str, str] = field(default_factory=dict)  # by key, the first spelling
    settings: dict[str, Any] = field(default_factory=dict)
    codebook: dict[str, str] = field(default_factory=dict)  # added or redefined repertoires
    renamings: list[Renaming] = field(default_factory=list)
    names: Names = field(default_factory=Names)
    retired: set[str] = field(default_factory=set)  # labels that the model may still suggest
    respondent: str | None = None  # the column that says who answered
    ended: dict[int, int] = field(default_factory=dict)  # by a blind sample's step, the clock
    imports: dict[int, dict[str, Any]] = field(default_factory=dict)
    namesakes: dict[int, int] = field(default_factory=dict)  # by series: 2 for a name's second

    @classmethod
    def read(cls, study: Study) -> Self:
        overview, erased, renamed_to = cls(), set(), set[str]()
        for change in read_changes(study, STUDY):
            for entry in change.value:
                if entry["did"] == "rename" and "label" in entry and not change.live:
                    renamed_to.update(filter(None, entry["label"][1:]))
                if entry["did"] == "erase" and "import" in entry:
                    erased.add(entry["import"])
                elif change.live or (entry["did"] == "coder" and not change.hidden):
                    overview.take(change.order, entry)
        overview.imports = {
            key: each for key, each in overview.imports.items() if key not in erased
        }
        overview._rank_namesakes()
        overview.retired = {name for what, name in overview.names if what == "label"}
        overview.retired |= renamed_to - {*overview.codebook, *study.get(STUDY, "info")["labels"]}
        return overview

    def name_of(self, coder: str) -> str:
        return self.coders.get(coder_key(coder), coder)

    def take(self, order: Order, entry: dict[str, Any]) -> None:
        """Follows one entry of a change on the study."""
        match entry["did"]:
            case "coder":
                self.coders.setdefault(coder_key(entry["name"]), entry["name"])
            case "set":
                self.settings[entry["name"]] = entry["setting"]
            case "define":
                if label := self.names.now("label", entry["label"]):
                    self.codebook[label] = entry.get("definition", self.codebook.get(label, ""))
            case "rename":
                what = next(each for each in NAMED if each in entry)
                old, new = entry[what]
                self._rename(Renaming(order, what, old, new, entry.get("merged", False)))
            case "respondent":
                self.respondent = entry["column"]
            case "end":
                self.ended = dict.fromkeys(entry["samples"], order[0]) | self.ended
            case "import":
                self.imports.setdefault(entry["import"], entry)

    def _rename(self, renaming: Renaming) -> None:
        self.renamings.append(renaming)
        self.names.follow(renaming)
        _, what, old, new, merged = renaming
        if what == "label" and old != new:
            definition = self.codebook.pop(old, "")
            if new and not merged:
                self.codebook.setdefault(new, definition)

    def _rank_namesakes(self) -> None:
        """Files of one name that do not continue one another hold different people."""
        by_name: defaultdict[int, list[int]] = defaultdict(list)
        seen = set()
        for each in self.imports.values():
            if each["series"] not in seen:
                seen.add(each["series"])
                by_name[each["named"]].append(each["series"])
        self.namesakes = {
            series: rank for group in by_name.values() for rank, series in enumerate(group[1:], 2)
        }


def interleaved(
    changes: list[tuple[Order, Change]], renamings: list[Renaming]
) -> list[Change | Renaming]:
    """Changes and renamings in the log's order. Within a step, the renaming comes first."""
    events: list[tuple[Order, Change | Renaming]] = [(each.order, each) for each in renamings]
    return [event for _, event in sorted([*events, *changes], key=lambda pair: pair[0])]
