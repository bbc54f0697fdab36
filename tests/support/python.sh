# shellcheck shell=bash
# Sourced by test scripts in place of script.sh: `python` then runs Debian's Python, or the one in
# CROWDCUT_PYTHON, with the package of the build folder.
# shellcheck source=tests/support/script.sh
source "$CROWDCUT_SOURCE_DIR/tests/support/script.sh"

export CROWDCUT_PYTHON=${CROWDCUT_PYTHON:-/usr/bin/python3} PYTHONDONTWRITEBYTECODE=1
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # Python keeps its memory to the end
export OMPI_MCA_ess_singleton_isolated=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader
unset VIRTUAL_ENV
sanitizer=$(ldd "$CROWDCUT" | awk '/libasan/ { print $3 }')
PYTHON=(env "PYTHONPATH=$CROWDCUT_BUILD_DIR/python" "LD_PRELOAD=$sanitizer" "$CROWDCUT_PYTHON")

python() {
    "${PYTHON[@]}" "$@"
}
