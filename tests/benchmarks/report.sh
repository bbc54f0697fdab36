#!/usr/bin/env bash
# The share of the default comparison that goes into plots and the report, and the page's size.
set -euo pipefail
crowdcut=$(realpath "${CROWDCUT:-build/crowdcut}")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

TIMEFORMAT='%R %U %S'
{ time "$crowdcut" compare --no-plots --out bare >/dev/null; } 2>seconds
{ time "$crowdcut" compare --out full >/dev/null; } 2>>seconds
awk '{ wall[NR] = $1; cpu[NR] = $2 + $3 }
     END { line = "plots and report: %.1f of %.1f s %s (%.0f%%)\n"
           printf line, wall[2] - wall[1], wall[2], "wall", 100 * (1 - wall[1] / wall[2])
           printf line, cpu[2] - cpu[1], cpu[2], "CPU", 100 * (1 - cpu[1] / cpu[2]) }' seconds
wc -c <full/report.html | awk '{ printf "report.html: %.1f MB\n", $1 / 1e6 }'
