/* Linked round examples/particles.c with the linker's --wrap, to measure it unchanged. Under
 * SimGrid each simulated rank has its own copy of these variables, and MPI_Wtime is the simulated
 * clock.
 *
 * Prints the mean seconds of a tick and of a call of the algorithm, the first aside, and the most
 * bytes that any rank had allocated. $EVERY is the frames between calls. With $TRACE, one rank
 * writes its particles to that file instead. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>

#include "partitioners/crowdcut_mpi.h"

static double held_bytes, most_bytes, start_s, call_s;
static long frames, calls;
static FILE *trace;

static void *count_bytes(void *block, int sign)
{
    held_bytes += sign * (double)malloc_usable_size(block);
    most_bytes = held_bytes > most_bytes ? held_bytes : most_bytes;
    return block;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker dictates these names. */
void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
crowdcut_status __real_crowdcut_partitioner_assign(crowdcut_partitioner *self,
                                                   const crowdcut_agents *agents,
                                                   crowdcut_assignment *out, crowdcut_error *err);
void __real_crowdcut_partitioner_destroy(crowdcut_partitioner *self);

void *__wrap_malloc(size_t size)
{
    return count_bytes(__real_malloc(size), +1);
}

void *__wrap_calloc(size_t count, size_t size)
{
    return count_bytes(__real_calloc(count, size), +1);
}

void *__wrap_aligned_alloc(size_t alignment, size_t size)
{
    return count_bytes(__real_aligned_alloc(alignment, size), +1);
}

void *__wrap_realloc(void *block, size_t size)
{
    return count_bytes(__real_realloc(count_bytes(block, -1), size), +1);
}

void __wrap_free(void *block)
{
    __real_free(count_bytes(block, -1));
}

crowdcut_status __wrap_crowdcut_partitioner_assign(crowdcut_partitioner *self,
                                                   const crowdcut_agents *agents,
                                                   crowdcut_assignment *out, crowdcut_error *err)
{
    if (frames == 0 && getenv("TRACE") && (trace = fopen(getenv("TRACE"), "w")))
        fputs("frame,id,x,y\n", trace);
    for (size_t i = 0; trace && i < agents->count; i++)
        fprintf(trace, "%ld,%llu,%.3f,%.3f\n", frames, (unsigned long long)agents->id[i],
                agents->x[i], agents->y[i]);

    /* The call's own time starts when the last rank has come. */
    const bool timed = frames > 0 && frames % strtol(getenv("EVERY"), NULL, 10) == 0;
    if (timed || frames == 1)
        MPI_Barrier(MPI_COMM_WORLD);
    const double before_s = MPI_Wtime();
    start_s = frames++ == 1 ? before_s : start_s;
    const crowdcut_status status = __real_crowdcut_partitioner_assign(self, agents, out, err);
    call_s += timed ? MPI_Wtime() - before_s : 0;
    calls += timed;
    return status;
}

void __wrap_crowdcut_partitioner_destroy(crowdcut_partitioner *self)
{
    double most[] = {(MPI_Wtime() - start_s) / (double)(frames - 1),
                     call_s / (double)(calls + !calls), most_bytes};
    int rank = 0;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Allreduce(MPI_IN_PLACE, most, 3, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
    if (rank == 0)
        printf("measured %g %g %g\n", most[0], most[1], most[2]);
    if (trace)
        fclose(trace);
    __real_crowdcut_partitioner_destroy(self);
}
/* NOLINTEND(bugprone-reserved-identifier) */
