#include "scenarios/partition/partition.h"

#include <math.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/foreign/reading.h"

partition *partition_create(void)
{
    partition *self = g_new0(partition, 1);
    self->rows = g_array_new(FALSE, FALSE, sizeof(partition_row));
    self->names = g_string_chunk_new(4096);
    return self;
}

void partition_destroy(partition *self)
{
    if (!self)
        return;
    g_array_unref(self->rows);
    g_string_chunk_free(self->names);
    g_clear_pointer(&self->numbers, g_hash_table_unref);
    g_free(self);
}

static const char *name_of(const partition *self, const crowdcut_sectors *sectors, int sector)
{
    char number[16];
    g_snprintf(number, sizeof number, "%d", sector);
    const bool named = sectors->graph && sectors->graph->name;
    return g_string_chunk_insert(self->names, named ? sectors->graph->name[sector] : number);
}

void partition_add_sector(partition *self, const crowdcut_sectors *sectors, int sector,
                          int64_t frame, int rank)
{
    partition_row row = {frame, .rank = rank, .sector = name_of(self, sectors, sector)};
    self->axes = sectors->graph ? 0 : sectors->dimensions;
    for (int a = 0, rest = self->axes ? sectors->cell[sector] : 0; a < self->axes; a++) {
        const int along = rest % sectors->cells[a];
        rest /= sectors->cells[a];
        row.box.low[a] = sectors->corner[a] + along * sectors->size[a];
        row.box.high[a] = sectors->corner[a] + (along + 1) * sectors->size[a];
    }
    g_array_append_val(self->rows, row);
}

void partition_spread(const crowdcut_sectors *sectors, int *owner)
{
    const crowdcut_rows beside = sectors->neighbours;
    g_autofree int *queue = g_new(int, (gsize)sectors->count);
    int tail = 0;
    for (int s = 0; s < sectors->count; s++)
        if (owner[s] != CROWDCUT_NONE)
            queue[tail++] = s;
    for (int head = 0; head < tail; head++)
        for (int e = beside.start[queue[head]]; e < beside.start[queue[head] + 1]; e++)
            if (owner[beside.sector[e]] == CROWDCUT_NONE)
                owner[queue[tail++] = beside.sector[e]] = owner[queue[head]];
    for (int s = 0; s < sectors->count; s++)
        owner[s] = MAX(owner[s], 0);
}

/* Checks the rows of the next frame that is due, and counts them. */
static crowdcut_status take_frame(partition *self, const crowdcut_call *call, partition_row **rows,
                                  int *count, crowdcut_error *err)
{
    *count = 0;
    if (self->axes > call->setup->sectors->dimensions)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "its boxes have three dimensions, and the world has two; give "
                             "--dimensions 3");
    for (*rows = partition_row_at(self, self->applied); self->applied < self->rows->len;
         self->applied++, ++*count) {
        const partition_row *row = *rows + *count;
        if (row->frame > call->frame || row->frame != (*rows)->frame)
            break;
        if (row->rank >= call->setup->ranks)
            return fail_at_line(err, row->line,
                                "the rank is %d, but ranks run from 0 to %d; leave --ranks out",
                                row->rank, call->setup->ranks - 1);
    }
    return CROWDCUT_OK;
}

/* ---- Sectors ---- */

/* `row_of` holds each sector's row in this frame. */
static crowdcut_status claim(const partition_row *row, int sector, const partition_row **row_of,
                             crowdcut_error *err)
{
    const partition_row *before = row_of[sector];
    row_of[sector] = row;
    if (!before || before->rank == row->rank)
        return CROWDCUT_OK;
    return fail_at_line(err, row->line,
                        "it gives rank %d a sector that line %" G_GINT64_FORMAT
                        " gives to rank %d; keep one of them",
                        row->rank, before->line, before->rank);
}

/* An accent may be saved as a character of its own. */
static char *key_of(const char *name)
{
    char *composed = g_str_is_ascii(name) ? NULL : g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    return composed ? composed : g_strdup(name);
}

static crowdcut_status claim_by_name(partition *self, const crowdcut_sectors *sectors,
                                     const partition_row *row, const partition_row **row_of,
                                     crowdcut_error *err)
{
    if (!row->sector)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "it has boxes, and these sectors go by name; add a column sector");
    if (!self->numbers) {
        self->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (int s = 0; s < sectors->count; s++)
            g_hash_table_insert(self->numbers, key_of(name_of(self, sectors, s)),
                                GINT_TO_POINTER(s + 1));
    }
    g_autofree char *key = key_of(row->sector);
    const int sector = GPOINTER_TO_INT(g_hash_table_lookup(self->numbers, key)) - 1;
    if (sector >= 0)
        return claim(row, sector, row_of, err);
    if (sectors->graph && *row->sector == ':') /* SUMO's ways across a junction are no sectors */
        return CROWDCUT_OK;
    return fail_at_line(err, row->line,
                        "there is no sector '%s'; give the file that has it as --sectors",
                        row->sector);
}

/* A cell goes with the box that holds its centre. */
static crowdcut_status claim_by_box(const partition *self, const crowdcut_sectors *grid,
                                    const partition_row *row, const partition_row **row_of,
                                    crowdcut_error *err)
{
    int first[CROWDCUT_MAX_AXES] = {0};
    int end[] = {grid->columns, grid->rows, grid->layers};
    for (int a = 0; a < self->axes; a++) {
        const double low = (row->box.low[a] - grid->corner[a]) / grid->size[a];
        const double high = (row->box.high[a] - grid->corner[a]) / grid->size[a];
        if (row->sector && high - low < 0.9 && grid->cells[a] > 1)
            return fail_at_line(err, row->line,
                                "its sectors are smaller than the run's; give --sector-size %.12g",
                                row->box.high[a] - row->box.low[a]);
        first[a] = (int)CLAMP(ceil(low - 0.5), 0, end[a]);
        end[a] = (int)CLAMP(ceil(high - 0.5), 0, end[a]);
    }
    for (int z = first[2]; z < end[2]; z++)
        for (int y = first[1]; y < end[1]; y++)
            for (int x = first[0]; x < end[0]; x++) {
                const int sector = grid->of_cell[(z * grid->rows + y) * grid->columns + x];
                if (sector != CROWDCUT_NONE)
                    TRY(claim(row, sector, row_of, err));
            }
    return CROWDCUT_OK;
}

/* Boxes may fall short of the world, since agents reach a little further on another day. */
static crowdcut_status complete(const partition *self, const crowdcut_sectors *sectors, bool by_box,
                                int *owner, crowdcut_error *err)
{
    int missing = 0;
    int example = 0;
    for (int s = sectors->count - 1; s >= 0; s--)
        if (owner[s] == CROWDCUT_NONE) {
            missing++;
            example = s;
        }
    if (by_box && missing == sectors->count)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "none of its boxes lies in this world; give them in the trace's "
                             "coordinates, in metres where those have a unit");
    if (!by_box && missing > 0)
        return crowdcut_fail(
            err, CROWDCUT_ERR_INPUT,
            "it has no rank in frame 0 for %d of the %d sectors, such as '%s'; add "
            "a row for each",
            missing, sectors->count, name_of(self, sectors, example));
    partition_spread(sectors, owner);
    return CROWDCUT_OK;
}

crowdcut_status partition_assign(partition *self, const crowdcut_call *call, int *owner,
                                 crowdcut_error *err)
{
    const crowdcut_sectors *sectors = call->setup->sectors;
    const bool by_box = self->axes > 0 && !sectors->graph;
    for (;;) {
        const bool first = self->applied == 0;
        partition_row *rows = NULL;
        int count = 0;
        TRY(take_frame(self, call, &rows, &count, err));
        if (count == 0)
            return CROWDCUT_OK;
        g_autofree const partition_row **row_of =
            g_new0(const partition_row *, (gsize)sectors->count);
        for (const partition_row *row = rows; row < rows + count; row++)
            TRY(by_box ? claim_by_box(self, sectors, row, row_of, err)
                       : claim_by_name(self, sectors, row, row_of, err));
        for (int s = 0; s < sectors->count; s++)
            owner[s] = row_of[s] ? row_of[s]->rank : first ? CROWDCUT_NONE : owner[s];
        if (first)
            TRY(complete(self, sectors, by_box, owner, err));
    }
}

/* ---- Boxes ---- */

static int compare_along(const void *first, const void *second, void *axis)
{
    const crowdcut_box *a = &((const partition_row *)first)->box;
    const crowdcut_box *b = &((const partition_row *)second)->box;
    const int along = *(int *)axis;
    const double apart = a->low[along] != b->low[along] ? a->low[along] - b->low[along]
                                                        : a->high[along] - b->high[along];
    return (apart > 0) - (apart < 0);
}

static void sort_along(partition_row *rows, int count, int axis)
{
    g_qsort_with_data(rows, count, sizeof *rows, compare_along, &axis);
}

static double volume_of(const partition_row *rows, int count, int axes, crowdcut_box *bounds)
{
    double sum = 0;
    *bounds = rows->box;
    for (const partition_row *row = rows; row < rows + count; row++) {
        double volume = 1;
        for (int a = 0; a < axes; a++) {
            volume *= row->box.high[a] - row->box.low[a];
            bounds->low[a] = fmin(bounds->low[a], row->box.low[a]);
            bounds->high[a] = fmax(bounds->high[a], row->box.high[a]);
        }
        sum += volume;
    }
    return sum;
}

/* Of the planes that cut through no box, each step takes the one that halves them best. */
static bool find_cuts(partition_row *rows, int count, int axes, crowdcut_cut *cuts, int *owner)
{
    *owner = rows->rank;
    if (count == 1)
        return true;
    crowdcut_cut best = {0};
    for (int a = 0; a < axes; a++) {
        sort_along(rows, count, a);
        double reached = rows->box.high[a];
        for (int below = 1; below < count; below++) {
            if (rows[below].box.low[a] >= reached &&
                abs(count - 2 * below) < abs(count - 2 * best.parts_below))
                best = (crowdcut_cut){a, below, rows[below].box.low[a]};
            reached = fmax(reached, rows[below].box.high[a]);
        }
    }
    const int below = best.parts_below;
    *cuts = best;
    sort_along(rows, count, best.axis);
    return below > 0 && find_cuts(rows, below, axes, cuts + 1, owner) &&
           find_cuts(rows + below, count - below, axes, cuts + below, owner + below);
}

crowdcut_status partition_cut(partition *self, const crowdcut_call *call, crowdcut_cut *cuts,
                              int *owner, crowdcut_error *err)
{
    if (self->axes == 0)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "level regions needs boxes, in the columns x0, y0, x1 and y1");
    for (;;) {
        partition_row *rows = NULL;
        int count = 0;
        TRY(take_frame(self, call, &rows, &count, err));
        if (count == 0)
            return CROWDCUT_OK;
        const int64_t line = rows->line;
        if (count != call->setup->ranks)
            return fail_at_line(err, line,
                                "this frame has %d boxes, and each of the %d ranks needs one",
                                count, call->setup->ranks);
        partition_row whole = {0};
        const double filled = volume_of(rows, count, self->axes, &whole.box);
        if (filled < (1 - 1e-9) * volume_of(&whole, 1, self->axes, &(crowdcut_box){0}) ||
            !find_cuts(rows, count, self->axes, cuts, owner))
            return fail_at_line(err, line,
                                "this frame's boxes overlap, leave a gap, or are not the result of "
                                "cutting one box in two again and again; mend them, or add "
                                ":level=sectors");
    }
}
