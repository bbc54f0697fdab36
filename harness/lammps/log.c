/* A log repeats each command, and again whenever a variable in it has been replaced. So the lines
 * without a $ tell what was in force at each "Loop time". */
#include "harness/lammps/log.h"

#include <stdio.h>

#include "partitioners/core/status.h"
#include "scenarios/traces/text/input.h"

#define GIVEN "given:level=regions"

/* By which share the steps of a log and of its dump may differ. */
static const double STEPS_TOLERANCE = 0.2;

/* "CPU use" leaves out system time, which is most of the waiting under an MPI that yields. So it
 * may count only this share of it, though no core was shared. */
static const double WAITING_SHARE = 0.3;

enum { MOST_WORDS = 16 };

typedef struct reader {
    GArray *runs;
    double cutoff;
    bool echoes, dumps;
    bool cut_by_hand;          /* a `balance` command has moved the cuts */
    const char *grid;          /* "4x1x2" */
    const char *fix, *balance; /* the id of `fix balance`, and the partitioner that it stands for */
} reader;

static const char *intern(char *text)
{
    const char *kept = g_intern_string(text);
    g_free(text);
    return kept;
}

/* `pattern` is words with one space between, and * stands for any. The line may be longer. */
static bool starts(char *const *words, const char *pattern)
{
    for (; *pattern; words++) {
        const size_t size = strcspn(pattern, " ");
        if (!*words || (*pattern != '*' && (strncmp(*words, pattern, size) != 0 || (*words)[size])))
            return false;
        pattern += size + (pattern[size] == ' ');
    }
    return true;
}

static double number(const char *word)
{
    return g_ascii_strtod(word, NULL);
}

/* The words after "fix ID GROUP balance". Weights and an interval of 0 have no counterpart. */
static const char *balancer_of(const reader *self, char *const *words)
{
    const bool shifts = starts(words, "* * shift * * *");
    if (!(shifts || starts(words, "* * rcb")) || !self->grid || number(words[0]) < 1 ||
        g_strv_contains((const char *const *)words, "weight"))
        return GIVEN;
    GString *text = g_string_new(shifts ? "lammps-shift" : "lammps-rcb");
    g_string_append_printf(text, ":grid=%s:interval=%.0f", self->grid, number(words[0]));
    if (number(words[1]) >= 1)
        g_string_append_printf(text, ":trigger=%g", MIN(number(words[1]) - 1, CROWDCUT_MAX_RANKS));
    if (shifts)
        g_string_append_printf(text, ":iterations=%.0f:stop=%g", CLAMP(number(words[4]), 1, 1000),
                               CLAMP(number(words[5]) - 1, 0, CROWDCUT_MAX_RANKS));
    for (const char *axis = "xyz"; shifts && *axis; axis++)
        if (!strchr(words[3], *axis))
            g_string_append_printf(text, ":%c=0", *axis);
    return intern(g_string_free(text, FALSE));
}

static const char *partitioner_of(const reader *self)
{
    if (self->fix)
        return self->balance;
    if (!self->echoes || self->cut_by_hand || !self->grid)
        return GIVEN;
    return intern(g_strconcat("static:level=regions:grid=", self->grid, NULL));
}

static void read_command(reader *self, char *const *words)
{
    if (starts(words, "fix * * balance *")) {
        self->fix = g_intern_string(words[1]);
        self->balance = balancer_of(self, words + 4);
    } else if (starts(words, "unfix *") && g_strcmp0(words[1], self->fix) == 0) {
        self->fix = NULL;
        self->cut_by_hand = true;
    } else if (starts(words, "clear")) {
        *self = (reader){.runs = self->runs};
    }
    self->cut_by_hand |= starts(words, "balance *");
    self->echoes |= starts(words, "run *");
    self->dumps = starts(words, "dump *") || (self->dumps && !starts(words, "undump *"));
}

static void read_report(reader *self, char *const *words)
{
    lammps_run *last = self->runs->len ? &g_array_index(self->runs, lammps_run, self->runs->len - 1)
                                       : &(lammps_run){0};
    if (starts(words, "* by * by * MPI processor grid")) {
        self->grid = intern(g_strjoin("x", words[0], words[2], words[4], NULL));
    } else if (starts(words, "ghost atom cutoff = *")) {
        self->cutoff = number(words[4]);
    } else if (starts(words, "Loop time of * on * procs for * steps with * atoms")) {
        const lammps_run run = {.ranks = (int)CLAMP(number(words[5]), 0, INT_MAX),
                                .atoms = number(words[11]),
                                .steps = number(words[8]),
                                .cutoff = self->cutoff,
                                .partitioner = partitioner_of(self),
                                .loop_s = number(words[3]),
                                .dumped = self->dumps};
        g_array_append_val(self->runs, run);
    } else if (starts(words, "Minimization stats:")) {
        last->steps = 0;
    } else if (starts(words, "* CPU use with")) {
        last->lost_s = last->loop_s * (1 - number(words[0]) / 100);
    } else if (starts(words, "Pair * * *")) {
        last->pair_s += number(words[2]);
        const double busy = number(words[3]) > 0 ? number(words[2]) / number(words[3]) : 1;
        const double usual = busy + WAITING_SHARE * (1 - busy);
        last->lost_s = MAX(0, last->loop_s - (last->loop_s - last->lost_s) / usual);
    } else if (starts(words, "Neigh * *")) {
        last->list_s = number(words[2]);
        last->pair_s += number(words[2]);
    } else if (starts(words, "Neighbor list builds = *")) {
        last->builds = number(words[4]);
    } else if (starts(words, "Comm * *")) {
        last->comm_s = number(words[1]);
    } else if (starts(words, "Output * *")) {
        const double rest_s = MAX(0, last->loop_s - number(words[2]));
        last->lost_s *= rest_s > 0 ? rest_s / last->loop_s : 0;
        last->loop_s = rest_s;
    }
}

static void read_line(reader *self, span line)
{
    g_autofree char *text = g_strndup(line.at, line.size);
    text[strcspn(text, "#")] = '\0';
    if (strchr(text, '$'))
        return;
    char *words[MOST_WORDS + 1] = {0};
    char *rest = text;
    for (int w = 0; w < MOST_WORDS && (words[w] = strtok_r(rest, " |\t\r\n", &rest));)
        w++;
    read_command(self, words);
    read_report(self, words);
}

static crowdcut_status read_runs(reader *self, input *file, const char *path, crowdcut_error *err)
{
    TRY(input_open(file, path, err));
    TRY(input_start_text(file, err));
    for (span line = span_of("\n"); line.size > 0;) {
        read_line(self, line);
        TRY(input_take_line(file, &line, err));
    }
    return CROWDCUT_OK;
}

bool lammps_is_log(const char *path)
{
    input file;
    crowdcut_error err;
    const bool is_log = !g_str_equal(path, "-") && input_open(&file, path, &err) == CROWDCUT_OK &&
                        input_start_text(&file, &err) == CROWDCUT_OK &&
                        (span_starts_with(file.unread, "LAMMPS (") ||
                         g_strstr_len(file.unread.at, (gssize)file.unread.size, "Loop time of "));
    if (!g_str_equal(path, "-"))
        input_close(&file);
    return is_log;
}

static crowdcut_status add_up(const GArray *runs, double steps, lammps_run *sum,
                              crowdcut_error *err)
{
    const lammps_run *first = (const void *)runs->data;
    bool dumped = false;
    for (guint r = 0; r < runs->len; r++)
        dumped |= first[r].dumped && first[r].steps > 0;
    *sum = (lammps_run){0};
    for (guint r = runs->len; r-- > 0 && sum->steps < steps;) {
        const lammps_run *run = &first[r];
        if (!(run->steps > 0) || run->dumped != dumped)
            continue;
        if (sum->steps > 0 && (sum->partitioner != run->partitioner || sum->ranks != run->ranks) &&
            sum->steps >= (1 - STEPS_TOLERANCE) * steps)
            break;
        const lammps_run later = *sum;
        *sum = *run;
        sum->steps += later.steps;
        sum->loop_s += later.loop_s;
        sum->pair_s += later.pair_s;
        sum->list_s += later.list_s;
        sum->builds += later.builds;
        sum->comm_s += later.comm_s;
        sum->lost_s += later.lost_s;
        sum->atoms = later.steps > 0 ? later.atoms : run->atoms;
        if (later.steps > 0 && later.partitioner != run->partitioner)
            sum->partitioner = g_intern_static_string(GIVEN);
    }
    if (!(sum->steps > 0 && sum->loop_s > 0) || sum->ranks < 1 || sum->ranks > CROWDCUT_MAX_RANKS)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "it has no \"Loop time\" of a run on 1 to %d ranks; give the log of a "
                             "job that finished",
                             CROWDCUT_MAX_RANKS);
    if (fabs(sum->steps - steps) > STEPS_TOLERANCE * sum->steps)
        return crowdcut_fail(err, CROWDCUT_ERR_INPUT,
                             "it times %.0f steps, and its dump covers %.0f; give the log and the "
                             "dump of the same steps",
                             sum->steps, steps);
    return CROWDCUT_OK;
}

crowdcut_status lammps_log_read(const char *path, double steps, lammps_run *out,
                                crowdcut_error *err)
{
    g_autoptr(GArray) runs = g_array_new(FALSE, FALSE, sizeof(lammps_run));
    input file;
    crowdcut_status status = read_runs(&(reader){.runs = runs}, &file, path, err);
    input_close(&file);
    if (status == CROWDCUT_OK)
        status = add_up(runs, steps, out, err);
    return fail_within(err, status, path);
}
