"""The demo's widgets, and how it is served."""

import os
import secrets
import tempfile
from pathlib import Path
from typing import Any

import gradio as gr
from markupsafe import escape

from ..formats.records import INPUT_SUFFIXES
from ..inference.errors import InputError, first_line
from ..inference.predictors import GRANULARITIES
from ..reports.page import render_part
from .service import MAX_UPLOAD_MEGABYTES, Service
from .words import EXAMPLES, demo_words

_SWEEP_SECONDS, _KEEP_SECONDS = 300, 3000


def launch(model: str | None = None, port: int | None = None, open_browser: bool = False) -> None:
    """On a Space, listen as the Space asks. Anywhere else, on loopback alone."""
    os.environ["GRADIO_ANALYTICS_ENABLED"] = "False"
    with tempfile.TemporaryDirectory(prefix="dialogic-demo-") as folder:
        os.environ["GRADIO_TEMP_DIR"] = folder  # readable by us alone, and gone when we stop
        demo = build(Service(model), Path(folder))
        try:
            demo.launch(
                server_name="0.0.0.0" if os.environ.get("SPACE_ID") else "127.0.0.1",
                server_port=port,
                share=False,
                inbrowser=open_browser,
                max_file_size=f"{MAX_UPLOAD_MEGABYTES}mb",
                enable_monitoring=False,
                ssr_mode=False,
                footer_links=[],
                # System fonts: the default theme would fetch its own from Google.
                theme=gr.themes.Default(
                    primary_hue="teal", font=["system-ui"], font_mono=["monospace"]
                ),
                css=render_part("parts.css", "it"),
            )
        except OSError as error:
            raise InputError(f"Cannot start the demo: {first_line(error)}") from None


def build(service: Service, folder: Path) -> Any:
    def label_text(text: str, granularity: str, language: str) -> str:
        try:
            return service.label_text(text or "", granularity, language)
        except InputError as error:
            return _refusal(error)

    def label_file(
        upload: str | None,
        column: str,
        granularity: str,
        language: str,
        progress: Any = gr.Progress(),  # noqa: B008 (Gradio finds it by its default)
    ) -> tuple[Any, ...]:
        if upload is None or not Path(upload).exists():
            return (
                _refusal(demo_words(language)["no_file"]),
                gr.update(value=None, visible=False),
                None,
            )
        # Whoever knows a result's address can fetch it, so nobody must be able to guess it.
        workbook = folder / secrets.token_hex(24) / f"{Path(upload).stem[:80]}-dialogic.xlsx"
        try:
            page = service.label_file(
                Path(upload),
                workbook,
                column or "",
                granularity,
                language,
                lambda *done: progress(done),
            )
        except InputError as error:
            return _refusal(error), gr.update(value=None, visible=False), None
        finally:
            Path(upload).unlink(missing_ok=True)
        return page, gr.update(value=str(workbook), visible=True), None

    with gr.Blocks(
        title="Dialogic", analytics_enabled=False, delete_cache=(_SWEEP_SECONDS, _KEEP_SECONDS)
    ) as demo:
        language = gr.Radio(
            [("Italiano", "it"), ("English", "en")], value="it", show_label=False, container=False
        )
        shown = _wording("it")
        intro = gr.Markdown(**shown["intro"])
        granularity = gr.Radio(value="normal", **shown["granularity"])
        with gr.Tab(**shown["text_tab"]) as text_tab:
            text = gr.Textbox(lines=4, elem_id="text", **shown["text"])
            examples = gr.Dataset(
                components=[text], samples=[[each] for each in EXAMPLES], **shown["examples"]
            )
            text_button = gr.Button(variant="primary", **shown["text_button"])
            spans = gr.HTML(elem_id="spans")
        with gr.Tab(**shown["file_tab"]) as file_tab:
            privacy = gr.Markdown(**shown["privacy"])
            upload = gr.File(file_types=list(INPUT_SUFFIXES), elem_id="upload", **shown["upload"])
            column = gr.Textbox(**shown["column"])
            file_button = gr.Button(variant="primary", **shown["file_button"])
            download = gr.File(
                visible=False, interactive=False, elem_id="download", **shown["download"]
            )
            distribution = gr.HTML(elem_id="distribution", min_height=80)

        # In the order of `_wording`.
        widgets = [intro, granularity, text_tab, text, examples, text_button]
        widgets += [file_tab, privacy, upload, column, file_button, download]
        language.change(
            lambda chosen: [gr.update(**own) for own in _wording(chosen).values()],
            language,
            widgets,
        )
        examples.click(lambda row: row[0], examples, text).then(
            label_text, [text, granularity, language], spans
        )
        text_button.click(label_text, [text, granularity, language], spans)
        file_button.click(
            label_file, [upload, column, granularity, language], [distribution, download, upload]
        )
    return demo.queue(max_size=32)


def _wording(language: str) -> dict[str, dict[str, Any]]:
    words = demo_words(language)
    return {
        "intro": {"value": words["intro"]},
        "granularity": {
            "label": words["granularity"],
            "choices": [(words[name], name) for name in GRANULARITIES],
        },
        "text_tab": {"label": words["text_tab"]},
        "text": {"label": words["text"]},
        "examples": {"label": words["examples"]},
        "text_button": {"value": words["label_text"]},
        "file_tab": {"label": words["file_tab"]},
        "privacy": {"value": words["privacy"]},
        "upload": {"label": words["file"].format(megabytes=MAX_UPLOAD_MEGABYTES)},
        "column": {"label": words["column"]},
        "file_button": {"value": words["label_file"]},
        "download": {"label": words["download"]},
    }


def _refusal(reason: object) -> str:
    return f'<div class="dialogic"><p class="caution" role="alert">{escape(str(reason))}</p></div>'
