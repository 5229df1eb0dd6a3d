/* SPDX-License-Identifier: GPL-2.0-or-later */
#include "cli/run/live-view.h"

#include "cli/run/meter.h"
#include "cli/run/thread.h"
#include "cli/view-module.h"

enum {
    REFRESH_MICROSECONDS = G_USEC_PER_SEC / 60
};

enum phase {
    PHASE_OPENING,
    PHASE_OPEN, /* or it could not be opened */
    PHASE_FED,
    PHASE_OVER,
};

struct live_view {
    const char *title;
    void (*stop)(void);
    GThread *thread;
    GError *error; /* why it could not be opened */
    bool stopped;

    GMutex lock; /* for the rest */
    GCond advanced;
    enum phase phase;
    struct meter meter;
    struct fwsim_frame *frame;
    bool has_news;
};

static void advance(struct live_view *view, enum phase phase)
{
    g_mutex_lock(&view->lock);
    view->phase = MAX(view->phase, phase);
    g_cond_broadcast(&view->advanced);
    g_mutex_unlock(&view->lock);
}

static enum phase wait_for(struct live_view *view, enum phase phase)
{
    g_mutex_lock(&view->lock);
    while (view->phase < phase) {
        g_cond_wait(&view->advanced, &view->lock);
    }
    phase = view->phase;
    g_mutex_unlock(&view->lock);
    return phase;
}

static void refresh(struct live_view *view, const struct view_module *module,
                    struct view_window *window, bool damaged)
{
    g_mutex_lock(&view->lock);
    struct view_scene scene = view->meter.scene;
    struct fwsim_frame *frame = view->frame ? feed_frame_ref(view->frame) : NULL;
    const bool has_news = view->has_news;
    view->has_news = false;
    g_mutex_unlock(&view->lock);

    if (has_news || damaged) {
        scene.frame = frame;
        scene.clock = "wall clock"; /* under --realtime, the guest's clock is the host's */
        module->draw(window, &scene);
    }
    g_clear_pointer(&frame, feed_frame_unref);
}

static void show_until_closed(struct live_view *view, const struct view_module *module,
                              struct view_window *window)
{
    for (enum view_event event = VIEW_DAMAGED;
         event != VIEW_CLOSED && wait_for(view, PHASE_OPEN) != PHASE_OVER; event = module->poll()) {
        const int64_t next = g_get_monotonic_time() + REFRESH_MICROSECONDS;
        refresh(view, module, window, event == VIEW_DAMAGED);
        const int64_t spare = next - g_get_monotonic_time();
        g_usleep(MAX(spare, 0));
    }
}

/* Ends the thread, once the window has gone. */
static void stop_the_run(void *context)
{
    struct live_view *view = context;
    advance(view, PHASE_OPEN);
    view->stopped = wait_for(view, PHASE_FED) == PHASE_FED;
    if (view->stopped) {
        view->stop();
    }
    g_thread_exit(NULL);
}

static void *run_window(void *context)
{
    struct live_view *view = context;
    const struct view_module *module = view_module_load(&view->error);
    struct view_window *window =
        module ? module->open(view->title, stop_the_run, view, &view->error) : NULL;
    advance(view, PHASE_OPEN);
    if (window) {
        show_until_closed(view, module, window);
        module->close(window);
        stop_the_run(view);
    }
    return NULL;
}

struct live_view *live_view_open(const char *title, void (*stop)(void), GError **error)
{
    struct live_view *view = g_new0(struct live_view, 1);
    view->title = title;
    view->stop = stop;
    g_mutex_init(&view->lock);
    g_cond_init(&view->advanced);
    view->thread = thread_start("window", run_window, view);
    wait_for(view, PHASE_OPEN);
    if (view->error) {
        g_propagate_error(error, view->error);
        live_view_close(view);
        return NULL;
    }
    return view;
}

void live_view_take_frame(struct live_view *view, struct fwsim_frame *frame)
{
    g_mutex_lock(&view->lock);
    meter_count_frame(&view->meter, frame->time_ns);
    g_clear_pointer(&view->frame, feed_frame_unref);
    view->frame = feed_frame_ref(frame);
    view->has_news = true;
    g_mutex_unlock(&view->lock);
}

void live_view_take_activity(struct live_view *view, uint64_t time_ns,
                             const struct fwsim_stats *stats)
{
    g_mutex_lock(&view->lock);
    meter_take_activity(&view->meter, time_ns, stats);
    view->has_news = true;
    g_mutex_unlock(&view->lock);
    advance(view, PHASE_FED);
}

bool live_view_close(struct live_view *view)
{
    advance(view, PHASE_OVER);
    g_thread_join(view->thread);
    const bool stopped = view->stopped;
    g_clear_pointer(&view->frame, feed_frame_unref);
    g_cond_clear(&view->advanced);
    g_mutex_clear(&view->lock);
    g_free(view);
    return stopped;
}
