/* Molecular dynamics of a Lennard-Jones liquid in reduced units: leapfrog steps, with neighbour
 * lists from a grid of cells. A frame is STEPS_PER_FRAME ticks. */
#include <glib.h>
#include <math.h>

#include "scenarios/crowd/random.h"
#include "scenarios/synthetic/synthetic.h"

enum { STEPS_PER_FRAME = 25, PER_UNIT = 1000, USUAL_ATOMS = 8000 };
static const double TIME_STEP = 0.005;
static const double USUAL_DURATION = 40;
static const double SKIN = 0.3;
static const double SPACING = 1.1; /* of the starting lattice */
static const double THERMAL_SPEED = 1.2;

typedef struct atom {
    double at[3], velocity[3];
    double travel[3]; /* since the lists were made */
} atom;

typedef struct pair {
    guint first, second;
} pair;

typedef struct liquid {
    source base;
    int axes;
    bool periodic; /* or else it has walls */
    double side[3], cutoff, gravity;
    uint64_t seed;
    GArray *atoms, *pairs;
    uint64_t *id;
    int32_t *position[3];
    frame frame;
} liquid;

static atom *atoms_of(const liquid *self)
{
    return (atom *)(void *)self->atoms->data;
}

static double squared_distance(const liquid *self, pair which, double *apart)
{
    const atom *atoms = atoms_of(self);
    double sum = 0;
    for (int a = 0; a < 3; a++) {
        apart[a] = atoms[which.first].at[a] - atoms[which.second].at[a];
        if (self->periodic && 2 * fabs(apart[a]) > self->side[a])
            apart[a] -= copysign(self->side[a], apart[a]);
        sum += apart[a] * apart[a];
    }
    return sum;
}

/* The atom's own cell if `shift` is 13, and those round it from 0 to 26; or CROWDCUT_NONE. */
static int cell_near(const liquid *self, const atom *one, const int *cells, int shift)
{
    int cell = 0;
    for (int a = 0; a < 3; a++, shift /= 3) {
        const int own = a < self->axes ? (int)(one->at[a] / self->side[a] * cells[a]) : 0;
        const int along = CLAMP(own, 0, cells[a] - 1) + shift % 3 - 1;
        if (!self->periodic && (along < 0 || along >= cells[a]))
            return CROWDCUT_NONE;
        cell = cell * cells[a] + (along + cells[a]) % cells[a];
    }
    return cell;
}

static void list_pairs(liquid *self)
{
    const double reach = self->cutoff + SKIN;
    int cells[3];
    for (int a = 0; a < 3; a++)
        cells[a] = MAX(1, (int)(self->side[a] / reach));
    /* Each cell's atoms so far, as a chain of their numbers from 1. */
    g_autofree guint *last = g_new0(guint, (gsize)cells[0] * (gsize)cells[1] * (gsize)cells[2]);
    g_autofree guint *before = g_new(guint, self->atoms->len);
    g_array_set_size(self->pairs, 0);
    for (guint i = 0; i < self->atoms->len; i++) {
        atom *one = &atoms_of(self)[i];
        for (int shift = 0; shift < 27; shift++) {
            const int cell = cell_near(self, one, cells, shift);
            for (guint j = cell == CROWDCUT_NONE ? 0 : last[cell]; j > 0; j = before[j - 1])
                if (squared_distance(self, (pair){i, j - 1}, (double[3]){0}) < reach * reach)
                    g_array_append_vals(self->pairs, &(pair){i, j - 1}, 1);
        }
        const int own = cell_near(self, one, cells, 13);
        before[i] = last[own];
        last[own] = i + 1;
        one->travel[0] = one->travel[1] = one->travel[2] = 0;
    }
}

static void accelerate(liquid *self)
{
    atom *atoms = atoms_of(self);
    for (guint p = 0; p < self->pairs->len; p++) {
        const pair which = g_array_index(self->pairs, pair, p);
        double apart[3];
        const double squared = squared_distance(self, which, apart);
        const double inverse = squared < self->cutoff * self->cutoff ? 1 / squared : 0;
        const double sixth = inverse * inverse * inverse;
        const double kick = TIME_STEP * 24 * inverse * sixth * (2 * sixth - 1);
        for (int a = 0; a < 3; a++) {
            atoms[which.first].velocity[a] += kick * apart[a];
            atoms[which.second].velocity[a] -= kick * apart[a];
        }
    }
}

/* Gives the square of how far it has come since the lists were made. */
static double move(const liquid *self, atom *one)
{
    double squared = 0;
    one->velocity[1] -= TIME_STEP * self->gravity;
    for (int a = 0; a < self->axes; a++) {
        one->at[a] += TIME_STEP * one->velocity[a];
        one->travel[a] += TIME_STEP * one->velocity[a];
        squared += one->travel[a] * one->travel[a];
        if (one->at[a] >= 0 && one->at[a] < self->side[a])
            continue;
        if (self->periodic) {
            one->at[a] -= copysign(self->side[a], one->at[a]);
        } else {
            one->at[a] = (one->at[a] < 0 ? 0 : 2 * self->side[a]) - one->at[a];
            one->velocity[a] = -one->velocity[a];
        }
    }
    return squared;
}

static void step(liquid *self)
{
    accelerate(self);
    bool stale = false;
    for (guint i = 0; i < self->atoms->len; i++)
        stale |= move(self, &atoms_of(self)[i]) > SKIN * SKIN;
    if (stale)
        list_pairs(self);
}

static crowdcut_status next_frame(source *base, const frame **out,
                                  G_GNUC_UNUSED crowdcut_error *err)
{
    liquid *self = (liquid *)base;
    frame *now = &self->frame;
    *out = ++now->index < base->info.frames ? now : NULL;
    for (int s = 0; *out && now->index > 0 && s < STEPS_PER_FRAME; s++)
        step(self);
    now->time_s = (double)now->index * base->info.frame_dt_s;
    for (int a = 0; a < self->axes; a++)
        for (size_t i = 0; i < now->count; i++)
            self->position[a][i] = (int32_t)(atoms_of(self)[i].at[a] * PER_UNIT);
    return CROWDCUT_OK;
}

static void destroy(source *base)
{
    liquid *self = (liquid *)base;
    g_array_unref(self->atoms);
    g_array_unref(self->pairs);
    g_free(self->id);
    for (int a = 0; a < 3; a++)
        g_free(self->position[a]);
    g_free(self);
}

static void add_atom(liquid *self, atom added)
{
    for (int a = 0; a < self->axes; a++) {
        const double random =
            random_pair(self->seed, STREAM_SPEED, self->atoms->len, (uint64_t)a).first;
        added.velocity[a] += THERMAL_SPEED * (2 * random - 1);
    }
    g_array_append_val(self->atoms, added);
}

static source *finish(const liquid *filled, const source_options *options)
{
    static const char *const no_notes[] = {NULL};
    liquid *self = g_memdup2(filled, sizeof *filled);
    const guint count = self->atoms->len;
    const double view = self->cutoff + SKIN;
    const double frame_dt = STEPS_PER_FRAME * TIME_STEP;
    const double duration = options->duration_s > 0 ? options->duration_s : USUAL_DURATION;
    self->base = (source){{.format = "liquid",
                           .frames = (int64_t)ceil(duration / frame_dt),
                           .peak_agents = count,
                           .frame_dt_s = frame_dt,
                           .ticks_per_frame = STEPS_PER_FRAME,
                           .weight_unit = 1,
                           .scale.per_unit = PER_UNIT,
                           .world = {0, 0, self->side[0], self->side[1], 2 * view, view,
                                     self->periodic, self->periodic, .dimensions = self->axes,
                                     .z1 = self->side[2], .periodic_z = self->periodic},
                           .notes = no_notes},
                          next_frame,
                          .destroy = destroy};
    self->id = g_new(uint64_t, count);
    for (guint i = 0; i < count; i++)
        self->id[i] = i;
    self->frame = (frame){.index = -1, .ticks = STEPS_PER_FRAME, .count = count, .id = self->id};
    for (int a = 0; a < self->axes; a++)
        self->frame.position[a] = self->position[a] = g_new(int32_t, count);
    self->pairs = g_array_new(FALSE, FALSE, sizeof(pair));
    list_pairs(self);
    return &self->base;
}

source *synthetic_dam(const source_options *options)
{
    const int width = (int)ceil(sqrt(options->agents ? (double)options->agents : USUAL_ATOMS));
    const double side = ceil(width * SPACING);
    liquid dam = {.axes = 2,
                  .side = {3 * side, 1.5 * side},
                  .cutoff = 2.5,
                  .gravity = 10 / side,
                  .seed = options->seed,
                  .atoms = g_array_new(FALSE, FALSE, sizeof(atom))};
    for (int row = 0; row < width; row++)
        for (int column = 0; column < width; column++)
            add_atom(&dam, (atom){.at = {SPACING * (column + 0.25 + row % 2 * 0.5),
                                         SPACING * (row + 0.5)}});
    return finish(&dam, options);
}

static void add_drop(liquid *self, int radius, atom centre)
{
    for (int x = -radius; x <= radius; x++)
        for (int y = -radius; y <= radius; y++)
            for (int z = -radius; z <= radius; z++) {
                atom added = centre;
                added.at[0] += SPACING * x;
                added.at[1] += SPACING * y;
                added.at[2] += SPACING * z;
                if (x * x + y * y + z * z <= radius * radius)
                    add_atom(self, added);
            }
}

source *synthetic_drops(const source_options *options)
{
    const int64_t atoms = options->agents ? options->agents : USUAL_ATOMS;
    int radius = 3; /* the drops then hold about 5.5 times its cube */
    while (6 * (int64_t)radius * radius * radius < atoms)
        radius++;
    const double r = radius * SPACING;
    liquid drops = {.axes = 3,
                    .periodic = true,
                    .side = {ceil(6 * r), ceil(4 * r), ceil(4 * r)},
                    .cutoff = 2,
                    .seed = options->seed,
                    .atoms = g_array_new(FALSE, FALSE, sizeof(atom))};
    add_drop(&drops, radius, (atom){{1.5 * r, 2 * r, 2 * r}, .velocity = {0.4, 0.6, -0.3}});
    add_drop(&drops, 2 * radius / 3,
             (atom){{4.5 * r, 2.5 * r, 2 * r}, .velocity = {-3, 0.6, -0.3}});
    return finish(&drops, options);
}
