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

/* The far rows that keep one whole number on an axis. They support each other, so only the way in
 * and out tells a road or a car park from a program's own word for "unknown". */
typedef struct halt {
    extent box;
    bool is_zero, jumps[3]; /* from the frame before (0), and to the one after (2) */
} halt;

typedef struct search {
    reading *from;
    window window;
    extent core; /* where most agents are */
    extent trusted;
    GArray *suspects;  /* rows */
    GHashTable *halts; /* by axis and value */
    extent limits;     /* outside which a row is stray */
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

static double as_written(const reading *from, double value)
{
    return from->unit ? value * from->unit->per_metre : value;
}

static bool is_origin(const double position[3])
{
    return position[0] == position[1] && (position[0] == 0 || position[0] == -1);
}

/* Four nines or more, or three below 0, or the end of a type's range. */
static bool is_sentinel(double written)
{
    static const double ENDS[] = {0x1p15, 0x1p16, 0x1p31, 0x1p32};
    const double size = round(fabs(written));
    if (size < 999 || fabs(size - fabs(written)) > 1e-6)
        return false;
    bool found = size > READING_MAX_LENGTH ||
                 (size + 1 == pow(10, round(log10(size))) && (written < 0 || size > 999));
    for (size_t i = 0; i < G_N_ELEMENTS(ENDS); i++)
        found |= size == ENDS[i] - 1 || written == -ENDS[i];
    return found;
}

/* What programs write for "unknown": 0,0, or -1,-1, a sentinel, or any number of nines alone. */
static bool is_placeholder(const search *self, const row *at)
{
    bool found = is_origin(at->position);
    for (int a = 0; a < 3 && !found; a++) {
        const double value = at->position[a];
        if (value >= self->core.axis[a].min && value <= self->core.axis[a].max)
            continue;
        char text[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(text, sizeof text, "%.12g", fabs(value));
        found = (strlen(text) >= 3 && strspn(text, "9.") == strlen(text)) ||
                is_sentinel(as_written(self->from, value));
    }
    return found;
}

static bool is_jump(const search *self, const row *at, const row *other)
{
    return distance(at, other) >= 0.9 * extent_excess(&self->core, at->position);
}

/* An agent seen only once has no track that could speak against it. */
static bool has_support(const search *self, const row *at)
{
    bool has_track = false;
    for (int side = 0; side <= 2; side += 2) {
        const row *other = neighbour(self, side, at);
        has_track |= other != NULL;
        if (other && !is_jump(self, at, other))
            return true;
    }
    return !has_track;
}

/* Gives whether the row belongs to a halt. On a grid, where all numbers are whole, only 0 can. */
static bool join_halt(search *self, const row *at)
{
    const double excess = extent_excess(&self->core, at->position);
    int a = 0;
    while (a < 2 && self->core.axis[a].min - at->position[a] < excess &&
           at->position[a] - self->core.axis[a].max < excess)
        a++;
    const double value = at->position[a];
    const row *sides[] = {neighbour(self, 0, at), NULL, neighbour(self, 2, at)};
    const bool stays = (sides[0] && sides[0]->position[a] == value) ||
                       (sides[2] && sides[2]->position[a] == value);
    if (!stays || value != floor(value) || (value != 0 && self->from->per_unit == 1) ||
        is_placeholder(self, at))
        return false;
    const double key = 3 * value + a;
    halt *own = g_hash_table_lookup(self->halts, &key);
    if (!own) {
        own = g_memdup2(&(halt){EMPTY_EXTENT, .is_zero = value == 0}, sizeof *own);
        g_hash_table_insert(self->halts, g_memdup2(&key, sizeof key), own);
    }
    extent_include(&own->box, at->position);
    for (int side = 0; side <= 2; side += 2)
        own->jumps[side] |= sides[side] && is_jump(self, at, sides[side]);
    return true;
}

static void judge_halt(G_GNUC_UNUSED void *key, void *value, void *context)
{
    search *self = context;
    const halt *own = value;
    const row corners[] = {{.position = {own->box.xmin, own->box.ymin, own->box.zmin}},
                           {.position = {own->box.xmax, own->box.ymax, own->box.zmax}}};
    if (own->jumps[0] + own->jumps[2] + own->is_zero >= 2)
        g_array_append_vals(self->suspects, corners, 2);
    else
        self->trusted = extent_union(self->trusted, own->box);
}

static crowdcut_status judge_frame(search *self, G_GNUC_UNUSED crowdcut_error *err)
{
    const GArray *rows = self->window.frames[1];
    for (const row *at = rows_of(rows); at < rows_of(rows) + rows->len; at++) {
        if (isnan(at->x) || extent_excess(&self->trusted, at->position) <= 0 || join_halt(self, at))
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
    g_hash_table_foreach(self->halts, judge_halt, self);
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

/* Placeholders may be most of the rows, so they have no say. Empty if too few others are left. */
static extent find_core(const reading *from, bool with_origin)
{
    g_autoptr(GArray) points = g_array_new(FALSE, FALSE, sizeof(spread_point));
    for (size_t i = 0; i < spread_count(&from->spread); i++) {
        const spread_point *at = &g_array_index(from->spread.points, spread_point, i);
        bool counts = with_origin || !is_origin(at->position);
        for (int a = 0; a < 3; a++)
            counts &= !is_sentinel(as_written(from, at->position[a]));
        if (counts)
            g_array_append_vals(points, at, 1);
    }
    if (points->len < LEAST_ROWS)
        return EMPTY_EXTENT;
    const spread rest = {.points = points};
    const extent half = spread_trimmed(&rest, 0.25);
    const extent fence = extent_grown(half, 2 * extent_length(&half));
    return spread_within(&rest, &fence);
}

crowdcut_status strays_mend(reading *from, crowdcut_error *err)
{
    /* Many may really wait at 0,0, unless the others are as far from it as on a map. */
    extent core = find_core(from, false);
    const double length = extent_length(&core);
    if (!(length > 0) || extent_excess(&core, (const double[3]){0}) < 100 * length)
        core = find_core(from, true);
    const extent trusted = from->has_box ? extent_union(core, stated_box(from)) : core;
    const extent limits = extent_grown(trusted, extent_length(&trusted));
    if (!(extent_length(&core) > 0) || extent_holds(&limits, &from->extent))
        return CROWDCUT_OK;

    g_autoptr(GHashTable) halts =
        g_hash_table_new_full(g_double_hash, g_double_equal, g_free, g_free);
    search self = {from,
                   {{rows_new(), rows_new(), rows_new()}, {0}},
                   core,
                   trusted,
                   rows_new(),
                   halts,
                   .mended = spool_create()};
    const crowdcut_status status = find_and_mend(&self, err);
    for (int f = 0; f < 3; f++)
        g_array_unref(self.window.frames[f]);
    g_array_unref(self.suspects);
    spool_destroy(self.mended);
    return status;
}
