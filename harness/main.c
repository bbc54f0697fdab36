#include <gsl/gsl_errno.h>
#include <stdio.h>

#include "command_list.h"
#include "harness/cli/command.h"
#include "harness/cli/out_of_memory.h"
#include "harness/live/launch.h"
#include "harness/mpi_session.h"
#include "harness/workers/worker.h"
#include "partitioners/core/status.h"

#define DECLARE(name) extern const command name##_command;
#define ADDRESS(name) &name##_command,
#define NAME(name) #name,

EACH_COMMAND(DECLARE)
static const command *const commands[] = {EACH_COMMAND(ADDRESS) NULL};
static const char *const names[] = {EACH_COMMAND(NAME)};

static void print_help(FILE *stream)
{
    fputs("Usage: crowdcut COMMAND [OPTION...] [ARGUMENT...]\n"
          "Tells which partitioner and settings suit your moving agents, and what they cost.\n\n"
          "Commands:\n",
          stream);
    for (const command *const *each = commands; *each; each++)
        fprintf(stream, "  %-10s  %s\n", (*each)->name, (*each)->summary);
    fputs("\nA SOURCE is a built-in scenario's name, a scenario file or a trace file.\n"
          "`crowdcut COMMAND --help` lists a command's options.\n"
          "Exit status: 0 done, 1 bad input or a failed run, 2 bad usage, 3 a difference found.\n",
          stream);
}

static exit_code dispatch(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_USAGE;
    }
    if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
        print_help(stdout);
        return EXIT_DONE;
    }
    if (g_str_equal(argv[1], "--version")) {
        printf("crowdcut %s\n", CROWDCUT_VERSION);
        return EXIT_DONE;
    }
    if (g_str_equal(argv[1], WORKER_ARGUMENT))
        return worker_main();
    if (g_str_equal(argv[1], RANK_ARGUMENT) && argc == 3)
        return launched_main(argv[2]);
    crowdcut_error err;
    if (mpi_check_launcher(&err) != CROWDCUT_OK)
        return command_finish(CROWDCUT_ERR_PARAM, &err);
    for (const command *const *each = commands; *each; each++)
        if (g_str_equal((*each)->name, argv[1])) {
            settings given = command_parse(*each, argc, argv);
            return (*each)->run(&given);
        }
    return command_finish(fail_unknown(&err, "command", argv[1], names, G_N_ELEMENTS(names)), &err);
}

int main(int argc, char **argv)
{
    gsl_set_error_handler_off();
    out_of_memory_catch(argc > 1 && g_str_equal(argv[1], WORKER_ARGUMENT));
    const exit_code code = dispatch(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        perror("crowdcut: cannot write the output");
        return EXIT_FAILED;
    }
    return (int)code;
}
