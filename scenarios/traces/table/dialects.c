#include "scenarios/traces/table/dialects.h"

#include "partitioners/core/status.h"
#include "scenarios/traces/table/sample.h"

/* Programs that are known by their names for the id and for x, and count in metres and seconds.
 * A plain x is too common to tell a program in anything but blank-separated text. */
static const struct dialect {
    const char *id, *x, *format;
} DIALECTS[] = {
    {"pedestrianid", "startx", "vadere-traj"}, {"pedestrianid", "x", "vadere-trajectories"},
    {"no", "coordcentx", "csv-viswalk"},       {"no", "coordcent", "csv-viswalk"},
    {"no", "coordfront", "csv-viswalk"},       {"pedid", "posx", "csv-crowdit"},
};

static bool any_row_fills(const input *rows, const schema *table, int column)
{
    g_auto(cells) split = {0};
    for (span lines = input_peek_lines(rows); sample_take_cells(&lines, table, &split);)
        if (split.at[column].size > 0)
            return true;
    return false;
}

static void add_kind(const cells *names, int kind, schema *table)
{
    const char *name = KIND_NAMES[kind];
    const kind_columns found = {kind,
                                names_find_joined(names, name, "_id"),
                                names_find_joined(names, name, "_x"),
                                names_find_joined(names, name, "_y"),
                                names_find_joined(names, name, "_z"),
                                names_find_joined(names, name, "_lane"),
                                names_find_joined(names, name, "_edge")};
    if (found.id != CROWDCUT_NONE && found.x != CROWDCUT_NONE && found.y != CROWDCUT_NONE)
        table->kinds[table->kind_count++] = found;
}

/* SUMO names each column after its XML element and attribute, or else after the attribute alone. */
static crowdcut_status find_sumo_kinds(reading *from, const cells *names, schema *table,
                                       crowdcut_error *err)
{
    const int *column = table->column;
    const bool is_plain = table->separator == ';' && names_find(names, "time") == 0 &&
                          names_find(names, "id") == 1 &&
                          (schema_has(table, ROLE_LANE) || schema_has(table, ROLE_EDGE));
    if (!schema_has(table, ROLE_X) || !schema_has(table, ROLE_ID) ||
        !(is_plain || g_str_has_suffix(from->format, "sumo") ||
          names_find(names, "timestep_time") != CROWDCUT_NONE))
        return CROWDCUT_OK;
    for (int kind = 0; kind < KINDS && !(table->chosen & (1U << ROLE_ID | 1U << ROLE_X)); kind++)
        add_kind(names, kind, table);
    if (table->kind_count == 0)
        table->kinds[table->kind_count++] =
            (kind_columns){KIND_VEHICLE,   column[ROLE_ID],   column[ROLE_X],   column[ROLE_Y],
                           column[ROLE_Z], column[ROLE_LANE], column[ROLE_EDGE]};
    const int lane = table->kinds->lane;
    table->tag_column = names_find_among(names, "|tag|vehicletag|persontag|containertag|");
    /* In a mesoscopic run, vehicles have no lanes either. */
    table->lanes_tell_kind =
        table->kind_count == 1 && lane != CROWDCUT_NONE &&
        (table->kinds->kind != KIND_VEHICLE || any_row_fills(&from->input, table, lane));
    from->spells_kinds |= table->kind_count > 1;
    from->has_z |= table->kinds->z != CROWDCUT_NONE;
    from->format = "csv-sumo";
    from->clock_assumed = false;
    from->seconds_per_step = 1; /* SUMO's default, since its tables do not say */
    from->z_is_height = true;
    if (!from->id_advice)
        from->id_advice =
            g_strdup("if one is a person and one a vehicle, add tag to SUMO's "
                     "--fcd-output.attributes, or let it write XML; else remove one of the rows");
    return kinds_read_weights(from, table->kind_weights, err);
}

/* NetLogo asks its agents in a new random order for each `of`, so two such lists do not line up. */
static crowdcut_status check_netlogo_order(const reading *from, const cells *names,
                                           const schema *table, crowdcut_error *err)
{
    const int x = table->column[ROLE_X];
    if (!table->has_lists || x == CROWDCUT_NONE || x >= table->width ||
        !span_starts_with(names->at[x], "[") || !sample_is_shuffled(&from->input, table))
        return CROWDCUT_OK;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                         "the list '%.*s' is in another order in each row, since NetLogo shuffles "
                         "the agents for each `of`; measure them in one reporter, as [(list who "
                         "xcor ycor)] of turtles",
                         SPAN_SHOWN(names->at[x]));
}

crowdcut_status dialects_apply(reading *from, const cells *names, const heading of[ROLE_COUNT],
                               bool in_comment, schema *table, crowdcut_error *err)
{
    const char *id = of[ROLE_ID].name;
    const heading *x = &of[schema_place(table)];
    if (g_str_equal(from->format, "csv") && in_comment && table->separator == ' ' &&
        *of[ROLE_FRAME].name)
        from->format = "petrack";
    if (g_str_equal(id, "agentid") && g_str_equal(of[ROLE_STEP].name, "step"))
        from->format = "csv-mesa";
    if (g_str_equal(id, "trackid") && g_str_equal(x->name, "positionx")) {
        from->format = "csv-trackmate";
        table->id_may_lack = true; /* a spot that joins no track */
    }
    for (const struct dialect *known = DIALECTS; known < DIALECTS + G_N_ELEMENTS(DIALECTS); known++)
        if (g_str_equal(id, known->id) && g_str_equal(x->name, known->x) &&
            (table->separator == ' ' || !g_str_equal(known->x, "x"))) {
            from->format = known->format;
            from->clock_assumed = false;
            if (!*x->unit)
                reading_state_unit(from, length_unit_named("m"));
        }
    from->z_is_height |= g_str_equal(from->format, "petrack");
    TRY(find_sumo_kinds(from, names, table, err));
    return check_netlogo_order(from, names, table, err);
}
