/* The pictures of --frames, which the ranks draw together and the check draws again. */
#pragma once

#include "harness/live/terms.h"
#include "plots/raster.h"

bool picture_is_due(const live_terms *terms, const frame *now);

/* The share of one rank, or with CROWDCUT_NONE everything. The caller owns the image. */
raster *picture_draw(const scene *shot, int rank);

/* The file appears whole or not at all. That of frame 0 replaces an earlier run's pictures. */
crowdcut_status picture_save(const raster *image, const live_terms *terms, int64_t frame_index,
                             crowdcut_error *err);

crowdcut_status picture_equals_saved(const raster *image, const live_terms *terms,
                                     int64_t frame_index, bool *equal, crowdcut_error *err);

/* Makes the folder. Without `force`, it refuses one that holds pictures. */
crowdcut_status picture_prepare_folder(const char *folder, bool force, crowdcut_error *err);
