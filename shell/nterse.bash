# Pipe verbs and completion for bash. Source this file from ~/.bashrc.

# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/verbs.sh"
# shellcheck source=/dev/null
source "$(dirname "${BASH_SOURCE[0]}")/completions/nterse.bash"
