"""The demo, as a Hugging Face Space starts it. `dialogic demo` starts the same one."""

import sys

from dialogic.demo.interface import launch
from dialogic.rendering.console import run_for_user

if __name__ == "__main__":
    sys.exit(run_for_user(launch))
