#!/usr/bin/env bash
# Stands in for $CROWDCUT before help2man, and adds each command's help as a section of its own.
set -euo pipefail

"$CROWDCUT" "$1"
[[ $1 == --help ]] || exit 0
export ARGP_HELP_FMT=rmargin=1000,no-dup-args-note,opt-doc-col=40
for command in $("$CROWDCUT" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
    printf '\n*crowdcut %s*\n\n' "$command"
    # help2man would pull what stands under "Options:" and "Examples:" out of the section.
    "$CROWDCUT" "$command" --help | sed -e 's/^Usage: \(.*\)/\1\n/' -e '/^ *\(-?\|--usage\)/d' \
        -e 's/^ \([A-Z].*:\)$/\1/' -e 's/^Options:/Settings:/' -e 's/^Examples:/For instance:/' \
        -e 's/^  crowdcut /\n&/'
done
