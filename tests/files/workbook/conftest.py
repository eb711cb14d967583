import openpyxl
import pytest
from support import coded, read_jsonl, write_jsonl


class Review:
    """A workbook open in front of an analyst."""

    def __init__(self, path):
        self.path, self.book = path, openpyxl.load_workbook(path)
        self.sheet = self.book.active

    @property
    def columns(self):
        return {cell.value: cell.column for cell in self.sheet[1]}

    def type(self, row, **cells):
        for name, value in cells.items():
            if name not in self.columns:
                self.sheet.cell(1, self.sheet.max_column + 1, name)
            self.sheet.cell(row, self.columns[name]).value = value

    def replace(self, old, new, column=None):
        for row in self.sheet.iter_rows(min_row=2):
            for cell in row:
                if isinstance(cell.value, str) and self.columns.get(column) in (None, cell.column):
                    cell.value = cell.value.replace(old, new)

    def sort(self, name):
        at = self.columns[name] - 1
        rows = sorted(self.sheet.iter_rows(min_row=2, values_only=True), key=lambda r: r[at] or 0)
        self.sheet.delete_rows(2, len(rows))
        for number, row in enumerate(rows, 2):
            for column, value in enumerate(row, 1):
                self.sheet.cell(number, column, value)

    def save(self):
        self.book.save(self.path)
        return self.path


@pytest.fixture
def read_back(dialogic, tmp_path):
    """The records of a file. What the command said is left in `read_back.said`."""

    def read(path, *options):
        (back := tmp_path / "back.jsonl").unlink(missing_ok=True)
        read.said = dialogic("convert", path, "-o", back, *options).err
        return read_jsonl(back)

    return read


@pytest.fixture
def open_review(dialogic, tmp_path):
    def write(*records):
        source = write_jsonl(tmp_path / "model.jsonl", records)
        dialogic("convert", source, "-o", tmp_path / "review.xlsx")
        return Review(tmp_path / "review.xlsx")

    return write


@pytest.fixture
def reopen():
    return Review


@pytest.fixture
def review(open_review):
    def suggested(piece, label, score):
        return piece, label, {"score": score, "alternatives": [{"label": "opinion", "score": 0.1}]}

    return open_review(
        coded(
            suggested("Piove da giorni,", "description", 0.9),
            suggested("ma io esco. Che noia!", "comment", 0.2),
            età=30,
            domanda="Come va?",
        ),
        coded(
            suggested("Forse no.", "possibility", 0.4),
            suggested("Chissà.", "non_answer", 0.3),
            età=41,
            domanda="Come va?",
        ),
    )
