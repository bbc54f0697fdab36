#include "scenarios/traces/world.h"

#include <math.h>

#include "partitioners/core/status.h"

enum { FEWEST_SECTORS = 64, MOST_SECTORS = 4096 };

/* The nearest of 1, 2 and 5 times a power of ten. */
static double round_length(double length)
{
    const double exponent = floor(log10(length));
    const double lead = length / pow(10, exponent);
    const double digit = lead < sqrt(2) ? 1 : lead < sqrt(10) ? 2 : lead < sqrt(50) ? 5 : 10;
    return exponent < 0 ? digit / pow(10, -exponent) : digit * pow(10, exponent);
}

static extent occupied(const source_info *info)
{
    return info->reach->xmin <= info->reach->xmax ? *info->reach : (extent){0};
}

/* Of the box, or else of the positions. A thin strip counts as wider, and a point as 1. */
static double area_of(const source_info *info)
{
    const crowdcut_world *world = &info->world;
    const extent box = info->box_assumed
                           ? occupied(info)
                           : (extent){{world->x0, world->x1, world->y0, world->y1, 0, 0}};
    const double length = fmax(box.xmax - box.xmin, box.ymax - box.ymin);
    const double width = fmin(box.xmax - box.xmin, box.ymax - box.ymin);
    return length > 0 ? length * fmax(width, length / FEWEST_SECTORS) : 1;
}

/* A sector gets about four agents of the fullest frame, and the view reaches the next agent.
 * Neither default follows the other's option, so that a sweep changes one thing at a time. */
static void assume_lengths(source_info *info, GPtrArray *notes)
{
    crowdcut_world *world = &info->world;
    const double area = area_of(info);
    const double agents = fmax(1, (double)info->peak_agents);
    const double sectors = CLAMP(agents / 4, FEWEST_SECTORS, MOST_SECTORS);
    const double size = round_length(fmax(sqrt(area / sectors), 10 / info->scale.per_unit));
    if (info->sector_size_assumed) {
        const bool too_small = !info->view_assumed && world->view > GRID_MAX_REACH * size;
        world->sector_size = too_small ? round_length(world->view) : size;
        g_ptr_array_add(notes, g_strdup_printf("sector size %g is chosen from the data; "
                                               "--sector-size sets it",
                                               world->sector_size));
    }
    if (info->view_assumed) {
        world->view = fmin(round_length(sqrt(area / agents)), size);
        g_ptr_array_add(notes, g_strdup_printf("view %g is assumed, since positions cannot tell "
                                               "it; give yours with --view",
                                               world->view));
    }
}

/* A periodic axis ends at round numbers close to the positions, since it wraps there. */
static void cover(double min, double max, double size, bool periodic, double *start, double *end)
{
    /* Whole positions from 0 to 49 are the cells of a grid 50 wide. */
    if (periodic && min == floor(min) && max == floor(max) && fmod(max - min, 5) != 0) {
        *start = min;
        *end = max + 1;
        return;
    }
    const double step = periodic && max > min ? round_length((max - min) / 50) : size;
    const double first = floor(min / step + 1e-9);
    const double last = periodic ? ceil(max / step - 1e-9) : floor(max / step + 1e-9) + 1;
    *start = first * step;
    *end = fmax(last, first + 1) * step;
}

static void assume_box(source_info *info, GPtrArray *notes)
{
    crowdcut_world *world = &info->world;
    const extent box = occupied(info);
    cover(box.xmin, box.xmax, world->sector_size, world->periodic_x, &world->x0, &world->x1);
    cover(box.ymin, box.ymax, world->sector_size, world->periodic_y, &world->y0, &world->y1);
    g_ptr_array_add(notes, g_strdup_printf("the world %.12g,%.12g,%.12g,%.12g is drawn round the "
                                           "positions; --world sets it",
                                           world->x0, world->y0, world->x1, world->y1));
}

static void note_strays(const source_info *info, GPtrArray *notes)
{
    const crowdcut_world *world = &info->world;
    const extent *box = info->reach;
    const double beyond_x = fmax(world->x0 - box->xmin, box->xmax - world->x1);
    const double beyond_y = fmax(world->y0 - box->ymin, box->ymax - world->y1);
    const double beyond = fmax(world->periodic_x ? 0 : beyond_x, world->periodic_y ? 0 : beyond_y);
    if (beyond > world->sector_size)
        g_ptr_array_add(notes,
                        g_strdup_printf("positions lie up to %g outside the world, and count "
                                        "in the nearest sector; check its place and unit",
                                        beyond));
}

static crowdcut_status set_periodic(crowdcut_world *world, const char *axes, crowdcut_error *err)
{
    static const char *const known[] = {"none", "x", "y", "xy"};
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        if (g_ascii_strcasecmp(axes, known[i]) == 0) {
            world->periodic_x = i & 1;
            world->periodic_y = i & 2;
            return CROWDCUT_OK;
        }
    return crowdcut_fail(err, CROWDCUT_ERR_PARAM, "--periodic is '%s'; choose x, y, xy or none",
                         axes);
}

crowdcut_status world_settle(source_info *info, const source_options *options, GPtrArray *notes,
                             crowdcut_error *err)
{
    crowdcut_world *world = &info->world;
    if (options->periodic)
        TRY(set_periodic(world, options->periodic, err));
    if (options->world_axes > 0) {
        world->x0 = options->world[0];
        world->y0 = options->world[1];
        world->x1 = options->world[options->world_axes];
        world->y1 = options->world[options->world_axes + 1];
        info->box_assumed = false;
    }
    if (options->sector_size > 0) {
        world->sector_size = options->sector_size;
        info->sector_size_assumed = false;
    }
    if (options->has_view) {
        world->view = options->view;
        info->view_assumed = false;
    }
    if (info->reach)
        assume_lengths(info, notes);
    if (info->box_assumed)
        assume_box(info, notes);
    else if (info->reach)
        note_strays(info, notes);
    return crowdcut_world_measure(world, &(int){0}, &(int){0}, err);
}
