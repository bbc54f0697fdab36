/* A page asks for `state?after=N`, and is answered when there is a newer snapshot, or after a
 * second. It asks again once it has drawn that, so a slow page simply gets fewer. It steers by
 * posting to `pause`, `resume`, `step` and `stop`. A pause lasts only while some page keeps asking.
 */
#include "harness/live/watch/server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <sys/random.h>

#include "reports/study/player.h"

extern const char page_style[], page_player[], page_player_script[], watch_page[], watch_script[];

enum { SECRET_BYTES = 16, MOST_CONNECTIONS = 64, IDLE_CONNECTION_S = 10 };
enum { ANSWER_WITHIN_US = 1000000, PAUSE_LAPSES_US = 5000000, LAST_FETCH_US = 500000 };

/* Counted by references, since it may be replaced while it is being packed. */
typedef struct snapshot {
    film *film;
    json_t *facts;
} snapshot;

struct watch_server {
    struct MHD_Daemon *daemon;
    char *label, *page, *prefix, *address;

    GMutex lock; /* on all below */
    GCond changed;
    snapshot *latest;
    int64_t serial, served; /* of the latest snapshot, and of the latest that was fetched */
    int waiting;            /* requests for the next */
    int64_t asked_us;       /* when a page last did; 0 if none has */
    bool paused, stopped, closing;
    int steps;
};

static void clear_snapshot(void *data)
{
    film_destroy(((snapshot *)data)->film);
    json_decref(((snapshot *)data)->facts);
}

static void release_snapshot(snapshot *self)
{
    if (self)
        g_atomic_rc_box_release_full(self, clear_snapshot);
}

/* ---- The server's threads ---- */

static enum MHD_Result answer(struct MHD_Connection *connection, unsigned code, const char *type,
                              const char *text)
{
    static const char *const HEADERS[][2] = {
        {"Cache-Control", "no-store"},
        {"Referrer-Policy", "no-referrer"},
        {"X-Content-Type-Options", "nosniff"},
        {"Content-Security-Policy", "default-src 'self'; img-src data:; frame-ancestors 'none'"}};
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(text), (void *)text, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, "Content-Type", type);
    for (size_t h = 0; h < G_N_ELEMENTS(HEADERS); h++)
        MHD_add_response_header(response, HEADERS[h][0], HEADERS[h][1]);
    const enum MHD_Result queued = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return queued;
}

static enum MHD_Result answer_empty(struct MHD_Connection *connection, unsigned code)
{
    return answer(connection, code, "text/plain", "");
}

/* NULL if there is none in time. */
static snapshot *await_snapshot(watch_server *self, int64_t after, int64_t *serial)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    self->asked_us = g_get_monotonic_time();
    const int64_t deadline_us = self->asked_us + ANSWER_WITHIN_US;
    self->waiting++;
    while (self->serial <= after && !self->closing &&
           g_cond_wait_until(&self->changed, &self->lock, deadline_us))
        continue;
    self->waiting--;
    *serial = self->serial;
    return self->latest && self->serial > after ? g_atomic_rc_box_acquire(self->latest) : NULL;
}

static enum MHD_Result answer_state(watch_server *self, struct MHD_Connection *connection,
                                    void **request)
{
    const char *after = MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "after");
    int64_t serial = 0;
    snapshot *shown = await_snapshot(self, after ? g_ascii_strtoll(after, NULL, 10) : 0, &serial);
    if (!shown)
        return answer_empty(connection, MHD_HTTP_NO_CONTENT);
    json_auto_t *state = json_deep_copy(shown->facts);
    json_object_set_new(state, "serial", json_integer(serial));
    json_object_set_new(state, "films", player_single(shown->film, self->label));
    release_snapshot(shown);
    *request = g_memdup2(&serial, sizeof serial);
    g_autofree char *text = json_dumps(state, JSON_COMPACT);
    return answer(connection, MHD_HTTP_OK, "application/json", text);
}

/* `request` holds the serial of the snapshot that was sent, if any. */
static void note_served(void *context, G_GNUC_UNUSED struct MHD_Connection *connection,
                        void **request, G_GNUC_UNUSED enum MHD_RequestTerminationCode reason)
{
    watch_server *self = context;
    g_autofree int64_t *serial = g_steal_pointer(request);
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    self->served = MAX(self->served, serial ? *serial : 0);
    g_cond_broadcast(&self->changed);
}

static bool obey(watch_server *self, const char *command)
{
    const bool step = g_str_equal(command, "step");
    const bool pause = step || g_str_equal(command, "pause");
    const bool stop = g_str_equal(command, "stop");
    if (!pause && !stop && !g_str_equal(command, "resume"))
        return false;
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    self->asked_us = g_get_monotonic_time();
    self->steps = step ? self->steps + self->paused : 0;
    self->paused = pause;
    self->stopped |= stop;
    return true;
}

/* Takes as long wherever the first wrong letter is. */
static bool has_prefix(const char *url, const char *prefix)
{
    if (strlen(url) < strlen(prefix))
        return false;
    int differences = 0;
    for (size_t i = 0; prefix[i]; i++)
        differences |= url[i] ^ prefix[i];
    return differences == 0;
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *url,
                             const char *method, G_GNUC_UNUSED const char *version,
                             G_GNUC_UNUSED const char *body, G_GNUC_UNUSED size_t *body_size,
                             void **request)
{
    watch_server *self = context;
    if (!has_prefix(url, self->prefix))
        return answer_empty(connection, MHD_HTTP_NOT_FOUND);
    const char *name = url + strlen(self->prefix);
    if (g_str_equal(method, MHD_HTTP_METHOD_POST))
        return answer_empty(connection,
                            obey(self, name) ? MHD_HTTP_NO_CONTENT : MHD_HTTP_NOT_FOUND);
    if (g_str_equal(name, "state"))
        return answer_state(self, connection, request);
    const char *const files[][3] = {{"", "text/html; charset=utf-8", self->page},
                                    {"page.css", "text/css", page_style},
                                    {"player.js", "text/javascript", page_player_script},
                                    {"watch.js", "text/javascript", watch_script}};
    for (size_t f = 0; f < G_N_ELEMENTS(files); f++)
        if (g_str_equal(name, files[f][0]))
            return answer(connection, MHD_HTTP_OK, files[f][1], files[f][2]);
    return answer_empty(connection, MHD_HTTP_NOT_FOUND);
}

/* ---- Rank 0 ---- */

crowdcut_status watch_server_start(const char *label, bool paused, watch_server **out,
                                   crowdcut_error *err)
{
    watch_server *self = *out = g_new(watch_server, 1);
    *self = (watch_server){.label = g_strdup(label), .paused = paused};
    g_mutex_init(&self->lock);
    g_cond_init(&self->changed);
    GString *page = g_string_new(watch_page);
    g_string_replace(page, "@@player@@", page_player, 1);
    self->page = g_string_free(page, FALSE);

    uint8_t secret[SECRET_BYTES];
    if (getrandom(secret, sizeof secret, 0) != sizeof secret)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "--watch: no random numbers: %s",
                             g_strerror(errno));
    GString *prefix = g_string_new("/");
    for (size_t i = 0; i < sizeof secret; i++)
        g_string_append_printf(prefix, "%02x", secret[i]);
    self->prefix = g_string_free(g_string_append_c(prefix, '/'), FALSE);

    const struct sockaddr_in loopback = {.sin_family = AF_INET,
                                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
    self->daemon = MHD_start_daemon(MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD, 0,
                                    NULL, NULL, serve, self, MHD_OPTION_SOCK_ADDR, &loopback,
                                    MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS,
                                    MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)IDLE_CONNECTION_S,
                                    MHD_OPTION_NOTIFY_COMPLETED, note_served, self, MHD_OPTION_END);
    if (!self->daemon)
        return crowdcut_fail(err, CROWDCUT_ERR_SYSTEM, "--watch: cannot listen on 127.0.0.1: %s",
                             g_strerror(errno));
    self->address = g_strdup_printf(
        "http://127.0.0.1:%u%s", MHD_get_daemon_info(self->daemon, MHD_DAEMON_INFO_BIND_PORT)->port,
        self->prefix);
    return CROWDCUT_OK;
}

static bool has_page(const watch_server *self)
{
    return self->asked_us > 0 && g_get_monotonic_time() - self->asked_us < PAUSE_LAPSES_US;
}

void watch_server_stop(watch_server *self)
{
    if (!self)
        return;
    g_mutex_lock(&self->lock);
    const int64_t deadline_us = g_get_monotonic_time() + LAST_FETCH_US;
    while (has_page(self) && self->served < self->serial &&
           g_cond_wait_until(&self->changed, &self->lock, deadline_us))
        continue;
    self->closing = true;
    g_cond_broadcast(&self->changed);
    g_mutex_unlock(&self->lock);
    g_clear_pointer(&self->daemon, MHD_stop_daemon);
    release_snapshot(self->latest);
    g_mutex_clear(&self->lock);
    g_cond_clear(&self->changed);
    g_free(self->label);
    g_free(self->page);
    g_free(self->prefix);
    g_free(self->address);
    g_free(self);
}

const char *watch_server_address(const watch_server *self)
{
    return self->address;
}

watch_order watch_server_order(watch_server *self)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    self->paused &= self->asked_us == 0 || has_page(self);
    if (self->stopped || !self->paused)
        return self->stopped ? WATCH_STOP : WATCH_RUN;
    if (self->steps == 0)
        return WATCH_HOLD;
    self->steps--;
    return WATCH_STEP;
}

bool watch_server_is_awaited(watch_server *self)
{
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    return self->waiting > 0;
}

void watch_server_publish(watch_server *self, film *snapshots, json_t *facts)
{
    snapshot *next = g_atomic_rc_box_new(snapshot);
    *next = (snapshot){snapshots, facts};
    g_autoptr(GMutexLocker) locked = g_mutex_locker_new(&self->lock);
    release_snapshot(self->latest);
    self->latest = next;
    self->serial++;
    g_cond_broadcast(&self->changed);
}
