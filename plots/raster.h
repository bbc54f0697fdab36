/* Draws scenes as maps. A pixel holds a key, and the highest key drawn on it wins. So ranks can
 * each draw their own share and combine the images in any order, with raster_merge or as
 * MPI_UINT32_T under MPI_MAX, and get the image of the whole scene. */
#pragma once

#include <glib.h>

#include "plots/scene.h"

typedef struct raster {
    int width, height;
    double dot_radius; /* of an agent, in pixels; must be the same in images that are combined */
    uint32_t *keys;    /* row by row from the top; 0 is blank */
} raster;

/* A blank image, which the caller owns. */
raster *raster_create(int width, int height);
/* The largest that has the world's proportions and fits the given size. */
raster *raster_fit(const grid *world, int width, int height);
/* Accepts NULL. */
void raster_destroy(raster *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(raster, raster_destroy)

/* Draws the walls, and the agents and the sectors or box of one rank, or with CROWDCUT_NONE those
 * of all. Sectors with subscribers are darker. A rank's `subscribers` need be right only for the
 * sectors that it owns; at level agents, any rank may mark any sector. Space is shown in three
 * projections, with the nearest agents in front and boxes as outlines, but without sectors. */
void raster_draw(raster *self, const scene *shown, int rank);

/* Draws a wall given in the source's unit. */
void raster_draw_wall(raster *self, const grid *world, wall piece);

/* Combines `part`, which must fit, with the pixels from (left, top) on. */
void raster_merge(raster *self, const raster *part, int left, int top);

/* The bytes of a PNG file, which the caller owns. */
crowdcut_status raster_encode(const raster *self, GBytes **png, crowdcut_error *err);
