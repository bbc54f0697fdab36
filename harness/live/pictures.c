#include "harness/live/pictures.h"

#include <inttypes.h>

#include "harness/results/ownership.h"
#include "partitioners/core/status.h"
#include "scenarios/io/file.h"

enum { WIDTH = 1280, HEIGHT = 960 };

bool picture_is_due(const live_terms *terms, const frame *now)
{
    return terms->pictures && !now->between && now->index % terms->picture_every == 0;
}

raster *picture_draw(const scene *shot, int rank)
{
    raster *image = raster_fit(shot->grid, WIDTH, HEIGHT);
    raster_draw(image, shot, rank);
    return image;
}

static char *path_of(const live_terms *terms, int64_t frame_index)
{
    return g_strdup_printf("%s/frame-%07" PRId64 ".png", terms->pictures, frame_index);
}

static GPtrArray *list_pictures(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    for (const char *name = NULL; entries && (name = g_dir_read_name(entries));)
        if (g_regex_match_simple("^frame-\\d{7,}\\.png$", name, G_REGEX_RAW, 0))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    return paths;
}

crowdcut_status picture_save(const raster *image, const live_terms *terms, int64_t frame_index,
                             crowdcut_error *err)
{
    g_autoptr(GBytes) png = NULL;
    TRY(raster_encode(image, &png, err));
    if (frame_index == 0)
        owned_remove_added(terms->pictures);
    g_autofree char *path = path_of(terms, frame_index);
    return owned_add(terms->pictures, strrchr(path, '/') + 1, png, err);
}

crowdcut_status picture_equals_saved(const raster *image, const live_terms *terms,
                                     int64_t frame_index, bool *equal, crowdcut_error *err)
{
    g_autoptr(GBytes) png = NULL;
    g_autoptr(GBytes) saved = NULL;
    g_autofree char *path = path_of(terms, frame_index);
    TRY(raster_encode(image, &png, err));
    TRY(file_read(path, &saved, err));
    *equal = g_bytes_equal(png, saved);
    return CROWDCUT_OK;
}

crowdcut_status picture_prepare_folder(const char *folder, bool force, crowdcut_error *err)
{
    TRY(file_make_folder(folder, err));
    g_autoptr(GPtrArray) earlier = list_pictures(folder);
    if (earlier->len == 0 || force)
        return CROWDCUT_OK;
    return crowdcut_fail(
        err, CROWDCUT_ERR_INPUT,
        "%s holds pictures already; choose another --frames, or replace them with --force", folder);
}
