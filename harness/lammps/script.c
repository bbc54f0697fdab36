#include "harness/lammps/script.h"

#include <math.h>

#include "harness/catalogue.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

rank_grid lammps_grid(const crowdcut_world *world, int ranks, rank_grid wanted)
{
    const double length[] = {world->x1 - world->x0, world->y1 - world->y0, world->z1 - world->z0};
    return rank_grid_choose(ranks, world_dimensions(world), length, NULL, wanted);
}

static double param(const choice *chosen, const char *name)
{
    int p = 0;
    while (!g_str_equal(chosen->type->params[p].name, name))
        p++;
    return chosen->params[p];
}

/* The dump's column that --columns took for the weight, if a formula can name it. */
static char *weight_column(const settings *settings)
{
    g_autoptr(GRegex) pattern = g_regex_new(
        "(?:^|,)\\s*weight\\s*=\\s*(\\w+(?:\\[\\d+\\])?)\\s*(?:,|$)", G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    const char *columns = settings->source.columns ? settings->source.columns : "";
    return g_regex_match(pattern, columns, 0, &match) ? g_match_info_fetch(match, 1) : NULL;
}

static void append_shift(GString *line, const choice *chosen, rank_grid grid)
{
    g_string_append(line, "shift ");
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        if (grid.along[a] > 1 && param(chosen, (char[]){"xyz"[a], '\0'}) > 0)
            g_string_append_c(line, "xyz"[a]);
    g_string_append_printf(line, " %.0f %g", param(chosen, "iterations"),
                           1 + param(chosen, "stop"));
}

static bool moves_a_plane(const choice *chosen, rank_grid grid)
{
    bool moves = false;
    for (int a = 0; a < CROWDCUT_MAX_AXES; a++)
        moves |= grid.along[a] > 1 && param(chosen, (char[]){"xyz"[a], '\0'}) > 0;
    return moves;
}

static char *balancing(const study *study, const run_result *run, const choice *chosen,
                       rank_grid grid, lammps_lines *out)
{
    GString *lines = g_string_new(out->is_tiled ? "comm_style tiled\n" : "");
    g_autofree char *weight = weight_column(study->settings);
    out->lacks_weights = study_source_at(study, 0)->has_weights && !weight;
    if (weight)
        g_string_append_printf(lines, "variable crowdcut_weight atom %s\n", weight);
    const double steps = run->interval > 0
                             ? run->interval
                             : run->every * study_source_result_at(study, 0)->ticks_per_frame;
    if (steps < CHOICE_MAX_EVERY)
        g_string_append_printf(lines, "fix crowdcut all balance %.0f ", fmax(1, steps));
    else
        g_string_append(lines, "balance ");
    g_string_append_printf(lines, "%g ", 1 + fmax(0, chosen->trigger));
    if (out->is_tiled)
        g_string_append(lines, "rcb");
    else
        append_shift(lines, chosen, grid);
    g_string_append(lines, weight ? " weight var crowdcut_weight\n" : "\n");
    return g_string_free(lines, FALSE);
}

bool lammps_lines_create(const study *study, const run_result *run, lammps_lines *out)
{
    *out = (lammps_lines){.is_tiled = g_str_equal(run->algorithm, "lammps-rcb")};
    const bool shifts = g_str_equal(run->algorithm, "lammps-shift");
    choice chosen;
    if (!(out->is_tiled || shifts || g_str_equal(run->algorithm, "static")) ||
        run->level != CROWDCUT_LEVEL_REGIONS ||
        catalogue_parse(study->settings, run->partitioner, &chosen, NULL) != CROWDCUT_OK)
        return false;
    /* The grid is spelt out, since LAMMPS chooses its own before it shrink-wraps the box. */
    const rank_grid grid = lammps_grid(&study_source_at(study, 0)->world, run->ranks,
                                       rank_grid_of_param(param(&chosen, "grid")));
    out->before_box =
        out->is_tiled && param(&chosen, "grid") == 0
            ? g_strdup("")
            : g_strdup_printf("processors %d %d %d\n", grid.along[0], grid.along[1], grid.along[2]);
    const bool balances = out->is_tiled ? run->ranks > 1 : shifts && moves_a_plane(&chosen, grid);
    out->is_tiled &= balances;
    out->before_run = balances ? balancing(study, run, &chosen, grid, out) : g_strdup("");
    return true;
}

void lammps_lines_clear(lammps_lines *self)
{
    g_free(self->before_box);
    g_free(self->before_run);
}

static crowdcut_status save(const char *folder, const char *name, const char *suffix,
                            const char *comment, const char *lines, crowdcut_error *err)
{
    g_autofree char *path = g_strdup_printf("%s/%s%s.lmp", folder, name, suffix);
    g_autofree char *text = g_strdup_printf("# %s\n%s", comment, lines);
    return file_write(path, text, strlen(text), err);
}

crowdcut_status lammps_lines_save(const lammps_lines *self, const char *comment, const char *folder,
                                  const char *suffix, crowdcut_error *err)
{
    TRY(save(folder, "before-box", suffix, comment, self->before_box, err));
    return save(folder, "before-run", suffix, comment, self->before_run, err);
}
