/* partition.csv: frame, sector and rank at level sectors, with each cell's box on a grid; frame,
 * rank and box at level regions. Frame 0 lists everything, and later frames what changed. */
#pragma once

#include "partitioners/levels/level.h"
#include "scenarios/io/csv.h"
#include "scenarios/partition/partition.h"

#define PARTITION_NAME "partition.csv"

/* The level that a file's header stands for; level agents if it is no partition's. */
crowdcut_level partition_file_level(const char *path);

/* The caller owns *out, even on failure. */
crowdcut_status partition_load(const char *path, partition **out, crowdcut_error *err);

/* Starts as {0}. */
typedef struct partition_writer {
    csv_writer csv;
    int64_t calls;
    GBytes *written; /* the owners or the boxes */
} partition_writer;

/* Takes each of a run's own frames in turn, at a level that owns space. */
crowdcut_status partition_write(partition_writer *self, const char *folder, const ownership *owned,
                                int64_t frame, crowdcut_error *err);
crowdcut_status partition_close(partition_writer *self, crowdcut_error *err);
