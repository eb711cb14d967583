"""The report as a Word document, to build a paper on."""

from itertools import count
from pathlib import Path

from ...inference.repertoires import label_name
from ..content.excerpts import typical_excerpts
from ..content.results import Results
from .word import WordDocument


def write_paper(path: Path, results: Results, name: str) -> None:
    words, language = results.words, results.options.language
    document = WordDocument(f"{words['title']}: {name}", language)
    document.heading(words["findings"])
    for finding in results.findings:
        document.paragraph(finding, "List Bullet")
    for caution in results.cautions:
        document.paragraph(caution)
    document.heading(words["methods"])
    document.paragraph(results.methods)

    figures, tables = count(1), count(1)
    for section in results.sections:
        document.heading(section.title)
        for note in section.notes:
            document.paragraph(note)
        for figure in section.figures:
            document.figure(figure, words["figure_number"].format(next(figures)))
        for table in section.tables:
            document.table(table, words["table_number"].format(next(tables)))

    if results.options.texts:
        excerpts = typical_excerpts(results.analysis.table)
        document.heading(words["excerpts"])
        document.paragraph(words["excerpts_note" if excerpts else "no_excerpts"])
        for label, texts in excerpts.items():
            document.heading(label_name(label, language), 2)
            for text in texts:
                document.paragraph(text, "Quote")
    document.paragraph(words["not_people"])
    document.save(path)
