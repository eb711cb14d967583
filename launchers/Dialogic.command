#!/bin/sh
# Opens the workbench on macOS, where a double click runs this file in Terminal.
PATH="/usr/local/bin:/opt/homebrew/bin:$PATH"
exec sh "$(dirname "$0")/Dialogic.sh" "$@"
