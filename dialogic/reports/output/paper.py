"""The report as a Word document, to build a paper on."""

from itertools import count
from pathlib import Path

from ...inference.message import gettext, pgettext
from ...inference.repertoires import label_name
from ..content.excerpts import typical_excerpts
from ..content.results import Results
from .word import WordDocument


def write_paper(path: Path, results: Results, name: str) -> None:
    """Writes the findings, the methods, every figure and table, and typical excerpts."""
    say, language = results.say, results.options.language
    title = results.title
    document = WordDocument(f"{title}: {name}", language)
    document.heading(say(pgettext("report", "Findings")))
    for finding in results.findings:
        document.paragraph(finding, "List Bullet")
    for caution in results.cautions:
        document.paragraph(caution)
    document.heading(say(pgettext("report", "Methods")))
    document.paragraph(results.methods)

    figures, tables = count(1), count(1)
    for section in results.sections:
        document.heading(section.title)
        for note in section.notes:
            document.paragraph(note)
        for figure in section.figures:
            document.figure(figure, say(gettext("Figure {number}", number=next(figures))))
        for table in section.tables:
            document.table(table, say(gettext("Table {number}", number=next(tables))))

    if results.options.texts:
        excerpts = typical_excerpts(results.analysis.table)
        document.heading(say(gettext("Typical excerpts")))
        if excerpts:
            note = gettext(
                "Among the spans that a person checked, those whose words are closest to the "
                "rest of their repertoire."
            )
        else:
            note = gettext("No span was checked one by one, so there is no excerpt to quote.")
        document.paragraph(say(note))
        for label, texts in excerpts.items():
            document.heading(label_name(label, language), 2)
            for text in texts:
                document.paragraph(text, "Quote")
    document.paragraph(
        say(gettext("Repertoires describe text. They are no ground for a decision about a person."))
    )
    document.save(path)
