# shellcheck shell=bash
# Completion for crowdcut. The words come from the program's own --help and list.
_crowdcut() {
    local program=$1 word=$2 before=$3 head='' words
    if ((COMP_CWORD == 1)); then
        words="--help --version $("$program" --help |
            sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^ *\(-., \)\?\(--[a-z-]*\).*/\2/p')
    elif [[ $before == -p || $before == --partitioners ]]; then
        head=${word%"${word##*,}"}
        words=$(_crowdcut_listed "$program" Partitioners)
    elif [[ $before != -* ]]; then
        words=$(_crowdcut_listed "$program" Scenarios)
    fi
    mapfile -t COMPREPLY < <(compgen -P "$head" -W "${words-}" -- "${word#"$head"}")
}

_crowdcut_listed() {
    "$1" list | sed -n "/^$2/,/^[A-Z]/s/^  \([a-z][a-z-]*\) .*/\1/p"
}

complete -o default -F _crowdcut crowdcut
