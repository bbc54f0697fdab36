/* A run's scenes at a few moments, thinned to a bounded size, for maps and the report's player. */
#pragma once

#include "plots/scene.h"

typedef struct film film;

/* For a movement of `frames` frames. The caller owns the film. */
film *film_create(int64_t frames);
void film_destroy(film *self);

bool film_wants(const film *self, int64_t frame_index);
void film_add(film *self, const scene *scene);

crowdcut_status film_save(const film *self, const char *path, crowdcut_error *err);
crowdcut_status film_load(const char *path, film **out, crowdcut_error *err);
