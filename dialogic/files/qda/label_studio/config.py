"""The labelling config, and the names that it gives to the parts of a task."""

from collections.abc import Sequence

from ....inference.message import gettext
from ....inference.repertoires import family_of, label_name
from ....messages import PageWording
from ....rendering.palette import COLOURS
from ..xml_text import attribute

TEXT, LABEL, THEMES, NOTE = "text", "label", "themes", "note"
SHOWN_QUESTION = "dialogic_question"  # in `data`, where no one field holds every question
META = "dialogic"


def labelling_config(
    labels: Sequence[str], themes: Sequence[str], question: str | None, language: str
) -> str:
    """Builds the XML that tells Label Studio which labels, themes and notes to offer."""
    say = PageWording(language)
    themes_heading, note_hint = say(gettext("Themes")), say(gettext("Note"))
    lines = ["<Style>.htx-text { white-space: pre-wrap; }</Style>"]
    lines.append(f'<Labels name="{LABEL}" toName="{TEXT}" allowEmpty="true">')
    for label in labels:
        name, colour = attribute(label_name(label, language)), COLOURS[family_of(label)]
        lines.append(f'  <Label value={name} background="{colour}"/>')
    lines.append("</Labels>")
    if question:
        lines.append(f'<Header value="${question}"/>')
    lines.append(f'<Text name="{TEXT}" value="${TEXT}"/>')
    if themes:
        lines += [
            f'<View visibleWhen="region-selected"><Header value="{themes_heading}"/></View>',
            f'<Choices name="{THEMES}" toName="{TEXT}" perRegion="true" choice="multiple">',
            *(f"  <Choice value={attribute(theme)}/>" for theme in themes),
            "</Choices>",
        ]
    lines.append(
        f'<TextArea name="{NOTE}" toName="{TEXT}" perRegion="true" editable="true" '
        f'placeholder="{note_hint}"/>'
    )
    return "".join(["<View>\n", *(f"  {line}\n" for line in lines), "</View>\n"])
