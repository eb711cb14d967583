import re

import pytest

from dialogic.files.options import ReadOptions
from dialogic.files.uncoded import read_records
from dialogic.messages import PageWording
from dialogic.notices import collect_notices


@pytest.fixture
def read():
    """Gives a file's records. `read.notices` then has its warnings by code."""

    def run(path, **options):
        with collect_notices() as notices:
            records = list(read_records(path, ReadOptions(**options)))
        run.notices = {notice.code: str(notice) for notice in notices}
        for notice in notices:
            _assert_worded_for_pages(notice, path)
        return records

    return run


@pytest.fixture
def refusal(read):
    """Gives the error that reading a file must raise."""
    from dialogic.inference.errors import InputError

    def run(path, **options):
        with pytest.raises(InputError) as caught:
            read(path, **options)
        _assert_worded_for_pages(caught.value, path)
        return caught.value

    return run


def _assert_worded_for_pages(problem, path):
    italian, english = (PageWording(language)(*problem.args) for language in ("it", "en"))
    assert italian != english
    for worded in (italian, english):
        assert not re.search(" --[a-z]", worded) and str(path.parent) not in worded
