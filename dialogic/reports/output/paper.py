"""The report as a Word document, in the order of a paper."""

from pathlib import Path

from ...inference.message import gettext, pgettext
from ..content.article import Article
from ..content.references import about_madit, references
from ..content.results import Results
from ..statistics.basis import MODEL
from .word import WordDocument


def write_paper(path: Path, results: Results, name: str) -> None:
    """Writes the methods, participants, findings, excerpts, definitions and references."""
    article = Article(results)
    say = article.say
    document = WordDocument(results.heading(name), say.language)
    covered = article.covered()
    if results.analysis.total.shortfall:
        document.paragraph(covered.pop(0))  # what to check
    document.heading(say(pgettext("report", "Methods")))
    methods = [say(about_madit()), *results.method_paragraphs]
    for paragraph in methods:
        document.paragraph(paragraph)

    document.heading(say(gettext("Participants")))
    document.passage(say(*covered), article.participants(), article.questions())

    document.heading(say(pgettext("report", "Findings")))
    workbook = gettext("The full tables are in the report's workbook.")
    document.paragraph(say(workbook)).paragraph_format.keep_with_next = True
    for finding in article.findings():
        document.heading(finding.title, 2)
        document.passage(finding.text, finding.figure, finding.table)
    document.heading(say(gettext("Limitations")), 2)
    limit = gettext("Repertoires describe text. They are no ground for a decision about a person.")
    document.paragraph(say(*article.cautions(), limit))

    if results.options.texts and results.basis != MODEL:
        _write_excerpts(document, article)
    document.heading(say(gettext("Definitions")))
    source = gettext(
        "The definitions are summaries, by the analyst or from the software, and do not "
        "replace the MADIT manual."
    )
    document.passage(say(source), article.definitions(results.definitions))
    document.heading(say(gettext("References")))
    for reference in references(" ".join(methods)):
        document.paragraph(reference, "Reference")
    document.save(path)


def _write_excerpts(document: WordDocument, article: Article) -> None:
    say, excerpts = article.say, article.excerpts()
    document.heading(say(gettext("Excerpts")))
    if not excerpts:
        none = gettext("No span was checked one by one, so there is no excerpt to quote.")
        document.paragraph(say(none))
        return
    note = gettext(
        "Any spans that the analyst chose come first. The others are checked spans whose words "
        "are closest to the rest of their repertoire."
    )
    document.paragraph(say(note)).paragraph_format.keep_with_next = True
    for name, quotations in excerpts.items():
        document.heading(name[:1].upper() + name[1:], 3)
        for text, source in quotations:
            document.quotation(say(gettext("“{name}”", name=text)), source)
