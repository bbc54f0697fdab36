/* Open MPI's start leaks from modules that it later unloads, which no suppression can name. */
#include <mpi.h>
#include <sanitizer/asan_interface.h>
#include <sanitizer/lsan_interface.h>

/* The ranks of `live` start with a library of ours before ASan's. */
const char *__asan_default_options(void) /* NOLINT(bugprone-reserved-identifier) */
{
    return "verify_asan_link_order=0";
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    __lsan_disable();
    const int status = PMPI_Init_thread(argc, argv, required, provided);
    __lsan_enable();
    return status;
}

/* Checks now, in place of at exit, while what MPI's own threads hold is still reachable. */
int MPI_Finalize(void)
{
    __lsan_do_leak_check();
    return PMPI_Finalize();
}
