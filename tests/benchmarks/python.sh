#!/usr/bin/env bash
# What crossing into Python costs, and a data frame beside a CSV file. Usage: python.sh [PART] [ROWS]
set -euo pipefail
root=$(realpath "$(dirname "$0")/../..")
PYTHONPATH=$root/build/python PYTHONDONTWRITEBYTECODE=1 exec "${CROWDCUT_PYTHON:-/usr/bin/python3}" \
    "$root/tests/benchmarks/python.py" "$@"
