#!/usr/bin/env bash
# The package works after `pip install`, and after `cmake --install` as in the .deb.
# shellcheck source=tests/support/python.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/python.sh"
use='import crowdcut
print(crowdcut.__file__, len(crowdcut.compare("groups", duration=1, no_plots=True, jobs=1,
      partitioners="strips", plugin="strips.py").runs),
      crowdcut.Partitioner("static", ranks=2, world=(0, 0, 2, 1), sector_size=1, view=1)
      .assign([1.5], [0]).rank)'
cp "$CROWDCUT_SOURCE_DIR/examples/strips.py" .

expect_exit 0 cmake --install "$CROWDCUT_BUILD_DIR" --prefix "$PWD/first"
mv first prefix
expect_exit 0 env "PYTHONPATH=$PWD/prefix/lib/python3/dist-packages" "LD_PRELOAD=$sanitizer" \
    "$CROWDCUT_PYTHON" -c "$use"
expect_output "$PWD/prefix/lib/python3/dist-packages/crowdcut/__init__.py 1 [1]"

"$CROWDCUT_PYTHON" -m venv --without-pip --system-site-packages environment
unset CROWDCUT_PYTHON
expect_exit 0 environment/bin/python -m pip install --no-index --ignore-installed --no-deps \
    --config-settings "build-dir=$CROWDCUT_BUILD_DIR" "$CROWDCUT_SOURCE_DIR"
expect_exit 0 env "LD_PRELOAD=$sanitizer" environment/bin/python -c "$use"
expect_output 'site-packages/crowdcut/__init__.py 1 [1]'
expect_exit 0 environment/bin/crowdcut list --plugin strips.py
expect_output 'strips of equal load'
