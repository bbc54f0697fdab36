/* Packs rows for the spool's file. A field that only counts up or stands still, as stamps, lines,
 * ids and weights mostly do, takes no room, which leaves about a third. */
#pragma once

#include "scenarios/traces/foreign/row.h"

enum { PAGE_ROWS = 1 << 10, ROW_WORDS = sizeof(row) / sizeof(uint64_t) };

typedef struct page_head {
    uint32_t count;
    uint32_t listed; /* a bit for each word of a row whose values follow the head */
    uint64_t first[ROW_WORDS], step[ROW_WORDS]; /* for the others */
} page_head;

typedef struct page {
    page_head head;
    uint64_t values[ROW_WORDS * PAGE_ROWS];
} page;

/* Takes from 1 to PAGE_ROWS rows. */
void page_pack(page *self, const row *rows, size_t count);
void page_unpack(const page *self, row *rows);

/* The bytes of `values` that are in use. */
size_t page_values_size(const page_head *head);
