# Pipe verbs and completion for fish. Source this file from ~/.config/fish/config.fish.

source (status dirname)/verbs.fish
source (status dirname)/completions/nterse.fish
