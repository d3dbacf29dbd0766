# shellcheck shell=bash
# Pipe verbs for bash and zsh, as in: ssh sw1 'show interface' | brief

# The `function` form is not subject to an alias of the same name.
function terse { command nterse "$@"; }
function brief { command nterse --profile brief "$@"; }
function updown { command nterse --profile updown "$@"; }
function errors { command nterse --profile errors "$@"; }
