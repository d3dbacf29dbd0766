# Pipe verbs and completion for zsh. Source this file from ~/.zshrc, before or after compinit.

source "${${(%):-%x}:A:h}/verbs.sh"
fpath+=("${${(%):-%x}:A:h}/completions")
if (( $+functions[compdef] )); then
    autoload -Uz _nterse
    compdef _nterse nterse
fi
