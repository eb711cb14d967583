"""The demo's widgets, and how it is served."""

import os
import threading
import time
import webbrowser
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from ..inference.errors import InputError, first_line
from ..inference.message import gettext
from ..messages import PageWording
from ..operations.options import LabelOptions, OutputOptions
from ..reports.output.page import render_part
from .file_panel import FilePanel
from .service import Service, pasted_record
from .serving import environment, private_folder
from .visit import Visit
from .wording import CONTROLS, EXAMPLES, GRANULARITY_NAMES, INTRO, PRIVACY

# Gradio makes HTTP clients as it is imported and calls itself as it starts. A proxy breaks both.
_NO_PROXY = {"no_proxy": "*", "NO_PROXY": "*"}
with environment(**_NO_PROXY):
    import gradio as gr

_SWEEP_SECONDS, _KEEP_SECONDS = 300, 3000
_PROGRESS_SECONDS = 0.5
_PANEL = '<input type="file" id="picker" title=""><div class="host"></div>'
_SET_LANGUAGE = "(language) => { document.documentElement.lang = language; }"


def launch(model: str | None = None, port: int | None = None, open_browser: bool = False) -> None:
    """Serves the demo until it is stopped: on a Space as that asks, elsewhere on loopback alone."""
    service = Service(model)
    with (
        private_folder() as folder,
        environment(GRADIO_ANALYTICS_ENABLED="False", GRADIO_TEMP_DIR=str(folder / "gradio")),
    ):
        demo = build(service)
        try:
            with environment(**_NO_PROXY):
                _, address, _ = demo.launch(
                    server_name="0.0.0.0" if os.environ.get("SPACE_ID") else "127.0.0.1",
                    server_port=port,
                    share=False,
                    prevent_thread_lock=True,
                    quiet=True,
                    max_file_size=1,  # byte: the page does not use Gradio's upload route
                    run_history=False,  # or texts would stay in the browser's storage
                    enable_monitoring=False,
                    ssr_mode=False,
                    footer_links=[],
                    theme=_theme(),
                    css=render_part("parts.css", "it") + _beside_us("panel.css"),
                )
        except (OSError, OverflowError) as error:
            raise InputError(
                gettext("Cannot start the demo: {cause}", cause=first_line(error))
            ) from None
        print(address, flush=True)
        if open_browser:
            webbrowser.open(address)
        threading.Thread(target=_keep_forgetting, args=[demo], daemon=True).start()
        demo.block_thread()


def _theme() -> Any:
    """System fonts, since Gradio's would come from Google, and a teal dark enough to read."""
    return gr.themes.Default(primary_hue="teal", font=["system-ui"], font_mono=["monospace"]).set(
        color_accent="*primary_700",
        button_primary_background_fill="*primary_700",
        button_primary_background_fill_hover="*primary_800",
        button_primary_background_fill_dark="*primary_700",
        button_primary_background_fill_hover_dark="*primary_800",
    )


def forget_idle(demo: Any, seconds: float) -> None:
    """Forgets the visitors who have been idle for that long.

    Gradio would keep every widget's last value for each, until 10,000 more have come.
    """
    holder, since = demo.state_holder, datetime.now() - timedelta(seconds=seconds)
    with holder.lock:
        for session, used in list(holder.time_last_used.items()):
            if used < since:
                holder.session_data.pop(session, None)
                del holder.time_last_used[session]


def _keep_forgetting(demo: Any) -> None:
    while demo.is_running:
        time.sleep(_SWEEP_SECONDS)
        forget_idle(demo, _KEEP_SECONDS)


def build(service: Service) -> Any:
    """Lays out the widgets, and says what each one does."""

    def panel_of(visit: Visit, language: str) -> FilePanel:
        # Only the switch changes it, so an event that waited in the queue cannot change it back.
        visit.language = visit.language or language
        return visit.panel

    def file_parts(visit: Visit) -> tuple[str, str, str, str]:
        link, page = visit.result_html(service)
        return visit.panel_html(), visit.progress_html(), link, page

    def switch(visit: Visit, language: str) -> list[object]:
        visit.language = language
        wording = [gr.update(**each) for each in _wording(language).values()]
        return [*wording, visit.text_html(service), *file_parts(visit)]

    def label_text(visit: Visit, language: str, text: str, granularity: str) -> str:
        visit.language = visit.language or language
        try:
            (visit.pasted,) = service.label([pasted_record(text or "")], granularity)
            visit.text_problem = None
        except InputError as problem:
            visit.text_problem = problem
        return visit.text_html(service)

    def receive(visit: Visit, language: str, event: gr.EventData) -> tuple[str, ...]:
        visit.language = visit.language or language
        visit.panel, visit.answers = FilePanel.received(event.file), event.number
        return file_parts(visit)

    def choose(visit: Visit, language: str, event: gr.EventData) -> str:
        panel_of(visit, language).choose(event.form)
        visit.answers = event.number
        return visit.panel_html()

    def regrain(visit: Visit, language: str, granularity: str) -> str:
        visit.language, visit.granularity = visit.language or language, granularity
        return visit.panel_html()

    def press(visit: Visit, language: str, granularity: str, event: gr.EventData) -> list[str]:
        (panel := panel_of(visit, language)).choose(event.form)
        visit.answers, visit.granularity = event.number, granularity
        if not panel.upload:
            panel.problem = InputError(gettext("Choose a file."))
        if panel.needs_labelling(granularity):
            panel.progress = panel.progress or (0, 0)
        return [visit.panel_html(), visit.progress_html()]

    def label_file(visit: Visit, language: str, granularity: str) -> Iterator[tuple[object, ...]]:
        panel, shown_at = panel_of(visit, language), 0.0
        if panel.upload and panel.needs_labelling(granularity):
            for _ in panel.label(service, granularity):
                if visit.panel is not panel:  # she has chosen another file
                    break
                if time.monotonic() - shown_at > _PROGRESS_SECONDS:
                    shown_at = time.monotonic()
                    yield gr.skip(), visit.progress_html(), gr.skip(), gr.skip()
        panel.progress = None
        yield file_parts(visit)

    with gr.Blocks(title="Dialogic", analytics_enabled=False) as demo:
        visit = gr.State(Visit())
        shown = _wording(OutputOptions.language)
        intro = gr.Markdown(**shown["intro"])
        with gr.Row():
            granularity = gr.Radio(value=LabelOptions.granularity, scale=3, **shown["granularity"])
            languages = [("Italiano", "it"), ("English", "en")]
            language = gr.Radio(
                languages, value=OutputOptions.language, label="Lingua · Language", scale=2
            )
        with gr.Tab(**shown["text_tab"]) as text_tab:
            text = gr.Textbox(lines=4, elem_id="text", **shown["text"])
            examples = gr.Dataset(
                components=[text], samples=[[each] for each in EXAMPLES], **shown["examples"]
            )
            text_button = gr.Button(variant="primary", **shown["text_button"])
            spans = gr.HTML(elem_id="spans")
        with gr.Tab(**shown["file_tab"], render_children=True) as file_tab:
            privacy = gr.Markdown(**shown["privacy"])
            # Gradio's own box speaks the browser's language, covers itself on a wrong file, and
            # keeps one copy on disk for all the visitors who send the same bytes.
            empty = Visit(OutputOptions.language).panel_html()
            panel = gr.HTML(
                empty, elem_id="upload", html_template=_PANEL, js_on_load=_beside_us("panel.js")
            )
            parts = [gr.HTML(elem_id=name) for name in ("progress", "download", "distribution")]

        file_outputs, known = [panel, *parts], [visit, language]
        quietly: dict[str, Any] = {"show_progress": "hidden", "api_visibility": "private"}
        in_order = quietly | {"concurrency_id": "choices", "trigger_mode": "multiple"}
        # In the order of `_wording`.
        widgets = [intro, granularity, text_tab, text, examples, text_button, file_tab, privacy]
        language.change(switch, known, [*widgets, spans, *file_outputs], **quietly)
        gr.on([demo.load, language.change], None, language, js=_SET_LANGUAGE)
        pasted = label_text, [*known, text, granularity], spans
        example = examples.click(lambda row: row[0], examples, text, **quietly)
        for asked in (example.then, text_button.click):
            asked(*pasted, **quietly).then(None, js=_reveal("#spans p"))
        panel.upload(receive, known, file_outputs, **in_order)
        panel.select(choose, known, panel, **in_order)
        granularity.input(regrain, [*known, granularity], panel, **in_order)
        pressed = panel.submit(press, [*known, granularity], file_outputs[:2], **in_order)
        pressed.then(None, js=_reveal("#progress progress"))
        pressed.then(
            label_file, [*known, granularity], file_outputs, trigger_mode="multiple", **quietly
        ).then(None, js=_reveal("#upload [role=alert], #download a"))
    return demo.queue(max_size=32)


def _reveal(selector: str) -> str:
    """A script that scrolls to an answer, once drawn, since it may lie below the screen."""
    scroll = f'document.querySelector("{selector}")?.scrollIntoView({{ block: "center" }})'
    return f"() => {{ setTimeout(() => {scroll}, 100); }}"


def _wording(language: str) -> dict[str, dict[str, Any]]:
    say = PageWording(language)
    return {
        "intro": {"value": say(INTRO)},
        "granularity": {
            "label": say(CONTROLS["granularity"]),
            "choices": [(say(label), name) for name, label in GRANULARITY_NAMES.items()],
        },
        "text_tab": {"label": say(gettext("One text"))},
        "text": {"label": say(gettext("Italian text"))},
        "examples": {"label": say(gettext("Examples"))},
        "text_button": {"value": say(gettext("Label the text"))},
        "file_tab": {"label": say(gettext("A file"))},
        "privacy": {"value": say(PRIVACY)},
    }


def _beside_us(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")
