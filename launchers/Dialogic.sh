#!/bin/sh
# Opens the workbench on Linux. Its window shows what goes wrong, and need not stay open.
here=$(cd "$(dirname "$0")" && pwd)

if [ ! -t 2 ] && [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ] && [ -z "${DIALOGIC_WINDOW-}" ]; then
    export DIALOGIC_WINDOW=1
    for terminal in "gnome-terminal --" "konsole -e" "xfce4-terminal -x" "x-terminal-emulator -e" "xterm -e"; do
        command -v "${terminal% *}" >/dev/null && exec $terminal "$here/Dialogic.sh" "$@"
    done
fi

stop() {
    [ -t 0 ] && printf 'Premi Invio per chiudere. Press Enter to close.\n' >&2 && read -r _
    exit "$1"
}

# tomllib came with Python 3.11. Plain python3 may be too new, which start.py says, so it is last.
for python in python3.13 python3.12 python3.11 python3.14 python3; do
    if "$python" -c 'import tomllib' 2>/dev/null; then
        "$python" "$here/start.py" "$@" || stop $?
        exit 0
    fi
done
echo "Serve Python 3.13: installalo da https://www.python.org/downloads/" >&2
echo "Python 3.13 is needed: install it from https://www.python.org/downloads/" >&2
stop 1
