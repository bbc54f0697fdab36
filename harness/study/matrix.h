/* The runs that the lists in a study's settings stand for. */
#pragma once

#include "harness/study/study.h"

/* Adds the sources that the arguments name, and every combination of partitioner, rank count,
 * interval, sector size, view and seed on each. Writes the defaults that it uses into the settings,
 * so that they describe the study in full. */
crowdcut_status matrix_fill(study *self, crowdcut_error *err);

/* --ranks without repeats, or its default. */
number_list matrix_ranks(settings *settings);

/* The caveat for a count that is taken from recorded ranks, among which rank 0 is missing. */
void matrix_doubt_ranks(study *study, size_t source, int count);
