#!/usr/bin/env bash
# live --watch works in a browser, and no browser changes the run.
here=$(dirname "$(realpath "$0")")
# shellcheck source=tests/support/script.sh
source "$here/../support/script.sh"

/usr/bin/python3 "$here/browse_watch.py"
