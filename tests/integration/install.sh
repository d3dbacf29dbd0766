# shellcheck shell=bash
# Sourced from the repository's root: installs the programs that the checks need, and puts them on PATH.

# program:Debian package
programs=(
    less:less expect:expect zsh:zsh fish:fish ssh:openssh-client tmux:tmux groff:groff-base git:git python3:python3
    man:man-db redis-server:redis-server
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

# Prints the path of a Python whose minor version is from $1 to $2. Each Ansible release runs on only three.
find_python() {
    local candidate private=$PWD/target/python3.$1
    for candidate in python3 $(seq -f 'python3.%g' "$1" "$2") \
        "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.*/bin/python3 "$private/bin/python3"; do
        if "$candidate" -c "import sys, ensurepip; sys.exit(not $1 <= sys.version_info.minor <= $2)" 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    if ! command -v micromamba >/dev/null; then
        echo "$0: install a Python from 3.$1 to 3.$2 first, or micromamba" >&2
        return 2
    fi
    micromamba create --quiet --yes --prefix "$private" --channel conda-forge "python=3.$1" >&2
    echo "$private/bin/python3"
}

# Keeps target/venv$1 equal to requirements$1.txt, on a Python from 3.$2 to 3.$3.
make_venv() {
    local venv=target/venv$1 requirements=tests/integration/requirements$1.txt python
    cmp -s "$requirements" "$venv/installed.txt" && return
    python=$(find_python "$2" "$3")
    "$python" -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --no-compile --disable-pip-version-check --requirement "$requirements"
    cp "$requirements" "$venv/installed.txt"
}

make_venv '' 11 14
make_venv -oldest 10 12
make_venv -newest 13 14
PATH=$PWD/target/venv/bin:$PATH
