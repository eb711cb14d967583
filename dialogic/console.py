"""Runs a command or script for a person: messages on stderr, and no traceback for bad input."""

import io
import logging
import os
import re
import sys
from collections.abc import Callable

from .errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def harmless(text: str, indent: int = 0) -> str:
    """Shows control characters as escapes, so that a text cannot drive the terminal."""
    shown = _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text.replace("\r\n", "\n"))
    return shown.replace("\n", "\n" + " " * indent)


def run_for_user(work: Callable[[], object]) -> int:
    """The exit status of `work`."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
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
        logger.error("Interrupted. Run the same command again to go on.")
        return INTERRUPTED
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagates
    return 0
