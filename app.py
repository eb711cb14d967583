"""The demo, as a Hugging Face Space starts it. `dialogic demo` starts the same one."""

import sys

from dialogic.console import run_for_user
from dialogic.demo.interface import launch

if __name__ == "__main__":
    sys.exit(run_for_user(launch))
