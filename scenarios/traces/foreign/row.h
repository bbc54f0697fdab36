/* One agent at one moment, as a file has it. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct row {
    double stamp; /* a frame number, step or time; equal stamps make a frame */
    uint64_t id;
    union {
        struct {
            double x, y, z; /* x is NAN if nobody is there, which still makes a frame */
        };
        double position[3];
    };
    int64_t line; /* 0 for a row that only marks an empty frame */
    float weight; /* as the file has it */
    int rank;
    uint64_t road; /* a key of the reading's roads, or 0 */
} row;

static inline GArray *rows_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(row));
}

static inline row *rows_of(const GArray *rows)
{
    return (row *)rows->data;
}

typedef enum row_order { BY_STAMP, BY_ID } row_order;

/* Stable, in linear time, and quick if they are in order. */
void rows_sort(GArray *rows, row_order order);
