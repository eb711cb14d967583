"""Runs a command or script for a person: messages on stderr, and no traceback for bad input."""

import codecs
import io
import logging
import os
import re
import sys
from collections.abc import Callable

from ..inference.errors import InputError, needs_full_install
from ..inference.message import gettext

BAD_INPUT, INTERRUPTED = 2, 130
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FULL_INSTALL_ONLY = ("accelerate", "datasets", "evaluate", "matplotlib", "torch", "transformers")
# For our own signs, on a stream whose encoding lacks them, such as Windows-1252.
_STAND_INS = dict(zip("▲◆■●✓−–→≤≥…", [*"^*#ov--", "->", "<=", ">=", "..."], strict=True))


def harmless(text: str, indent: int = 0) -> str:
    """Shows control characters as escapes, so that a text cannot drive the terminal."""
    shown = _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text.replace("\r\n", "\n"))
    return shown.replace("\n", "\n" + " " * indent)


def run_for_user(work: Callable[[], object]) -> int:
    """Runs `work`, words whatever stops it, and gives the exit status."""
    codecs.register_error("dialogic-stand-ins", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="dialogic-stand-ins")
    logger = logging.getLogger("dialogic")
    handler = logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    propagates, logger.propagate = logger.propagate, False
    try:
        work()
    except InputError as error:
        logger.error("%s", harmless(str(error)))  # it may quote a file's text
        return BAD_INPUT
    except ModuleNotFoundError as error:
        if error.name not in _FULL_INSTALL_ONLY:
            raise
        logger.error("%s", needs_full_install(error.name))
        return BAD_INPUT
    except BrokenPipeError:
        raise
    except OSError as error:
        if error.strerror is None:
            raise
        logger.error(
            "%s", f"{error.filename}: {error.strerror}." if error.filename else error.strerror
        )
        return BAD_INPUT
    except KeyboardInterrupt:
        logger.error(gettext("Interrupted. Run the same command again to go on."))
        return INTERRUPTED
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagates
    return 0


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    character = error.object[error.start]
    return _STAND_INS.get(character) or ascii(character)[1:-1], error.start + 1
