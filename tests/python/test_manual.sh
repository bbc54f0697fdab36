#!/usr/bin/env bash
# Follows docs/python.md as a new user would.
# shellcheck source=tests/support/python.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/python.sh"
PATH=$(dirname "$CROWDCUT"):$PATH

awk '/^```/ { file = $0 == "```python" ? "block" ++count ".py" : $0 == "```shell" ? "commands" : ""; next }
     file { print >file }' "$CROWDCUT_SOURCE_DIR/docs/python.md"
mv block1.py mine.py
expect_exit 0 bash -e commands
sed -i 's/call.ranks \/\/ /(call.ranks - 1) \/\/ /' mine.py
expect_exit 3 crowdcut check baseline
expect_output imbalance

for block in block*.py; do
    expect_exit 0 python "$block"
done
