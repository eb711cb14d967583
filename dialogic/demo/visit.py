"""What one browser tab has on screen, so that all of it can be shown again in either language."""

from dataclasses import dataclass

from ..inference.errors import InputError
from ..records import Record
from ..reports.output.page import render_part
from .service import MAX_UPLOAD_MEGABYTES, Service
from .upload import MAX_UPLOAD_BYTES, SPLITS, Upload
from .words import demo_words, grouped, worded


@dataclass
class Visit:
    language: str = ""  # empty until the page first says
    pasted: Record | None = None
    text_problem: InputError | None = None
    upload: Upload | None = None
    answers: int = 0  # the number of the panel's latest event, by which it knows a stale answer

    def text_html(self, service: Service) -> str:
        problem = self.text_problem and worded(self.text_problem, self.language)
        result = service.show_text(self.pasted, self.language) if self.pasted else ""
        return self._render("demo_problem.html", problem=problem) + result

    def upload_html(self, upload: Upload) -> str:
        notices = (worded(notice, self.language) for notice in upload.notices)
        return self._render(
            "demo_upload.html",
            upload=upload,
            found=upload.found,
            problem=upload.problem and worded(upload.problem, self.language),
            notices=list(dict.fromkeys(notices)),
            splits={split: demo_words(self.language)[key] for split, key in SPLITS.items()},
            megabytes=MAX_UPLOAD_MEGABYTES,
            limit=MAX_UPLOAD_BYTES,
            answers=self.answers,
        )

    def progress_html(self, upload: Upload) -> str:
        return self._render("demo_progress.html", progress=upload.progress)

    def result_html(self, upload: Upload, service: Service) -> tuple[str, str]:
        """The link to the workbook, and the distribution."""
        if (shown := upload.result(service, self.language)) is None:
            return "", ""
        link = self._render("demo_download.html", name=upload.workbook_name, data=shown.workbook)
        return link, shown.page

    def _render(self, template: str, **values: object) -> str:
        language = self.language
        return render_part(
            template,
            language,
            demo=demo_words(language),
            grouped=lambda number: grouped(number, language),
            **values,
        )
