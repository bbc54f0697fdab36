#!/usr/bin/env bash
# For a user who may not install packages, ./run lists what is missing and builds with the rest.
# shellcheck source=tests/support/script.sh
source "$(dirname "$0")/../support/script.sh"

cp "$CROWDCUT_SOURCE_DIR/run" .
printf '%s\n' "[build]" bash "no-such-package optional" >packages.txt
echo 'int main(void) { return 7; }' >main.c
echo $'project(stand_in C)\nadd_executable(crowdcut main.c)' >CMakeLists.txt
printf '#!/bin/sh\nexit 1\n' >sudo
chmod -R a+rwx .
as_user=(env "PATH=$PWD:/usr/bin:/bin")
((EUID != 0)) || as_user+=(setpriv --reuid nobody --regid nogroup --clear-groups)
expect_exit 7 "${as_user[@]}" ./run
expect_output "no-such-package"
