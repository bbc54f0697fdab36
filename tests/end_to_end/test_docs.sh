#!/usr/bin/env bash
# Runs each page's `sh` blocks in an empty folder, and follows its links.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
PATH=$(dirname "$CROWDCUT"):$PATH

for page in "$CROWDCUT_SOURCE_DIR"/{README,CHANGELOG}.md "$CROWDCUT_SOURCE_DIR"/docs/*.md; do
    for link in $(grep -oE '\]\([^)#:]+[)#]' "$page" | tr -d '][()#'); do
        [[ -e $(dirname "$page")/$link ]] || fail "$page links to $link, which is missing"
    done
    # The commands are full-sized, and the other tests cover their code under the sanitizers.
    ! ldd "$CROWDCUT" | grep -q libasan || continue
    name=$(basename "$page" .md)
    mkdir "$name"
    awk '/^```/ { inside = $0 == "```sh"; next } inside && !/^\.\/run/' "$page" >"$name.sh"
    (cd "$name" && expect_exit 0 bash -euo pipefail "../$name.sh")
done
