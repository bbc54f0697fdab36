/* The names of the files in a series, which differ in their numbers. */
#pragma once

#include <stdbool.h>

/* The files that a folder or a pattern stands for, in the order of their numbers, without the logs
 * and scripts among them. Any other name gives itself. The caller releases the list with
 * g_strfreev. */
char **series_files(const char *name);

/* A pattern that stands for just these files, of which there are several. Release with g_free. */
char *filenames_pattern(const char *const *files);

/* The name with `mark` for each number whose bit is set in `fields`. Release with g_free. */
char *filename_masked(const char *name, unsigned fields, const char *mark);

enum { FILENAME_FIELDS = 16 };

/* A name's numbers count from its end, as fields 0, 1, ... NAN if it has no such field. */
double filename_number(const char *name, int field);

/* Which fields of a series' names hold the step and the rank, if any; else -1. */
typedef struct numbering {
    unsigned varying; /* a bit for each field */
    int step, rank;
    bool has_decimals; /* the step goes on in the next field, as in t_0.25.csv */
} numbering;

/* NAN if no field holds it. */
double filename_step(const char *name, numbering fields);

numbering filenames_numbering(const char *const *files);

/* The first step of a LAMMPS dump of atoms; NAN for any other file. */
double file_first_step(const char *name);
