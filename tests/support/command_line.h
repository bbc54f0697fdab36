/* The harness as a test sees it from the command line of `compare`. */
#pragma once

#include "harness/cli/command.h"
#include "harness/study/study.h"

extern const command compare_command;

settings compare_settings(const char *words);

/* With its runs listed, and none made. Fails the test on an error. The caller owns it. */
study *compare_study(const char *words);
