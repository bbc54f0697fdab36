/* JuPedSim's SQLite files, versions 1 to 3. */
#include <inttypes.h>
#include <math.h>
#include <sqlite3.h>
#include <unistd.h>

#include "partitioners/core/status.h"
#include "scenarios/io/file.h"
#include "scenarios/traces/formats/formats.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

static crowdcut_status fail_query(sqlite3 *database, crowdcut_error *err)
{
    const bool damaged = sqlite3_errcode(database) == SQLITE_CORRUPT;
    return crowdcut_fail(err, CROWDCUT_ERR_INPUT, "%s (SQLite says: %s)",
                         damaged ? "the file is truncated or damaged"
                                 : "cannot read it as a JuPedSim trajectory",
                         sqlite3_errmsg(database));
}

static crowdcut_status prepare(sqlite3 *database, const char *sql, sqlite3_stmt **query,
                               crowdcut_error *err)
{
    return sqlite3_prepare_v2(database, sql, -1, query, NULL) == SQLITE_OK
               ? CROWDCUT_OK
               : fail_query(database, err);
}

static bool column_number(sqlite3_stmt *query, int column, double *value)
{
    const int type = sqlite3_column_type(query, column);
    if (type == SQLITE_INTEGER || type == SQLITE_FLOAT)
        return isfinite(*value = sqlite3_column_double(query, column));
    const char *text = (const char *)sqlite3_column_text(query, column);
    *value = NAN;
    return text && span_number(span_of(text), '.', value);
}

static crowdcut_status read_metadata(reading *self, sqlite3 *database, crowdcut_error *err)
{
    static const char *const formats[] = {"jupedsim-v1", "jupedsim-v2", "jupedsim-v3"};
    g_autoptr(sqlite3_stmt) query = NULL;
    TRY(prepare(database,
                "SELECT (SELECT value FROM metadata WHERE key = 'version'),"
                "       (SELECT value FROM metadata WHERE key = 'fps')",
                &query, err));
    if (sqlite3_step(query) != SQLITE_ROW)
        return fail_query(database, err);
    double version = 0;
    double fps = 0;
    if (!column_number(query, 0, &version) || (version != 1 && version != 2 && version != 3))
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "the JuPedSim format version is %g, and crowdcut reads 1 to 3; use a "
                             "newer crowdcut, or export frame,id,x,y as CSV",
                             version);
    self->format = formats[(int)version - 1];
    if (column_number(query, 1, &fps) && fps > 0)
        self->stamps_per_second = fps;
    return CROWDCUT_OK;
}

static crowdcut_status read_geometry(reading *self, sqlite3 *database, crowdcut_error *err)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    TRY(prepare(database,
                "SELECT group_concat(wkt, ' '), count(*)"
                "  FROM (SELECT DISTINCT wkt FROM geometry ORDER BY wkt)",
                &query, err));
    if (sqlite3_step(query) != SQLITE_ROW)
        return fail_query(database, err);
    const char *wkt = (const char *)sqlite3_column_text(query, 0);
    if (!wkt)
        return CROWDCUT_OK;
    TRY(fail_within(err, ground_from_wkt(wkt, &self->ground, err), "table geometry"));
    ground_bounds(self->ground, &self->world);
    self->has_box = true;
    if (sqlite3_column_int(query, 1) > 1)
        reading_note(self, "the geometry changes; the walkable area is all that is ever walkable");
    return CROWDCUT_OK;
}

static bool column_coordinate(sqlite3_stmt *query, int column, double *value)
{
    return column_number(query, column, value) || sqlite3_column_type(query, column) == SQLITE_NULL;
}

static crowdcut_status read_rows(reading *self, sqlite3 *database, crowdcut_error *err)
{
    g_autoptr(sqlite3_stmt) query = NULL;
    TRY(prepare(database, "SELECT frame, id, pos_x, pos_y, rowid FROM trajectory_data", &query,
                err));
    int stepped = 0;
    while ((stepped = sqlite3_step(query)) == SQLITE_ROW) {
        row next = {.line = sqlite3_column_int64(query, 4), .weight = 1, .rank = CROWDCUT_NONE};
        if (!column_number(query, 0, &next.stamp) ||
            sqlite3_column_type(query, 1) != SQLITE_INTEGER ||
            !column_coordinate(query, 2, &next.x) || !column_coordinate(query, 3, &next.y))
            return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                                 "row %" PRId64 " of trajectory_data: frame, id, pos_x or pos_y is "
                                 "not a number",
                                 next.line);
        next.id = (uint64_t)sqlite3_column_int64(query, 1);
        TRY(reading_add(self, &next, 1, err));
    }
    return stepped == SQLITE_DONE ? CROWDCUT_OK : fail_query(database, err);
}

static crowdcut_status read_database(reading *self, const char *name, crowdcut_error *err)
{
    /* An absolute path cannot pass for a URI. A view could compute rows without end. */
    g_autofree char *path = g_canonicalize_filename(name, NULL);
    g_autoptr(sqlite3) database = NULL;
    if (sqlite3_open_v2(path, &database, SQLITE_OPEN_READONLY | SQLITE_OPEN_NOMUTEX, NULL) !=
            SQLITE_OK ||
        sqlite3_db_config(database, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL) != SQLITE_OK)
        return fail_query(database, err);
    self->line_word = "row";
    reading_state_unit(self, length_unit_named("m"));
    TRY(read_metadata(self, database, err));
    TRY(read_geometry(self, database, err));
    return read_rows(self, database, err);
}

crowdcut_status read_jupedsim(reading *self, crowdcut_error *err)
{
    if (!self->input.compressed && !g_str_equal(self->name, "-") &&
        g_file_test(self->name, G_FILE_TEST_IS_REGULAR))
        return read_database(self, self->name, err);

    /* SQLite needs a plain file with a name. */
    g_autofree char *copy = NULL;
    const int descriptor = g_file_open_tmp("crowdcut-XXXXXX", &copy, NULL);
    if (descriptor < 0)
        return fail_write(g_get_tmp_dir(), err);
    close(descriptor);
    crowdcut_status status = input_copy(&self->input, copy, err);
    if (status == CROWDCUT_OK)
        status = read_database(self, copy, err);
    unlink(copy);
    return status;
}
