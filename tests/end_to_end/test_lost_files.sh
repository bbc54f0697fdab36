#!/usr/bin/env bash
# crowdcut removes or replaces only what its records say that it wrote.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"
tiny=(groups --agents 40 --duration 1 -p kmeans --jobs 1)
fingerprint() { (cd "$1" && find . -type f -print0 | sort -z | xargs -0 cksum); }
mine() { for file in "$@"; do mkdir -p "$(dirname "$file")" && echo mine >"$file"; done; }
still_mine() { for file in "$@"; do expect_equal "$file $(cat "$file")" "$file mine"; done; }

expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" --no-plots --out bare
expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" --out drawn

# Files with a result's name, and results that the user has changed.
cp -r bare named
mine named/{report.html,plots/figure.svg,tables.md}
expect_exit 0 "$CROWDCUT" check named --update
expect_exit 0 "$CROWDCUT" check named --update
still_mine named/{report.html,plots/figure.svg,tables.md}
expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" --out named --force
still_mine named/{report.html.~1~,plots/figure.svg,tables.md.~1~}

# The user's files among the plots, also where a manifest of version 1 lists plots/ as a whole.
for files in .files '[.files | keys[] | split("/")[0]] | unique'; do
    rm -rf among && cp -r drawn among
    script=$(find among/plots -name '*.gp' | head -n 1)
    cp "$script" among/plots/copy.gp
    mine among/plots/{notes.txt,copy.svg,panels/photo.png,more/a.png}
    jq ".files = ($files)" drawn/manifest.json >among/manifest.json
    cp -r among updated
    expect_exit 0 "$CROWDCUT" check updated --update
    still_mine updated/plots/{notes.txt,copy.svg,panels/photo.png,more/a.png}
    expect_equal "$(jq -c '.files | keys' updated/manifest.json)" "$(jq -c '.files | keys' drawn/manifest.json)"
    rm -r updated
    expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" --no-plots --out among --force
    expect_equal "$(cd among/plots && find . -type f | LC_ALL=C sort | xargs)" \
        "./copy.gp ./copy.svg ./more/a.png ./notes.txt ./panels/photo.png"
done

# Links are not followed, and a manifest reaches nothing outside its folder.
cp -r drawn linked
mv linked/{plots,steps.csv} . && ln -s ../plots ../steps.csv linked
mine outside.txt
jq '.files["../outside.txt"] = null' drawn/manifest.json >linked/manifest.json
before=$(fingerprint plots && cksum steps.csv)
expect_exit 0 "$CROWDCUT" check linked --update
expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" --seed 2 --out linked --force
expect_equal "$(fingerprint plots && cksum steps.csv)" "$before"
still_mine outside.txt

# Folders that only have the name of crowdcut's work.
mine own/.unfinished/{draft,staging/draft} own/.unfinished.old/draft
expect_exit 1 "$CROWDCUT" compare "${tiny[@]}" --no-plots --out own
expect_exit 0 "$CROWDCUT" compare "${tiny[@]}" --no-plots --out own --force
expect_exit 0 "$CROWDCUT" check own --update
still_mine own/.unfinished/{draft,staging/draft} own/.unfinished.old/draft
expect_equal "$(find own -maxdepth 1 -name '.*' | wc -l)" 2

# No output takes the place of results or of an input, and failures replace no results.
before=$(fingerprint bare)
ln -s bare/runs.csv alias.md
for target in bare/runs.csv bare/manifest.json alias.md outside.txt; do
    expect_exit 1 "$CROWDCUT" check bare --markdown "$target"
    expect_exit 1 "$CROWDCUT" check bare --junit "$target"
done
expect_exit 1 "$CROWDCUT" record groups --duration 1 -o bare/runs.csv --force
expect_exit 1 "$CROWDCUT" calibrate -o bare/manifest.json --force
expect_exit 1 "$CROWDCUT" compare groups --duration 1 --no-plots --out bare --force \
    --plugin "$CROWDCUT_BUILD_DIR/tests/plugin_bands_broken.so" -p bands
expect_output "the earlier results in bare stay"
expect_equal "$(fingerprint bare)" "$before"
still_mine outside.txt
expect_exit 0 "$CROWDCUT" record groups --duration 1 -o walk.csv
expect_exit 1 "$CROWDCUT" record walk.csv -o ./walk.csv --force
expect_output "is an input"

# A report replaces an earlier one unless that was edited, and spares a log that it goes to.
expect_exit 0 "$CROWDCUT" check bare --markdown ci/check.md
expect_exit 0 "$CROWDCUT" check bare --markdown ci/check.md
expect_equal "$(ls ci)" check.md
echo mine >>ci/check.md
expect_exit 0 "$CROWDCUT" check bare --markdown ci/check.md
expect_equal "$(tail -n 1 ci/check.md.~1~)" mine
mine log
"$CROWDCUT" check bare --markdown /dev/stdout >>log
expect_equal "$(head -n 1 log)" mine

# Pictures of a live run.
filmed=(live "${tiny[@]}" --ranks 2 --no-plots --out filmed --force --frames pictures)
mine pictures/frame-{0000000,0009999}.png
expect_exit 0 "$CROWDCUT" "${filmed[@]}" --frames-every 10
expect_exit 0 "$CROWDCUT" "${filmed[@]}" --frames-every 20
still_mine pictures/frame-{0000000.png.~1~,0009999.png}
expect_equal "$(find pictures -name 'frame-*' | wc -l)" 4

# An empty entry in the RUNPATH would load libraries from the current folder.
if readelf -d "$CROWDCUT" "$CROWDCUT_BUILD_DIR/libcrowdcut.so" | grep -E 'PATH.*(\[:|::|:\])'; then
    fail "the RUNPATH has an empty entry"
fi

# Running out of memory is a plain failure. ASan cannot start under such a limit.
limited() { (ulimit -v 600000 && "$CROWDCUT" "$@"); }
if limited --version >/dev/null 2>&1; then
    expect_exit 1 limited info groups --agents 20000000 --jobs 1
    expect_output "memory"
    expect_exit 1 limited compare groups --agents 20000000 -p static --no-plots --jobs 1 --out large
    expect_output "memory"
    [[ ! -e large/.unfinished ]] || fail "work was left behind"
fi
