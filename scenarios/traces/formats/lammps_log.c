/* A log lies in the dump's folder, or in the one above, as with post/. It is the dump's if one of
 * its dump commands names the file. Failing that, as for screen output or a renamed dump, it must
 * report the same number of atoms. Logs that disagree give no view. Only one that names the dump
 * gives the ranks and the interval, since a job is often run on several counts. */
#include "scenarios/traces/formats/lammps_log.h"

#include <fnmatch.h>

#include "scenarios/io/file.h"

typedef enum evidence { UNRELATED, SAME_ATOMS, NAMES_DUMP } evidence;

typedef struct finding {
    evidence strength;
    double cutoff;   /* NAN if there is none, or logs disagree */
    int ranks;       /* 0 likewise */
    double interval; /* of `fix balance`; likewise */
    char *log;
} finding;

/* As "dump 1 all custom 100 post/dump.*.gz id x y". The file may have been packed since. */
static bool names_dump(const char *line, const char *dump)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s+", line, G_REGEX_RAW, 0);
    if (g_strv_length(words) < 6 || !g_str_equal(words[0], "dump"))
        return false;
    g_autofree char *pattern = g_strdelimit(g_path_get_basename(words[5]), "%", '*');
    g_autofree char *packed = g_strconcat(pattern, ".@(gz|xz|zst|bz2)", NULL);
    return fnmatch(pattern, dump, 0) == 0 || fnmatch(packed, dump, FNM_EXTMATCH) == 0;
}

/* As "3 by 2 by 1 MPI processor grid". The loop time's "procs" would count threads too. */
static int count_ranks(const char *line)
{
    g_auto(GStrv) factors = g_strsplit(line, " by ", -1);
    double ranks = 1;
    for (char **factor = factors; *factor; factor++)
        ranks *= g_ascii_strtod(*factor, NULL);
    return ranks >= 1 && ranks <= CROWDCUT_MAX_RANKS ? (int)ranks : 0;
}

/* As "fix 1 all balance 1000 1.1 rcb"; 0 for any other line. */
static double balance_interval(const char *line)
{
    g_auto(GStrv) words = g_regex_split_simple("\\s+", line, G_REGEX_RAW, 0);
    const bool balances = g_strv_length(words) > 4 && g_str_equal(words[3], "balance");
    return balances ? g_ascii_strtod(words[4], NULL) : 0;
}

static finding read_log(const char *path, const char *dump, double atoms)
{
    static const char CUTOFF[] = "ghost atom cutoff = ";
    finding found = {.cutoff = NAN};
    input log;
    span line = {0};
    bool more = input_open(&log, path, NULL) == CROWDCUT_OK &&
                input_start_text(&log, NULL) == CROWDCUT_OK &&
                memmem(log.unread.at, MIN(log.unread.size, 4096), "LAMMPS (", 8);
    g_autofree char *count = g_strdup_printf(" steps with %.0f atoms", atoms);
    while (more && input_take_line(&log, &line, NULL) == CROWDCUT_OK && line.size > 0) {
        line = span_trim(span_take_line(&line));
        if (line.size == 0 || !(strchr("dfgL", line.at[0]) || g_ascii_isdigit(line.at[0])))
            continue;
        g_autofree char *text = g_strndup(line.at, line.size);
        if (g_str_has_prefix(text, CUTOFF))
            found.cutoff = g_ascii_strtod(text + strlen(CUTOFF), NULL);
        else if (g_str_has_suffix(text, " MPI processor grid"))
            found.ranks = count_ranks(text);
        else if (g_str_has_prefix(text, "fix") && balance_interval(text) > 0)
            found.interval = balance_interval(text);
        else if (g_str_has_suffix(text, count))
            found.strength = MAX(found.strength, SAME_ATOMS);
        else if (g_str_has_prefix(text, "dump") && names_dump(text, dump))
            found.strength = NAMES_DUMP;
    }
    input_close(&log);
    return found;
}

/* The paths of what may be logs in a folder. */
static GPtrArray *list_logs(const char *folder, const char *dump)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *family = filename_masked(dump, ~0U, "#");
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        if (!(strcasestr(name, "log") || strcasestr(name, "out") || strcasestr(name, "screen")))
            continue;
        g_autofree char *own_family = filename_masked(name, ~0U, "#");
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!g_str_equal(own_family, family) && g_file_test(path, G_FILE_TEST_IS_REGULAR))
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return paths;
}

char *lammps_log_survey(const char *dump_path)
{
    GString *found = g_string_new(NULL);
    g_autofree char *dump = g_path_get_basename(dump_path);
    g_autofree char *folder = g_path_get_dirname(dump_path);
    g_autofree char *above = g_build_filename(folder, "..", NULL);
    for (int up = 0; up < 2; up++) {
        g_autoptr(GPtrArray) paths = list_logs(up ? above : folder, dump);
        for (guint i = 0; i < paths->len; i++) {
            const finding log = read_log(paths->pdata[i], dump, NAN);
            g_autofree char *state = file_state(paths->pdata[i]);
            if (!isnan(log.cutoff))
                g_string_append_printf(found, "%s %a %s\n", (char *)paths->pdata[i], log.cutoff,
                                       state);
        }
    }
    return g_string_free(found, FALSE);
}

static void search_folder(const char *folder, const char *dump, double atoms, evidence least,
                          finding *best)
{
    g_autoptr(GPtrArray) paths = list_logs(folder, dump);
    for (guint i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        const char *name = strrchr(path, '/') + 1;
        const finding found = read_log(path, dump, atoms);
        if (found.strength < MAX(least, best->strength) ||
            !(found.cutoff > 0 && isfinite(found.cutoff)))
            continue;
        const bool is_equal = found.strength == best->strength;
        best->cutoff = is_equal && found.cutoff != best->cutoff ? NAN : found.cutoff;
        best->ranks = is_equal && found.ranks != best->ranks ? 0 : found.ranks;
        best->interval = is_equal && found.interval != best->interval ? 0 : found.interval;
        best->strength = found.strength;
        if (!is_equal || strcmp(name, best->log) < 0) {
            g_free(best->log);
            best->log = g_strdup(name);
        }
    }
}

void lammps_log_consult(reading *from, double atoms)
{
    finding best = {.cutoff = NAN};
    if (g_file_test(from->name, G_FILE_TEST_IS_REGULAR)) {
        g_autofree char *dump = g_path_get_basename(from->name);
        g_autofree char *folder = g_path_get_dirname(from->name);
        g_autofree char *above = g_build_filename(folder, "..", NULL);
        search_folder(folder, dump, atoms, SAME_ATOMS, &best);
        if (best.strength == UNRELATED)
            search_folder(above, dump, atoms, NAMES_DUMP, &best);
    }
    g_autofree char *log = best.log;
    if (best.strength == NAMES_DUMP && from->has_ranks) {
        from->ranks = best.ranks;
        from->call_ticks = isfinite(best.interval) ? best.interval : 0;
    }
    from->has_view = best.cutoff > 0 && !from->options->has_view;
    if (!from->has_view)
        return;
    from->world.view = best.cutoff / (from->unit ? from->unit->per_metre : 1);
    reading_note(from, "view %g is the ghost cutoff in %s; --view sets it", from->world.view, log);
}
