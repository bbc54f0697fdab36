#!/usr/bin/env bash
# Redraws the pictures in this folder.
set -euo pipefail
crowdcut=${CROWDCUT:-build/crowdcut}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$crowdcut" compare evacuation --animate --out "$scratch/results" >/dev/null
cp "$scratch/results/plots/evacuation-overhead.png" "$(dirname "$0")/overhead.png"
cp "$scratch/results/plots/evacuation-animation.gif" "$(dirname "$0")/evacuation.gif"
