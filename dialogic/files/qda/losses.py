"""What a file held that records cannot, counted by kind and told in warnings."""

from collections import Counter
from pathlib import Path

from ...notices import warn

_LEFT_OUT = {
    "pictures": "pictures",
    "pdfs": "PDFs",
    "recordings": "audio or video recordings",
    "absent_texts": "documents whose plain text is not in the archive",
    "memos": "memos that belong to no text",
    "links": "links, sets or maps",
    "results": "results that are no label, choice or note on a text",
    "drafts": "drafts that nobody submitted",
    "predictions": "predictions that the export names only by number",
    "absent_tasks": "tasks that the export lacks. Label Studio exports only annotated tasks, "
    "unless its export address has download_all_tasks=true",
}
_IN_TEXTS = {
    "outside": "selections reach outside their text, and were shortened or left out",
    "unknown_codes": "codings name a code that is not in the codebook, and were left out",
    "conflicts": "selections give a second repertoire to the same words. A span has one, so the "
    "newer or narrower stands",
    "annotators": "regions differ from a later annotation of the same task, which stands",
    "misplaced": "texts were edited without moving their selections. Check their cuts",
    "audits": "texts of the audit sample were edited, and have left the sample",
    "unmarked": 'suggestions stay unchecked, since the code "da controllare" was deleted',
    "damaged": "texts have lost their scores and audit, since our own data on them is damaged",
}


class Losses:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.number = 0  # of the text being read, from 1
        self._counts: Counter[str] = Counter()
        self._first: dict[str, int] = {}

    def add(self, kind: str, count: int = 1) -> None:
        if count:
            self._counts[kind] += count
            self._first.setdefault(kind, self.number)

    def warn(self) -> None:
        for kind, count in self._counts.items():
            number = self._first[kind]
            if kind in _LEFT_OUT:
                message = f"{self.path}: left out {count:,} {_LEFT_OUT[kind]}."
            else:
                message = f"{self.path}, from text {number}: {count:,} {_IN_TEXTS[kind]}."
            warn(message, code=f"exchange_{kind}", file=self.path.name, count=count, number=number)
