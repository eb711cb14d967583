"""Interviews as text and Word files, and what is read from them."""

import docx


def text_file(tmp_path, text, name="a.txt"):
    (path := tmp_path / name).write_text(text, encoding="utf-8")
    return path


def word_file(tmp_path, *paragraphs):
    """Each is a text, or a text and its look: "b", "i" or a style."""
    document = docx.Document()
    for each in paragraphs:
        text, look = (each, "") if isinstance(each, str) else each
        run = document.add_paragraph(style=look if len(look) > 1 else None).add_run(text)
        run.bold, run.italic = look == "b" or None, look == "i" or None
    document.save(path := tmp_path / "a.docx")
    return path


def said(records):
    return [tuple(" ".join(x.split()) for x in (each.question, each.text)) for each in records]
