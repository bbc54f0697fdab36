/* Writes CSV that spreadsheets open without running any of it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "partitioners/crowdcut.h"

/* Appends a cell, and returns `row`. Text that a spreadsheet would take for a formula gets an
 * apostrophe in front. */
GString *csv_append_text(GString *row, const char *text);

typedef struct csv_writer {
    FILE *file;
    char *path;
    bool row_started;
} csv_writer;

crowdcut_status csv_open(csv_writer *self, const char *folder, const char *name,
                         crowdcut_error *err);

void csv_text(csv_writer *self, const char *text);
/* NAN leaves the cell empty. */
void csv_number(csv_writer *self, double value);
void csv_integer(csv_writer *self, uint64_t value);
void csv_end_row(csv_writer *self);

/* Reports any write that failed since csv_open. */
crowdcut_status csv_close(csv_writer *self, crowdcut_error *err);
