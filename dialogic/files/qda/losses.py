"""What a file held that records cannot, counted by kind and told in warnings."""

from collections import Counter
from pathlib import Path

from ...inference.message import Message, gettext, ngettext
from ...notices import warn


class Losses:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.number = 0  # of the text being read, from 1
        self._counts: Counter[str] = Counter()
        self._first: dict[str, int] = {}

    def add(self, kind: str, count: int = 1) -> None:
        """Counts losses of one kind, in the text being read."""
        if count:
            self._counts[kind] += count
            self._first.setdefault(kind, self.number)

    def warn(self) -> None:
        """Gives one warning for each kind of loss."""
        for kind, count in self._counts.items():
            warn(_warning(kind, count, self.path, self._first[kind]), code=f"exchange_{kind}")


def _warning(kind: str, count: int, file: Path, first: int) -> Message:
    where = gettext("{file}, from text {number}", file=file, number=first)
    return {
        "pictures": ngettext(
            "{file}: left out {count:,} picture.",
            "{file}: left out {count:,} pictures.",
            count,
            file=file,
        ),
        "pdfs": ngettext(
            "{file}: left out {count:,} PDF.", "{file}: left out {count:,} PDFs.", count, file=file
        ),
        "recordings": ngettext(
            "{file}: left out {count:,} audio or video recording.",
            "{file}: left out {count:,} audio or video recordings.",
            count,
            file=file,
        ),
        "absent_texts": ngettext(
            "{file}: left out {count:,} document whose plain text is not in the project.",
            "{file}: left out {count:,} documents whose plain text is not in the project.",
            count,
            file=file,
        ),
        "memos": ngettext(
            "{file}: left out {count:,} memo that belongs to no text.",
            "{file}: left out {count:,} memos that belong to no text.",
            count,
            file=file,
        ),
        "links": ngettext(
            "{file}: left out {count:,} link, set or map.",
            "{file}: left out {count:,} links, sets or maps.",
            count,
            file=file,
        ),
        "results": ngettext(
            "{file}: left out {count:,} result that is no label, choice or note on a text.",
            "{file}: left out {count:,} results that are no label, choice or note on a text.",
            count,
            file=file,
        ),
        "drafts": ngettext(
            "{file}: left out {count:,} draft that nobody submitted.",
            "{file}: left out {count:,} drafts that nobody submitted.",
            count,
            file=file,
        ),
        "predictions": ngettext(
            "{file}: left out {count:,} prediction that the export names only by number.",
            "{file}: left out {count:,} predictions that the export names only by number.",
            count,
            file=file,
        ),
        "absent_tasks": ngettext(
            "{file}: left out {count:,} task that the export lacks. Label Studio exports only "
            "annotated tasks, unless its export address has download_all_tasks=true.",
            "{file}: left out {count:,} tasks that the export lacks. Label Studio exports only "
            "annotated tasks, unless its export address has download_all_tasks=true.",
            count,
            file=file,
        ),
        "outside": ngettext(
            "{where}: {count:,} selection reaches outside its text, and was shortened or left out.",
            "{where}: {count:,} selections reach outside their text, and were shortened or left "
            "out.",
            count,
            where=where,
        ),
        "unknown_codes": ngettext(
            "{where}: {count:,} coding names a code that is not in the codebook, and was left out.",
            "{where}: {count:,} codings name a code that is not in the codebook, and were left "
            "out.",
            count,
            where=where,
        ),
        "conflicts": ngettext(
            "{where}: {count:,} selection gives a second repertoire to the same words. A span "
            "has one, so the newer or narrower stands.",
            "{where}: {count:,} selections give a second repertoire to the same words. A span "
            "has one, so the newer or narrower stands.",
            count,
            where=where,
        ),
        "annotators": ngettext(
            "{where}: {count:,} region differs from a later annotation of the same task, which "
            "stands.",
            "{where}: {count:,} regions differ from a later annotation of the same task, which "
            "stands.",
            count,
            where=where,
        ),
        "misplaced": ngettext(
            "{where}: {count:,} text was edited without moving its selections. Check its cuts.",
            "{where}: {count:,} texts were edited without moving their selections. Check their "
            "cuts.",
            count,
            where=where,
        ),
        "audits": ngettext(
            "{where}: {count:,} text of the audit sample was edited, and has left the sample.",
            "{where}: {count:,} texts of the audit sample were edited, and have left the sample.",
            count,
            where=where,
        ),
        "unmarked": ngettext(
            '{where}: {count:,} suggestion stays unchecked, since the code "to check" was deleted.',
            '{where}: {count:,} suggestions stay unchecked, since the code "to check" was deleted.',
            count,
            where=where,
        ),
        "damaged": ngettext(
            "{where}: {count:,} text has lost its scores and audit, since our data on it is "
            "damaged.",
            "{where}: {count:,} texts have lost their scores and audit, since our data on them "
            "is damaged.",
            count,
            where=where,
        ),
    }[kind]
