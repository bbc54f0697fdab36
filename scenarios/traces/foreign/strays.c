/* Being far out is not enough to be a stray: a splash flies far, and a lone vehicle may drive
 * anywhere. So the trusted region starts as the box and the positions round the middle half, takes
 * in each far position that a track supports, and then any other within its own length, again and
 * again. What is left outside is stray. Such a row is put midway between its agent's positions in
 * the frames before and after, or else left out. A file without far positions costs no pass. */
#include "scenarios/traces/foreign/strays.h"

#include "partitioners/core/status.h"

/* Fewer rows do not tell where agents belong. */
enum { LEAST_ROWS = 16 };

/* A frame with those before and after it, each in order of id. */
typedef struct window {
    GArray *frames[3];
    double stamps[3];
} window;

typedef struct search {
    reading *from;
    window window;
    extent core; /* where most agents are */
    extent trusted;
    GArray *suspects; /* rows */
    extent limits;    /* outside which a row is stray */
    spool *mended;
    line_list moved, dropped;
} search;

static crowdcut_status slide(search *self, crowdcut_error *err)
{
    window *at = &self->window;
    *at = (window){{at->frames[1], at->frames[2], at->frames[0]}, {at->stamps[1], at->stamps[2]}};
    GArray *next = at->frames[2];
    TRY(spool_take_frame(self->from->spool, next, err));
    at->stamps[2] = next->len > 0 ? rows_of(next)->stamp : INFINITY;
    rows_sort(next, BY_ID);
    return CROWDCUT_OK;
}

static crowdcut_status visit_frames(search *self,
                                    crowdcut_status (*visit)(search *, crowdcut_error *),
                                    crowdcut_error *err)
{
    for (int f = 0; f < 3; f++)
        g_array_set_size(self->window.frames[f], 0);
    TRY(slide(self, err));
    while (self->window.stamps[2] < INFINITY) {
        TRY(slide(self, err));
        TRY(visit(self, err));
    }
    spool_rewind(self->from->spool);
    return CROWDCUT_OK;
}

static int compare_ids(const void *a, const void *b)
{
    return (((const row *)a)->id > ((const row *)b)->id) -
           (((const row *)a)->id < ((const row *)b)->id);
}

/* The same agent in the frame before (0) or after (2), or NULL. */
static const row *neighbour(const search *self, int side, const row *of)
{
    const GArray *rows = self->window.frames[side];
    const row *found =
        rows->len ? bsearch(of, rows->data, rows->len, sizeof *of, compare_ids) : NULL;
    return found && !isnan(found->x) ? found : NULL;
}

static double distance(const row *a, const row *b)
{
    return fmax(fmax(fabs(a->x - b->x), fabs(a->y - b->y)), fabs(a->z - b->z));
}

/* What programs write for "unknown": 0,0, or -1,-1, or a number of nines alone. */
static bool is_placeholder(const search *self, const row *at)
{
    bool found = at->x == at->y && (at->x == 0 || at->x == -1);
    for (int a = 0; a < 3 && !found; a++) {
        const double value = at->position[a];
        if (value >= self->core.axis[a].min && value <= self->core.axis[a].max)
            continue;
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, "%.12g", fabs(value));
        found = strlen(text) >= 3 && strspn(text, "9.") == strlen(text);
    }
    return found;
}

/* An agent seen only once has no track that could speak against it. */
static bool has_support(const search *self, const row *at)
{
    bool has_track = false;
    for (int side = 0; side <= 2; side += 2) {
        const row *other = neighbour(self, side, at);
        has_track |= other != NULL;
        if (other && distance(at, other) < 0.9 * extent_excess(&self->core, at->position))
            return true;
    }
    return !has_track;
}

static crowdcut_status judge_frame(search *self, G_GNUC_UNUSED crowdcut_error *err)
{
    const GArray *rows = self->window.frames[1];
    for (const row *at = rows_of(rows); at < rows_of(rows) + rows->len; at++) {
        if (isnan(at->x) || extent_excess(&self->trusted, at->position) <= 0)
            continue;
        const row *before = neighbour(self, 0, at);
        if (before && distance(before, at) == 0)
            continue;
        if (has_support(self, at) && !is_placeholder(self, at))
            extent_include(&self->trusted, at->position);
        else
            g_array_append_vals(self->suspects, at, 1);
    }
    return CROWDCUT_OK;
}

/* Gives whether any suspect is left. */
static bool widen_trust(search *self)
{
    GArray *suspects = self->suspects;
    for (guint before = G_MAXUINT; suspects->len < before;) {
        before = suspects->len;
        self->limits = extent_grown(self->trusted, extent_length(&self->trusted));
        for (guint i = suspects->len; i-- > 0;)
            if (extent_excess(&self->limits, rows_of(suspects)[i].position) <= 0) {
                extent_include(&self->trusted, rows_of(suspects)[i].position);
                g_array_remove_index_fast(suspects, i);
            }
    }
    return suspects->len > 0;
}

static bool is_sound(const search *self, const row *at)
{
    return at && extent_excess(&self->limits, at->position) <= 0;
}

static void mend(search *self, row *at)
{
    const row *before = neighbour(self, 0, at);
    const row *after = neighbour(self, 2, at);
    if (!is_sound(self, before) || !is_sound(self, after)) {
        line_list_add(&self->dropped, at->line);
        at->x = NAN;
        return;
    }
    line_list_add(&self->moved, at->line);
    const double share = (at->stamp - before->stamp) / (after->stamp - before->stamp);
    for (int a = 0; a < 3; a++)
        at->position[a] = before->position[a] + share * (after->position[a] - before->position[a]);
}

static crowdcut_status mend_frame(search *self, crowdcut_error *err)
{
    const GArray *rows = self->window.frames[1];
    for (row *at = rows_of(rows); at < rows_of(rows) + rows->len; at++) {
        if (!isnan(at->x) && !is_sound(self, at))
            mend(self, at);
        if (!isnan(at->x))
            reading_observe(self->from, &self->from->extent, at);
    }
    return spool_add(self->mended, rows_of(rows), rows->len, err);
}

static void note_rows(reading *from, const line_list *rows, const char *fate)
{
    if (rows->count == 0)
        return;
    g_autofree char *lines = reading_spell_lines(from, rows);
    reading_note(from,
                 "%" G_GINT64_FORMAT " stray position%s far from all movement (%s) %s %s; "
                 "--verbatim keeps such rows",
                 rows->count, rows->count > 1 ? "s" : "", lines, rows->count > 1 ? "are" : "is",
                 fate);
}

static crowdcut_status find_and_mend(search *self, crowdcut_error *err)
{
    reading *from = self->from;
    TRY(visit_frames(self, judge_frame, err));
    if (!widen_trust(self))
        return CROWDCUT_OK;
    from->extent = EMPTY_EXTENT;
    spread_clear(&from->spread);
    TRY(visit_frames(self, mend_frame, err));
    spool *old = from->spool;
    from->spool = self->mended;
    self->mended = old;
    from->as_read.rows = 0;
    note_rows(from, &self->moved, "put between the agent's positions before and after");
    note_rows(from, &self->dropped, "left out");
    return CROWDCUT_OK;
}

/* An axis that wraps has no outside. */
static extent stated_box(const reading *from)
{
    const crowdcut_box world = world_box(&from->world);
    extent box = EMPTY_EXTENT;
    extent_include(&box, world.low);
    extent_include(&box, world.high);
    for (int a = 0; a < 3; a++)
        if (world_is_periodic(&from->world, a))
            box.axis[a] = from->extent.axis[a];
    return box;
}

crowdcut_status strays_mend(reading *from, crowdcut_error *err)
{
    const extent half = spread_trimmed(&from->spread, 0.25);
    const extent fence = extent_grown(half, 2 * extent_length(&half));
    const extent core = spread_within(&from->spread, &fence);
    const extent trusted = from->has_box ? extent_union(core, stated_box(from)) : core;
    const extent limits = extent_grown(trusted, extent_length(&trusted));
    if (spread_count(&from->spread) < LEAST_ROWS || !(extent_length(&core) > 0) ||
        extent_holds(&limits, &from->extent))
        return CROWDCUT_OK;

    search self = {from,       {{rows_new(), rows_new(), rows_new()}, {0}},
                   core,       trusted,
                   rows_new(), .mended = spool_create()};
    const crowdcut_status status = find_and_mend(&self, err);
    for (int f = 0; f < 3; f++)
        g_array_unref(self.window.frames[f]);
    g_array_unref(self.suspects);
    spool_destroy(self.mended);
    return status;
}
