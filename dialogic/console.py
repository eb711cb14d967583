"""Runs a command or script for a person: messages on stderr, and no traceback for bad input."""

import logging
import os
import sys
from collections.abc import Callable

from .errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130


def run_for_user(work: Callable[[], object]) -> int:
    """The exit status of `work`."""
    logger = logging.getLogger("dialogic")
    handler = logging.StreamHandler(sys.stderr)
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    propagates, logger.propagate = logger.propagate, False
    try:
        work()
    except InputError as error:
        logger.error("%s", error)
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
