#!/bin/sh
# Opens Dialogic on macOS or Linux. Its first start fetches Python and the locked libraries.
# archive.py fills in the build and the Python.

case $0 in /*) self=$0 ;; *) self=$PWD/$0 ;; esac
[ -L "$self" ] && self=$(readlink -f "$self")
files=$(dirname "$self")/files
if [ "$(uname -s)" = Darwin ]; then
    data="$HOME/Library/Application Support/dialogic"
    log=$data/first-start.log
else
    data=${XDG_DATA_HOME:-$HOME/.local/share}/dialogic
    log=${XDG_CONFIG_HOME:-$HOME/.config}/dialogic/first-start.log
    # A file manager gives no window in which to show progress, or a failure.
    if [ ! -t 2 ] && [ -n "${DISPLAY-}${WAYLAND_DISPLAY-}" ] && [ -z "${DIALOGIC_WINDOW-}" ]; then
        export DIALOGIC_WINDOW=1
        for terminal in "gnome-terminal --" "konsole -e" "xfce4-terminal -x" \
            "x-terminal-emulator -e" "xterm -e"; do
            command -v "${terminal% *}" >/dev/null && exec $terminal "$self" "$@"
        done
    fi
fi
program=$data/program
build=$program/@BUILD@
python=$build/environment/bin/python
said=

# Another Python's settings must not count. An institution's mirrors do.
for name in $(env | sed -n -E 's/^((UV_|PYTHON|__PYVENV|VIRTUAL_ENV|CONDA_)[A-Z0-9_]*)=.*/\1/p'); do
    case $name in
        UV_DEFAULT_INDEX | UV_PYTHON_INSTALL_MIRROR | UV_PYTHON_DOWNLOADS_JSON_URL) ;;
        *) unset "$name" ;;
    esac
done

say() { printf '\n%s\n%s\n' "$1" "$2" >&2; }

stop() {
    [ -t 0 ] && say "Premi Invio per chiudere." "Press Enter to close." && read -r _
    exit "$1"
}

fail() {
    say "Dialogic non è riuscito a prepararsi. $1" "Dialogic could not get ready. $2"
    { mkdir -p "$(dirname "$log")" && printf '%s\n' "$(date) @BUILD@" "$said" "$2" >"$log"; } \
        2>/dev/null && say "I dettagli sono in $log" "The details are in $log"
    stop 1
}

explain() {
    case $said in
        *"No space left"* | *"uota exceeded"*)
            fail "Il disco è pieno: serve 1 GB libero." "The disk is full: 1 GB must be free." ;;
        *"Permission denied"* | *"Read-only file"* | *"Not a directory"*)
            fail "Il sistema non permette di usare la cartella $data." \
                "The system does not allow the use of the folder $data." ;;
        *"ash mismatch"*)
            fail "Un file scaricato non è quello atteso. Riprova, magari da un'altra rete." \
                "A downloaded file is not the expected one. Try again, perhaps on another network." ;;
        *"matching platform"* | *"GLIBC_"*)
            fail "Questo sistema è troppo vecchio." "This system is too old." ;;
        *"certificate"*)
            fail "La connessione non è fidata. Controlla data e ora, o prova un'altra rete." \
                "The connection is not trusted. Check the date and time, or try another network." ;;
        *"HTTP status"* | *"403 Forbidden"* | *"not found in the package registry"*)
            fail "Un server ha rifiutato il download. Riprova più tardi, o da un'altra rete." \
                "A server refused the download. Try again later, or on another network." ;;
        *"error sending request"* | *"timeout"* | *"timed out"* | *"response body"*)
            fail "Internet non è raggiungibile. Serve solo al primo avvio: collegati e riprova." \
                "The Internet is out of reach. Only the first start needs it: connect and retry." ;;
        *) fail "La causa è scritta qui sopra." "The cause is given above." ;;
    esac
}

# Shows a command's output as it comes, and keeps it to explain a failure.
run() {
    said=$({ (export LC_ALL=C && "$@") 2>&1 || echo "exit status $?"; } | while IFS= read -r line; do
        case $line in " + "*) continue ;; esac
        printf '    %s\n' "$line" >&2
        printf '%s\n' "$line"
    done)
    case $(printf '%s\n' "$said" | tail -n 1) in *"exit status "*) explain ;; esac
}

# With no PATH: a Mac answers a call of its developer tools by offering to install them.
uv() {
    PATH=$build UV_PYTHON_INSTALL_DIR=$build/python \
        "$build/uv" --no-config --system-certs --cache-dir "$program/cache" "$@"
}

prepare() {
    if [ "$(uname -s)" = Darwin ] && [ "$(sw_vers -productVersion | cut -d. -f1)" -lt 13 ]; then
        fail "Serve macOS 13 o successivo." "It needs macOS 13 or later."
    elif [ ! -f "$files/requirements.txt" ]; then
        fail "Manca la cartella files. Estrai tutto l'archivio, e avvia da lì." \
            "The files folder is missing. Unpack the whole archive, and start from there."
    elif [ ! -f "$files/uv-$(uname -m)" ]; then
        fail "Questo archivio è per un altro tipo di computer." \
            "This archive is for another kind of computer."
    fi
    run mkdir -p "$program"
    if ! ln -s $$ "$program/preparing" 2>/dev/null; then
        if ps -p "$(readlink "$program/preparing")" -o args= 2>/dev/null | grep -q Dialogic; then
            say "Dialogic si sta già preparando in un'altra finestra." \
                "Dialogic is already getting ready in another window."
            stop 1
        fi
        run ln -sf $$ "$program/preparing"
    fi
    trap 'rm -f "$program/preparing"' EXIT

    say "Primo avvio: scarico circa 200 MB. Può volerci qualche minuto." \
        "First start: fetching about 200 MB. This may take a few minutes."
    run rm -rf "$build"
    run mkdir "$build"
    run sh -c 'cat "$1" >"$2" && chmod +x "$2"' sh "$files/uv-$(uname -m)" "$build/uv"
    printf '\n1/3 Python\n' >&2
    run uv python install --no-bin @PYTHON@
    run uv venv --quiet --managed-python --no-project --python @PYTHON@ "$build/environment"
    printf '\n2/3 Librerie · Libraries\n' >&2
    # uv takes a space in the path of a list for the start of a second path.
    run uv pip install --python "$python" --require-hashes --only-binary :all: \
        --directory "$files" --requirements requirements.txt
    printf '\n3/3 Dialogic\n' >&2
    run uv pip install --quiet --python "$python" --no-index --no-deps "$files"/dialogic-*.whl
    run touch "$build/ready"

    for old in "$program"/[0-9]*; do
        [ "$old" = "$build" ] && continue
        "$old/environment/bin/python" -I -m dialogic.desktop --quit >/dev/null 2>&1
        rm -rf "$old"
    done
    rm -rf "$program/cache" "$program/preparing" "$build/uv" "$log"
    trap - EXIT
}

[ -e "$build/ready" ] || prepare
"$python" -I -m dialogic.desktop --detach "$@"
case $? in
    0) ;;
    2) stop 2 ;;
    130) exit 130 ;;
    *)
        rm -f "$build/ready"
        say "Avvia di nuovo Dialogic, con Internet: si installerà da capo." \
            "Start Dialogic again, with the Internet: it will install itself anew."
        stop 1
        ;;
esac
