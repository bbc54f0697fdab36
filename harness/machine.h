/* The machine that this process runs on. */
#pragma once

/* The memory that is free, within the limits of a container, a batch job and `ulimit -m`. */
double machine_memory_bytes(void);

/* "host: processor". The caller releases it with g_free. */
char *machine_describe(void);
