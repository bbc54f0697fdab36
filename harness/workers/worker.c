#include "harness/workers/worker.h"

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/mpi_session.h"

exit_code worker_main(void)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "crowdcut-worker");
    struct stat file;
    if (fstat(STDIN_FILENO, &file) != 0 || (size_t)file.st_size <= sizeof(batch_watch))
        return EXIT_USAGE;
    const size_t size = (size_t)file.st_size;
    batch_watch *watch = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, STDIN_FILENO, 0);
    if (watch == MAP_FAILED)
        return EXIT_USAGE;

    g_autoptr(GBytes) packed = g_bytes_new(watch + 1, size - sizeof *watch);
    batch work;
    G_GNUC_UNUSED g_autoptr(GPtrArray) owned = batch_unpack(packed, &work);
    watch->status = play_batch(&work, watch, &watch->error);
    watch->finished = true;
    mpi_stop();
    return EXIT_DONE;
}
