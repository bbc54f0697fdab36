#include "plots/study/maps.h"

#include "partitioners/core/status.h"
#include "partitioners/levels/level.h"
#include "plots/words.h"

enum { ANIMATION_FRAMES = 40, LABEL_LENGTH = 80 };

/* In pixels of the picture under the labels. */
enum {
    SHEET_WIDTH = 1080,
    SHEET_PANEL_HEIGHT = 260,
    SHEET_GAP = 8,
    SHEET_LABEL_HEIGHT = 32,
    ANIMATION_WIDTH = 720,
    ANIMATION_PANEL_HEIGHT = 340,
    ANIMATION_GAP = 10,
    ANIMATION_LABEL_HEIGHT = 24
};

static const configuration *configuration_at(const case_films *self, guint index)
{
    return self->configurations->pdata[index];
}

bool case_films_leads(const case_films *self, guint index)
{
    const configuration *one = configuration_at(self, index);
    return self->group->verdicts[one->runs->level].leader == one;
}

static crowdcut_status load_films(case_films *self, bool leaders, crowdcut_error *err)
{
    const GPtrArray *all = self->group->configurations;
    for (guint i = 0; i < all->len; i++) {
        configuration *one = all->pdata[i];
        g_autoptr(film) movie = NULL;
        if (!one->failure && one->runs->film_path &&
            leaders == (self->group->verdicts[one->runs->level].leader == one))
            TRY(film_load(one->runs->film_path, &movie, err));
        if (!movie || film_length(movie) == 0)
            continue;
        g_ptr_array_add(self->configurations, one);
        g_ptr_array_add(self->films, g_steal_pointer(&movie));
    }
    return CROWDCUT_OK;
}

crowdcut_status case_films_load(const study_case *group, bool leaders_only, case_films **out,
                                crowdcut_error *err)
{
    g_autoptr(case_films) self = g_new(case_films, 1);
    *self = (case_films){.group = group,
                         .configurations = g_ptr_array_new(),
                         .films = g_ptr_array_new_with_free_func((GDestroyNotify)film_destroy)};
    *out = NULL;
    TRY(load_films(self, true, err));
    if (!leaders_only)
        TRY(load_films(self, false, err));
    if (self->films->len)
        *out = g_steal_pointer(&self);
    return CROWDCUT_OK;
}

guint case_films_contrast(const case_films *self, guint among)
{
    for (guint i = among - 1; i > 0; i--)
        if (configuration_at(self, i)->runs->level == configuration_at(self, 0)->runs->level)
            return i;
    return MIN(1, among - 1);
}

void case_films_destroy(case_films *self)
{
    g_ptr_array_unref(self->configurations);
    g_ptr_array_unref(self->films);
    g_free(self);
}

/* The snapshot at `share` of the time in which the world is not nearly empty. */
static size_t busy_snapshot(const film *movie, double share)
{
    const size_t count = film_length(movie);
    int64_t peak = 0;
    for (size_t i = 0; i < count; i++)
        peak = MAX(peak, film_snapshot_at(movie, i)->agents);
    size_t first = 0, last = count - 1;
    while (film_snapshot_at(movie, first)->agents * 20 < peak)
        first++;
    while (film_snapshot_at(movie, last)->agents * 20 < peak)
        last--;
    return first + (size_t)round(share * (double)(last - first));
}

/* Equal panels in rows and columns, each under room for a label, below a heading. */
typedef struct panel_grid {
    int width, height, panel_width, panel_height, gap, label_height;
} panel_grid;

static panel_grid arrange(const film *movie, int columns, int rows, panel_grid most)
{
    const grid world = film_world(movie);
    g_autoptr(raster) panel =
        raster_fit(&world, (most.width - most.gap) / columns - most.gap, most.panel_height);
    most.panel_width = (most.width - most.gap) / columns - most.gap;
    most.panel_height = panel->height;
    most.height = most.label_height + rows * (most.label_height + panel->height) + most.gap;
    most.height -= most.height % 3; /* so that the PNG shows it pixel for pixel */
    return most;
}

static int panel_left(const panel_grid *on, int column)
{
    return on->gap + column * (on->panel_width + on->gap);
}

static int panel_top(const panel_grid *on, int row)
{
    return 2 * on->label_height + row * (on->label_height + on->panel_height);
}

static void paste_snapshot(raster *picture, const panel_grid *on, int column, int row,
                           const film *movie, size_t index)
{
    const grid world = film_world(movie);
    g_autoptr(raster) panel = raster_fit(&world, on->panel_width, on->panel_height);
    const int64_t usual_agents = film_snapshot_at(movie, busy_snapshot(movie, 0.5))->agents;
    panel->dot_radius = usual_agents < 200 ? 2.2 : 1.1;
    film_draw(movie, MIN(index, film_length(movie) - 1), panel);
    raster_merge(picture, panel, panel_left(on, column), panel_top(on, row));
}

/* Row -1 is the heading. */
static void label_panel(figure *out, const panel_grid *on, int column, int row, const char *text)
{
    const int bottom = row < 0 ? on->label_height : panel_top(on, row);
    figure_quote(out, "set label ", text, LABEL_LENGTH);
    figure_print(out, " at screen %.4f, %.4f front\n", (double)panel_left(on, column) / on->width,
                 1 - (bottom - 0.42 * on->label_height) / on->height);
}

static const char *describe_film(const case_films *show, guint index)
{
    const configuration *one = configuration_at(show, index);
    return interned("%s (%s level %s)", one->label,
                    case_films_leads(show, index) &&
                            show->group->verdicts[one->runs->level].runner_up
                        ? "the best at"
                        : "at",
                    level_name(one->runs->level));
}

static char *describe_time(const film_snapshot *snapshot)
{
    g_autofree char *seconds = words_number(snapshot->time_s, WORDS_THREE_DIGITS);
    if (isnan(snapshot->time_s))
        return g_strdup_printf("frame %" G_GINT64_FORMAT, snapshot->frame);
    return g_strconcat(seconds, " s", NULL);
}

static crowdcut_status show_picture(figure *out, const raster *picture, crowdcut_error *err)
{
    GBytes *png = NULL;
    TRY(raster_encode(picture, &png, err));
    figure_print(out,
                 "set pixmap 1 picture(%u) at screen 0, 0 size screen 1, 1 behind\n"
                 "unset border\nunset tics\nplot [0:1] [0:1] -1 notitle\nunset label\n",
                 out->pictures->len);
    g_ptr_array_add(out->pictures, png);
    return CROWDCUT_OK;
}

static double aspect(const film *movie)
{
    const grid world = film_world(movie);
    const viewport space = viewport_of(&world);
    const projections all = viewport_project(&space);
    return all.width / all.height;
}

crowdcut_status maps_sheet(const case_films *show, const char *name, figure **out,
                           crowdcut_error *err)
{
    const film *first = show->films->pdata[0];
    const int rows = (int)MIN(show->films->len, MAPS_MOST_ROWS);
    const int most = aspect(first) < 0.5 ? 8 : rows > 3 && first->header.dimensions == 2 ? 6 : 4;
    const int fitting = CLAMP((int)round(6 / sqrt(aspect(first))), 3, most);
    const int columns = MIN(fitting, (int)film_length(first));
    const panel_grid on = arrange(first, columns, rows,
                                  (panel_grid){.width = SHEET_WIDTH,
                                               .panel_height = SHEET_PANEL_HEIGHT,
                                               .gap = SHEET_GAP,
                                               .label_height = SHEET_LABEL_HEIGHT});
    g_autoptr(figure) sheet = figure_create(name, on.width * 2 / 3, on.height * 2 / 3);
    g_autoptr(raster) picture = raster_create(on.width, on.height);
    sheet->wide = true;
    for (int column = 0; column < columns; column++) {
        const size_t index = busy_snapshot(first, (double)column / MAX(columns - 1, 1));
        g_autofree char *time = describe_time(film_snapshot_at(first, index));
        label_panel(sheet, &on, column, -1, time);
        for (int row = 0; row < rows; row++)
            paste_snapshot(picture, &on, column, row, show->films->pdata[row], index);
    }
    for (int row = 0; row < rows; row++)
        label_panel(sheet, &on, 0, row, describe_film(show, (guint)row));
    TRY(show_picture(sheet, picture, err));
    *out = g_steal_pointer(&sheet);
    return CROWDCUT_OK;
}

crowdcut_status maps_animation(const case_films *show, const char *name, figure **out,
                               crowdcut_error *err)
{
    const film *first = show->films->pdata[0];
    const guint featured[] = {0, case_films_contrast(show, show->films->len)};
    const int panels = featured[1] ? 2 : 1;
    const int columns = aspect(first) > 2.5 ? 1 : panels;
    const panel_grid on = arrange(first, columns, panels / columns,
                                  (panel_grid){.width = ANIMATION_WIDTH,
                                               .panel_height = ANIMATION_PANEL_HEIGHT,
                                               .gap = ANIMATION_GAP,
                                               .label_height = ANIMATION_LABEL_HEIGHT});
    g_autoptr(figure) animation = figure_create(name, on.width, on.height);
    animation->animated = true;
    const size_t last = busy_snapshot(first, 1);
    for (size_t index = 0; index <= last; index += last / ANIMATION_FRAMES + 1) {
        g_autoptr(raster) picture = raster_create(on.width, on.height);
        g_autofree char *time = describe_time(film_snapshot_at(first, index));
        g_autofree char *heading = g_strconcat(show->group->title, ", ", time, NULL);
        label_panel(animation, &on, 0, -1, heading);
        for (int p = 0; p < panels; p++) {
            paste_snapshot(picture, &on, p % columns, p / columns, show->films->pdata[featured[p]],
                           index);
            label_panel(animation, &on, p % columns, p / columns, describe_film(show, featured[p]));
        }
        TRY(show_picture(animation, picture, err));
    }
    *out = g_steal_pointer(&animation);
    return CROWDCUT_OK;
}
