#include "scenarios/traces/world.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/spread.h"

enum {
    FEWEST_SECTORS = 64,
    MOST_SECTORS = 4096, /* where the agents are */
    MOST_IN_EMPTY_BOX = 1 << 16,
    MOST_REACH_IN_3D = 4, /* sectors in a view, whose cube is the cost of sight */
    WIDEST_WORLD = 8      /* times the bulk of the positions */
};

/* The nearest of 1, 2 and 5 times a power of ten. */
static double round_length(double length)
{
    const double exponent = floor(log10(length));
    const double lead = length / pow(10, exponent);
    const double digit = lead < sqrt(2) ? 1 : lead < sqrt(10) ? 2 : lead < sqrt(50) ? 5 : 10;
    return exponent < 0 ? digit / pow(10, -exponent) : digit * pow(10, exponent);
}

/* Without z in two dimensions. A point if it holds nothing. */
static extent in_world(const source_info *info, extent box)
{
    if (world_dimensions(&info->world) == 2)
        box.zmin = box.zmax = 0;
    return box.xmin <= box.xmax ? box : (extent){0};
}

/* A few agents far away must not blow up the world; they count in the nearest sector. */
static extent occupied(const source_info *info)
{
    const extent reach = in_world(info, *info->reach);
    const extent bulk = in_world(info, *info->bulk);
    return extent_length(&reach) > WIDEST_WORLD * extent_length(&bulk) ? bulk : reach;
}

static extent stated(const source_info *info)
{
    const crowdcut_box corners = world_box(&info->world);
    extent box = EMPTY_EXTENT;
    extent_include(&box, corners.low);
    extent_include(&box, corners.high);
    if (box.zmin == box.zmax)
        box.axis[2] = occupied(info).axis[2];
    return box;
}

/* The side of each of `count` squares or cubes that fill a box. A thin strip counts as wider, a
 * slab that is thinner than a square as flat, and a point as 1 across. */
static double side_for(extent box, double count)
{
    const double x = box.xmax - box.xmin;
    const double y = box.ymax - box.ymin;
    const double z = box.zmax - box.zmin;
    const double length = extent_length(&box);
    const double width = fmax(fmin(x, y), fmin(fmax(x, y), z));
    const double area = length > 0 ? length * fmax(width, length / FEWEST_SECTORS) : 1;
    return fmax(sqrt(area / count), cbrt(area * fmin(fmin(x, y), z) / count));
}

double world_spacing(const source_info *info)
{
    return side_for(in_world(info, *info->bulk), fmax(1, (double)info->peak_agents));
}

/* A sector gets about four agents of the fullest frame, and the view reaches the next agent.
 * Neither default follows the other's option, so that a sweep changes one thing at a time. */
static void assume_lengths(source_info *info, GPtrArray *notes)
{
    crowdcut_world *world = &info->world;
    const extent box = info->box_assumed ? occupied(info) : stated(info);
    const extent bulk = in_world(info, *info->bulk);
    const bool is_mostly_empty =
        extent_length(&bulk) > 0 && extent_length(&box) > 3 * extent_length(&bulk);
    const extent filled = is_mostly_empty ? bulk : box;
    const double agents = fmax(1, (double)info->peak_agents);
    const double side = fmax(side_for(filled, CLAMP(agents / 4, FEWEST_SECTORS, MOST_SECTORS)),
                             side_for(box, MOST_IN_EMPTY_BOX));
    const double size = round_length(fmax(side, 10 / info->scale.per_unit));
    if (info->sector_size_assumed) {
        const int reach = bulk.zmax > bulk.zmin ? MOST_REACH_IN_3D : GRID_MAX_REACH;
        const bool too_small = !info->view_assumed && world->view > reach * size;
        world->sector_size = too_small ? round_length(world->view) : size;
        g_ptr_array_add(notes, g_strdup_printf("sector size %g is chosen from the data; "
                                               "--sector-size sets it",
                                               world->sector_size));
    }
    if (info->view_assumed) {
        const bool is_dump = g_str_equal(info->format, "lammps");
        world->view = fmin(round_length(side_for(filled, agents)), size);
        g_ptr_array_add(
            notes, g_strdup_printf("view %g is assumed, since positions cannot tell "
                                   "it; give %s with --view%s",
                                   world->view,
                                   is_dump ? "the ghost cutoff (pair cutoff plus skin)" : "yours",
                                   is_dump ? ", or put LAMMPS's log beside the dump" : ""));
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

char *world_spell_box(const crowdcut_world *world, int digits)
{
    const crowdcut_box box = world_box(world);
    const int axes = world_dimensions(world);
    GString *text = g_string_new(NULL);
    for (int i = 0; i < 2 * axes; i++)
        g_string_append_printf(text, "%s%.*g", i ? "," : "", digits,
                               i < axes ? box.low[i] : box.high[i - axes]);
    return g_string_free(text, FALSE);
}

const char *world_spell_periodic(const crowdcut_world *world)
{
    static const char *const axes[] = {"none", "x", "y", "xy", "z", "xz", "yz", "xyz"};
    return axes[world->periodic_x + 2 * world->periodic_y + 4 * world_is_periodic(world, 2)];
}

/* A box of four numbers still lacks its z. */
static void assume_box(source_info *info, GPtrArray *notes)
{
    crowdcut_world *world = &info->world;
    const extent box = occupied(info);
    const bool lacks_z =
        world_dimensions(world) == 3 && (info->box_assumed || world->z0 == world->z1);
    if (info->box_assumed) {
        cover(box.xmin, box.xmax, world->sector_size, world->periodic_x, &world->x0, &world->x1);
        cover(box.ymin, box.ymax, world->sector_size, world->periodic_y, &world->y0, &world->y1);
    }
    if (lacks_z)
        cover(box.zmin, box.zmax, world->sector_size, world->periodic_z, &world->z0, &world->z1);
    g_autofree char *corners = world_spell_box(world, 12);
    if (info->box_assumed || lacks_z)
        g_ptr_array_add(notes, g_strdup_printf("the world %s is drawn round the positions; --world "
                                               "sets it",
                                               corners));
}

static void note_outsiders(const source_info *info, GPtrArray *notes)
{
    const crowdcut_world *world = &info->world;
    const crowdcut_box box = world_box(world);
    double beyond = 0;
    for (int a = 0; a < world_dimensions(world); a++)
        if (!world_is_periodic(world, a))
            beyond = fmax(beyond, fmax(box.low[a] - info->reach->axis[a].min,
                                       info->reach->axis[a].max - box.high[a]));
    if (beyond > world->sector_size)
        g_ptr_array_add(
            notes, g_strdup_printf("positions lie up to %g outside the world, and count "
                                   "in the nearest sector%s",
                                   beyond, info->box_assumed ? "" : "; check its place and unit"));
}

static crowdcut_status set_periodic(crowdcut_world *world, const char *option, crowdcut_error *err)
{
    g_autofree char *axes = g_ascii_strdown(option, -1);
    if (!g_str_equal(axes, "none") && (!*axes || axes[strspn(axes, "xyz,")]))
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--periodic is '%s'; choose none, or axes such as x, xy or xyz",
                             option);
    if (strchr(axes, 'z') && world_dimensions(world) == 2)
        return crowdcut_fail(err, CROWDCUT_ERR_PARAM,
                             "--periodic is '%s', but the world has two dimensions; leave out z, "
                             "or add --dimensions 3",
                             option);
    world->periodic_x = strchr(axes, 'x') != NULL;
    world->periodic_y = strchr(axes, 'y') != NULL;
    world->periodic_z = strchr(axes, 'z') != NULL;
    return CROWDCUT_OK;
}

crowdcut_status world_settle(source_info *info, const source_options *options, GPtrArray *notes,
                             crowdcut_error *err)
{
    crowdcut_world *world = &info->world;
    if (options->verbatim)
        info->bulk = info->reach;
    if (options->periodic)
        TRY(set_periodic(world, options->periodic, err));
    if (options->world_axes > 0) {
        world->x0 = options->world[0];
        world->y0 = options->world[1];
        world->x1 = options->world[options->world_axes];
        world->y1 = options->world[options->world_axes + 1];
        if (options->world_axes == 3) {
            world->z0 = options->world[2];
            world->z1 = options->world[5];
        }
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
    if (info->reach) {
        assume_lengths(info, notes);
        assume_box(info, notes);
        note_outsiders(info, notes);
    }
    return crowdcut_world_measure_axes(world, (int[3]){0}, err);
}
