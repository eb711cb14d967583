"""What one browser tab has on screen, so that all of it can be shown again in either language."""

from dataclasses import dataclass, field

from ..files.registry import INPUT_SUFFIXES
from ..inference.errors import InputError
from ..operations.options import LabelOptions
from ..records import Record
from ..reports.output.page import render_part
from .file_panel import MAX_UPLOAD_BYTES, FilePanel
from .service import MAX_UPLOAD_MEGABYTES, Service
from .wording import CONTROLS, SPLIT_NAMES, worded


@dataclass
class Visit:
    language: str = ""  # empty until the page first says
    granularity: str = LabelOptions.granularity
    pasted: Record | None = None
    text_problem: InputError | None = None
    panel: FilePanel = field(default_factory=FilePanel)
    answers: int = 0  # the number of the panel's latest event, by which it knows a stale answer

    def text_html(self, service: Service) -> str:
        """The pasted text with its spans, under any error."""
        problem = self.text_problem and worded(self.text_problem, self.language)
        result = service.show_text(self.pasted, self.language) if self.pasted else ""
        return render_part("demo_problem.html", self.language, problem=problem) + result

    def panel_html(self) -> str:
        """The drop box, with the file's messages and the choices on how to read it."""
        panel, language = self.panel, self.language
        return render_part(
            "demo_upload.html",
            language,
            panel=panel,
            found=panel.found,
            problem=panel.problem and worded(panel.problem, language),
            notices=list(dict.fromkeys(worded(notice, language) for notice in panel.notices)),
            controls=CONTROLS,
            splits=SPLIT_NAMES,
            suffixes=INPUT_SUFFIXES,
            megabytes=MAX_UPLOAD_MEGABYTES,
            limit=MAX_UPLOAD_BYTES,
            answers=self.answers,
            outdated=panel.is_outdated(self.granularity),
        )

    def progress_html(self) -> str:
        return render_part("demo_progress.html", self.language, progress=self.panel.progress)

    def result_html(self, service: Service) -> tuple[str, str]:
        """The link to the workbook, and the distribution."""
        panel, language = self.panel, self.language
        if (shown := panel.result(service, language)) is None:
            return "", ""
        name, data = panel.workbook_name, shown.workbook
        return render_part("demo_download.html", language, name=name, data=data), shown.page
