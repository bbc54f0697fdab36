#!/usr/bin/env bash
# What a second entry to the quick suite costs, once the first has stored the peers' runs.
plugins=$(dirname "$(realpath "${CROWDCUT:-build/crowdcut}")")/tests
# shellcheck source=tests/support/timing.sh
source "$(dirname "$0")/../support/timing.sh"

measure benchmark quick --plugin "$plugins/plugin_bands.so" -p bands --no-plots --store peers
first_s=$cpu_s
measure benchmark quick --plugin "$plugins/plugin_bands_lazy.so" -p bands --no-plots --store peers
echo "processor seconds: first entry $first_s, second $cpu_s, ratio $(ratio "$cpu_s" "$first_s")"
