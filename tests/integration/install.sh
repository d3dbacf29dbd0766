# shellcheck shell=bash
# Sourced from the repository's root: installs the programs that the checks need, and puts them on PATH.

# program:Debian package
programs=(
    less:less expect:expect zsh:zsh fish:fish ssh:openssh-client tmux:tmux groff:groff-base git:git python3:python3
    redis-server:redis-server
)
missing=()
for entry in "${programs[@]}"; do
    command -v "${entry%:*}" >/dev/null || missing+=("${entry#*:}")
done
python3 -c 'import ensurepip' 2>/dev/null || missing+=(python3-venv)
if ((${#missing[@]})); then
    if ! command -v apt-get >/dev/null; then
        echo "$0: install these first: ${missing[*]}" >&2
        exit 2
    fi
    apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
    ((EUID == 0)) || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
fi

venv=$PWD/target/venv
requirements=tests/integration/requirements.txt
if ! cmp -s "$requirements" "$venv/installed.txt"; then
    python3 -m venv "$venv"
    "$venv/bin/pip" install --quiet --requirement "$requirements"
    cp "$requirements" "$venv/installed.txt"
fi
PATH=$venv/bin:$PATH
