/* A sector graph that owns its arrays, and grows sector by sector. */
#pragma once

#include <glib.h>

#include "scenarios/ground.h"

typedef struct sector_map {
    crowdcut_graph graph; /* as of the last sector_map_seal */
    GArray *first_path, *first_point, *x, *y, *first_neighbour, *neighbours;
    GArray *links; /* of uint64_t: pairs of neighbours */
    GPtrArray *names;
    GHashTable *by_name; /* to the sector + 1; it has further names for parts of sectors */
    GStringChunk *text;
    const char *note; /* for the user, or NULL */
} sector_map;

/* Counts references. */
sector_map *sector_map_new(bool areas);
sector_map *sector_map_ref(sector_map *self);
void sector_map_unref(sector_map *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sector_map, sector_map_unref)

/* Points go to the latest path, and paths to the latest sector. */
int sector_map_add(sector_map *self, const char *name);
void sector_map_add_point(sector_map *self, double x, double y);
void sector_map_end_path(sector_map *self);
void sector_map_add_outline(sector_map *self, const ground *area);

/* Takes a pair again without harm. */
void sector_map_link(sector_map *self, int a, int b);
void sector_map_name_part(sector_map *self, const char *name, int sector);

/* CROWDCUT_NONE if no sector or part has that name. */
int sector_map_find(const sector_map *self, const char *name);

/* Brings `graph` up to date, and checks it. */
crowdcut_status sector_map_seal(sector_map *self, crowdcut_error *err);
