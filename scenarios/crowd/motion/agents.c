#include "scenarios/crowd/motion/agents.h"

#include <string.h>

static void set_capacity(agents *self, size_t capacity)
{
    self->capacity = capacity;
#define RESIZE(type, name) self->name = g_renew(type, self->name, capacity);
    AGENT_COLUMNS(RESIZE)
}

static void move_run(agents *self, size_t to, size_t from, size_t count)
{
#define MOVE(type, name) memmove(self->name + to, self->name + from, count * sizeof(type));
    if (count > 0) {
        AGENT_COLUMNS(MOVE)
    }
}

void agents_clear(agents *self)
{
    self->count = 0;
    set_capacity(self, 0);
}

static size_t count_below(const uint64_t *ids, size_t count, uint64_t id)
{
    size_t low = 0;
    while (count > low && ids[count - 1] > id) {
        const size_t middle = low + (count - low) / 2;
        if (ids[middle] < id)
            low = middle + 1;
        else
            count = middle;
    }
    return count;
}

void agents_insert(agents *self, const agent *arrivals, size_t count)
{
    size_t unmoved = self->count;
    self->count += count;
    if (self->count > self->capacity)
        set_capacity(self, self->count + self->count / 4);
    for (; count > 0; count--) {
        const size_t below = count_below(self->id, unmoved, arrivals[count - 1].id);
        move_run(self, below + count, below, unmoved - below);
        agents_set(self, below + count - 1, &arrivals[count - 1]);
        unmoved = below;
    }
}

void agents_remove(agents *self, const size_t *indices, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t end = i + 1 < count ? indices[i + 1] : self->count;
        move_run(self, indices[i] - i, indices[i] + 1, end - indices[i] - 1);
    }
    self->count -= count;
    if (self->count < self->capacity / 4)
        set_capacity(self, 2 * self->count);
}
