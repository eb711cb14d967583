from contextlib import ExitStack, closing, contextmanager

import pytest
from studies import make_study

from dialogic.inference.errors import InputError
from dialogic.messages import PageWording
from dialogic.study.merging import write_copy
from dialogic.study.store import Study


@pytest.fixture
def open_study():
    with ExitStack() as stack:

        def opened(path):
            study = stack.enter_context(closing(Study.open(path)))
            study.rows("PRAGMA synchronous = OFF")  # the tests that kill a server keep it on
            return study

        yield opened


@pytest.fixture
def study(open_study, tmp_path):
    return open_study(make_study(tmp_path / "studio.dialogic"))


@pytest.fixture
def refused():
    """Expects this error, which a page must be able to word in both languages."""

    @contextmanager
    def expect(code):
        with pytest.raises(InputError) as caught:
            yield
        assert caught.value.code == code
        assert PageWording("it")(*caught.value.args) != PageWording("en")(*caught.value.args)

    return expect


@pytest.fixture
def copy_of(open_study):
    """Opens a copy of a study, as a colleague would get it."""

    def copied(study, name="copia"):
        write_copy(study, path := study.path.with_stem(name))
        return open_study(path)

    return copied
