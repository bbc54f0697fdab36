#include "plots/study/maps.h"

#include "partitioners/core/status.h"
#include "plots/raster.h"
#include "plots/words.h"

enum { SHEET_ROWS = 16, ANIMATION_FRAMES = 40, LABEL_LENGTH = 60 };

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

static double overhead_at(const screening *self, guint index)
{
    return ((const entrant *)self->entrants->pdata[index])->value[METRIC_OVERHEAD].mean;
}

crowdcut_status screening_load(const contest *group, screening **out, crowdcut_error *err)
{
    g_autoptr(screening) self = g_new(screening, 1);
    *self = (screening){.contest = group,
                        .entrants = g_ptr_array_new(),
                        .films = g_ptr_array_new_with_free_func((GDestroyNotify)film_destroy)};
    *out = NULL;
    for (guint i = 0; i < group->entrants->len; i++) {
        entrant *one = group->entrants->pdata[i];
        g_autoptr(film) reel = NULL;
        if (!one->runs->failure && one->runs->film_path)
            TRY(film_load(one->runs->film_path, &reel, err));
        if (!reel || reel->tracks[FILM_MOMENT]->len == 0)
            continue;
        const guint index = self->films->len;
        g_ptr_array_add(self->entrants, one);
        g_ptr_array_add(self->films, g_steal_pointer(&reel));
        if (overhead_at(self, index) < overhead_at(self, self->featured[0]))
            self->featured[0] = index;
        if (overhead_at(self, index) >= overhead_at(self, self->featured[1]))
            self->featured[1] = index;
    }
    if (self->films->len)
        *out = g_steal_pointer(&self);
    return CROWDCUT_OK;
}

void screening_destroy(screening *self)
{
    g_ptr_array_unref(self->entrants);
    g_ptr_array_unref(self->films);
    g_free(self);
}

static grid film_grid(const film_layout *layout, const int *of_cell)
{
    return (grid){.sectors.of_cell = of_cell,
                  .x = {.size = layout->cell_width, .cells = layout->columns},
                  .y = {.size = layout->cell_height, .cells = layout->rows}};
}

static void draw_moment(raster *panel, const film *reel, size_t index)
{
    const film_moment *moment = film_moment_at(reel, index);
    const size_t cells = (size_t)reel->layout.columns * (size_t)reel->layout.rows;
    int of_cell[FILM_CELLS], owner[FILM_CELLS], subscribers[FILM_CELLS];
    bool owned = true;
    for (size_t c = 0; c < cells; c++) {
        const int value = film_values(reel, FILM_CELL)[index * cells + c];
        of_cell[c] = value & FILM_NO_GROUND ? CROWDCUT_NONE : (int)c;
        owner[c] = value & FILM_RANK;
        subscribers[c] = value & FILM_SUBSCRIBED;
        owned = owned && !(value & FILM_UNOWNED);
    }
    uint64_t id[FILM_MOST_AGENTS];
    int32_t x[FILM_MOST_AGENTS], y[FILM_MOST_AGENTS];
    int rank[FILM_MOST_AGENTS];
    for (int64_t i = 0; i < moment->dots; i++) {
        id[i] = (uint64_t)i;
        x[i] = film_values(reel, FILM_X)[moment->first_dot + i];
        y[i] = film_values(reel, FILM_Y)[moment->first_dot + i];
        rank[i] = film_values(reel, FILM_AGENT)[moment->first_dot + i];
    }
    const grid world = film_grid(&reel->layout, of_cell);
    const frame present = {.count = (size_t)moment->dots, .id = id, .x = x, .y = y};
    raster_draw(panel,
                &(scene){.grid = &world,
                         .frame = &present,
                         .agent_rank = rank,
                         .sector_owner = owned ? owner : NULL,
                         .subscribers = subscribers},
                CROWDCUT_NONE);
    for (guint i = 0; i < reel->tracks[FILM_WALL]->len; i += 4) {
        const uint16_t *ends = film_values(reel, FILM_WALL) + i;
        raster_draw_wall(panel, &world, (wall){ends[0], ends[1], ends[2], ends[3]});
    }
}

/* The moment at `share` of the time in which the world is not nearly empty. */
static size_t busy_moment(const film *reel, double share)
{
    const size_t count = reel->tracks[FILM_MOMENT]->len;
    int64_t peak = 0;
    for (size_t i = 0; i < count; i++)
        peak = MAX(peak, film_moment_at(reel, i)->agents);
    size_t first = 0, last = count - 1;
    while (film_moment_at(reel, first)->agents * 20 < peak)
        first++;
    while (film_moment_at(reel, last)->agents * 20 < peak)
        last--;
    return first + (size_t)round(share * (double)(last - first));
}

/* Equal panels in rows and columns, each under room for a label, below a heading. */
typedef struct board {
    int width, height, panel_width, panel_height, gap, label_height;
} board;

static board lay_out(const film *reel, int columns, int rows, board most)
{
    const grid world = film_grid(&reel->layout, NULL);
    g_autoptr(raster) panel =
        raster_fit(&world, (most.width - most.gap) / columns - most.gap, most.panel_height);
    most.panel_width = (most.width - most.gap) / columns - most.gap;
    most.panel_height = panel->height;
    most.height = most.label_height + rows * (most.label_height + panel->height) + most.gap;
    most.height -= most.height % 3; /* so that the PNG shows it pixel for pixel */
    return most;
}

static int panel_left(const board *on, int column)
{
    return on->gap + column * (on->panel_width + on->gap);
}

static int panel_top(const board *on, int row)
{
    return 2 * on->label_height + row * (on->label_height + on->panel_height);
}

static void paste_moment(raster *picture, const board *on, int column, int row, const film *reel,
                         size_t index)
{
    const grid world = film_grid(&reel->layout, NULL);
    g_autoptr(raster) panel = raster_fit(&world, on->panel_width, on->panel_height);
    const int64_t usual_agents = film_moment_at(reel, busy_moment(reel, 0.5))->agents;
    panel->dot_radius = usual_agents < 200 ? 2.2 : 1.1;
    draw_moment(panel, reel, MIN(index, reel->tracks[FILM_MOMENT]->len - 1));
    raster_merge(picture, panel, panel_left(on, column), panel_top(on, row));
}

/* Row -1 is the heading. */
static void label_panel(figure *out, const board *on, int column, int row, const char *text)
{
    const int bottom = row < 0 ? on->label_height : panel_top(on, row);
    figure_quote(out, "set label ", text, LABEL_LENGTH);
    figure_print(out, " at screen %.4f, %.4f front\n", (double)panel_left(on, column) / on->width,
                 1 - (bottom - 0.42 * on->label_height) / on->height);
}

static char *describe_time(const film_moment *moment)
{
    g_autofree char *seconds = words_number(moment->time_s, WORDS_THREE_DIGITS);
    if (isnan(moment->time_s))
        return g_strdup_printf("frame %" G_GINT64_FORMAT, moment->frame);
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

static double aspect(const film *reel)
{
    const film_layout *layout = &reel->layout;
    return layout->columns * layout->cell_width / (layout->rows * layout->cell_height);
}

crowdcut_status maps_sheet(const screening *show, const char *name, figure **out,
                           crowdcut_error *err)
{
    const film *first = show->films->pdata[0];
    const int rows = (int)MIN(show->films->len, SHEET_ROWS);
    const int fitting = CLAMP((int)round(6 / sqrt(aspect(first))), 3, rows > 3 ? 6 : 4);
    const int columns = MIN(fitting, (int)first->tracks[FILM_MOMENT]->len);
    const board on = lay_out(first, columns, rows,
                             (board){.width = SHEET_WIDTH,
                                     .panel_height = SHEET_PANEL_HEIGHT,
                                     .gap = SHEET_GAP,
                                     .label_height = SHEET_LABEL_HEIGHT});
    g_autoptr(figure) sheet = figure_create(name, on.width * 2 / 3, on.height * 2 / 3);
    g_autoptr(raster) picture = raster_create(on.width, on.height);
    sheet->wide = true;
    for (int column = 0; column < columns; column++) {
        const size_t index = busy_moment(first, (double)column / MAX(columns - 1, 1));
        g_autofree char *time = describe_time(film_moment_at(first, index));
        label_panel(sheet, &on, column, -1, time);
        for (int row = 0; row < rows; row++)
            paste_moment(picture, &on, column, row, show->films->pdata[row], index);
    }
    for (int row = 0; row < rows; row++)
        label_panel(sheet, &on, 0, row, ((const entrant *)show->entrants->pdata[row])->label);
    TRY(show_picture(sheet, picture, err));
    *out = g_steal_pointer(&sheet);
    return CROWDCUT_OK;
}

crowdcut_status maps_animation(const screening *show, const char *name, figure **out,
                               crowdcut_error *err)
{
    const film *first = show->films->pdata[0];
    const int panels = show->featured[0] == show->featured[1] ? 1 : 2;
    const int columns = aspect(first) > 2.5 ? 1 : panels;
    const board on = lay_out(first, columns, panels / columns,
                             (board){.width = ANIMATION_WIDTH,
                                     .panel_height = ANIMATION_PANEL_HEIGHT,
                                     .gap = ANIMATION_GAP,
                                     .label_height = ANIMATION_LABEL_HEIGHT});
    g_autoptr(figure) animation = figure_create(name, on.width, on.height);
    animation->animated = true;
    const size_t last = busy_moment(first, 1);
    for (size_t index = 0; index <= last; index += last / ANIMATION_FRAMES + 1) {
        g_autoptr(raster) picture = raster_create(on.width, on.height);
        g_autofree char *time = describe_time(film_moment_at(first, index));
        g_autofree char *heading = g_strconcat(show->contest->title, ", ", time, NULL);
        label_panel(animation, &on, 0, -1, heading);
        for (int p = 0; p < panels; p++) {
            const entrant *one = show->entrants->pdata[show->featured[p]];
            paste_moment(picture, &on, p % columns, p / columns,
                         show->films->pdata[show->featured[p]], index);
            label_panel(animation, &on, p % columns, p / columns, one->label);
        }
        TRY(show_picture(animation, picture, err));
    }
    *out = g_steal_pointer(&animation);
    return CROWDCUT_OK;
}
