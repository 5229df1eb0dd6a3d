/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Pairs the answers that are a few words: messages, boot steps, heap steps and injected faults. */
#include "play/state.h"

#include "abi/rtkit.h"

struct signal {
    struct event event;
    struct answer_place place;
};

static bool is_message(const struct event *event)
{
    return event->kind == EVENT_MESSAGE_TO_HOST || event->kind == EVENT_MESSAGE_FROM_SECONDARY;
}

static bool is_signal(const struct event *event)
{
    return is_message(event) || event->kind == EVENT_BOOT_STEP || event->kind == EVENT_HEAP ||
           event->kind == EVENT_FAULT_FIRED;
}

static bool is_wakeup(const struct player *player, const struct event *event)
{
    struct message_view message;
    return message_of_event(event, &message) && message_is_hint(player->chip, &message);
}

/* Whether both answer the same question, be it with other values. */
static bool are_alike(const struct event *a, const struct event *b)
{
    if (a->kind != b->kind) {
        return false;
    }
    if (is_message(a)) {
        return a->message.endpoint == b->message.endpoint &&
               !((a->message.word ^ b->message.word) & RTKIT_TYPE);
    }
    return a->kind == EVENT_HEAP || a->words[0] == b->words[0];
}

static bool are_equal(const struct event *a, const struct event *b)
{
    return is_message(a) ? a->message.word == b->message.word
                         : a->kind != EVENT_HEAP ||
                               (a->heap.step == b->heap.step && a->heap.blocks == b->heap.blocks);
}

static char *describe(const struct event *event)
{
    if (is_message(event)) {
        return g_strdup_printf("message 0x%016" PRIx64 " from %sendpoint 0x%" PRIx64,
                               event->message.word,
                               event->kind == EVENT_MESSAGE_TO_HOST ? "" : "the secondary's ",
                               event->message.endpoint);
    }
    if (event->kind == EVENT_HEAP) {
        return g_strdup_printf("heap step %" PRIu64 " at %" PRIu64 " blocks", event->heap.step,
                               event->heap.blocks);
    }
    return g_strdup_printf("%s %" PRIu64,
                           event->kind == EVENT_BOOT_STEP ? "boot step" : "injected fault",
                           event->words[0]);
}

static enum answer_class class_of(const struct event *event)
{
    return is_message(event) ? ANSWER_MESSAGE : ANSWER_STEP;
}

/* A recorder on a Mac sees a message only when the host reads it, and not every step. */
static bool could_be_recorded(const struct player *player, const struct event *event)
{
    struct message_view view;
    const uint64_t needed = TRACE_SEES_REGISTERS | TRACE_SEES_MESSAGES;
    return (player->sees & needed) == needed && message_of_event(event, &view) &&
           !mailbox_is_unread(&player->soc->ascs[view.instance].mailbox,
                              (struct message){(uint8_t)view.endpoint, view.word});
}

static void settle_oldest(struct player *player)
{
    g_autofree struct signal *signal = g_queue_pop_head(&player->signals.made);
    if (could_be_recorded(player, &signal->event)) {
        g_autofree char *text = describe(&signal->event);
        score_differ(player->score, ANSWER_MESSAGE, signal->place, "only the model has %s", text);
    }
}

void signals_take_made(struct player *player, const struct event *event)
{
    /* A driver learns nothing of a partial render. */
    if (!is_signal(event) || (player->by_driver && event->kind == EVENT_HEAP &&
                              event->heap.step == HEAP_PARTIAL_RENDER)) {
        return;
    }
    if (is_wakeup(player, event)) {
        player->signals.wakeups++;
        player->score->model_wakeups++;
        return;
    }
    const struct signal signal = {*event, player->place};
    g_queue_push_tail(&player->signals.made, g_memdup2(&signal, sizeof(signal)));
    if (player->signals.made.length > OPEN_ANSWER_LIMIT) {
        settle_oldest(player);
    }
}

static GList *find_alike(const struct player *player, const struct event *event)
{
    GList *link = player->signals.made.head;
    while (link && !are_alike(&((const struct signal *)link->data)->event, event)) {
        link = link->next;
    }
    return link;
}

static bool has_alike(struct player *player, const void *event)
{
    return find_alike(player, event) != NULL;
}

static bool has_wakeup(struct player *player, G_GNUC_UNUSED const void *context)
{
    return player->signals.wakeups > 0;
}

/* One may stand for several, so a wake-up is missed only while the model has never sent any. */
static void take_wakeup(struct player *player)
{
    struct score *score = player->score;

    score->recorded_wakeups++;
    if (clock_await(player, has_wakeup, NULL)) {
        player->signals.wakeups--;
        score->agreed[ANSWER_MESSAGE]++;
    } else if (score->model_wakeups == 0) {
        score_differ(score, ANSWER_MESSAGE, player->place, "only the trace has a wake-up");
    }
}

static void judge_recorded(struct player *player, const struct signal *signal)
{
    const struct event *event = &signal->event;
    g_autofree char *recorded = describe(event);
    if (!clock_await(player, has_alike, event)) {
        score_differ(player->score, class_of(event), signal->place, "only the trace has %s",
                     recorded);
        return;
    }
    GList *link = find_alike(player, event);
    g_autofree struct signal *made = link->data;
    g_queue_delete_link(&player->signals.made, link);
    if (are_equal(&made->event, event)) {
        player->score->agreed[class_of(event)]++;
    } else {
        g_autofree char *text = describe(&made->event);
        score_differ(player->score, class_of(event), signal->place, "recorded %s, model %s",
                     recorded, text);
    }
}

static void judge_promised(struct player *player)
{
    while (player->signals.promised.length > 0) {
        g_autofree struct signal *signal = g_queue_pop_head(&player->signals.promised);
        judge_recorded(player, signal);
    }
}

void signals_take_recorded(struct player *player, const struct event *event)
{
    const struct signal signal = {*event, player->place};

    if (event->kind == EVENT_JOB_END || player->signals.promised.length == OPEN_ANSWER_LIMIT) {
        judge_promised(player);
    }
    if (event->kind == EVENT_HEAP && player->by_driver) {
        g_queue_push_tail(&player->signals.promised, g_memdup2(&signal, sizeof(signal)));
    } else if (is_wakeup(player, event)) {
        take_wakeup(player);
    } else if (is_signal(event)) {
        judge_recorded(player, &signal);
    }
}

void signals_settle(struct player *player)
{
    judge_promised(player);
    while (player->signals.made.length > 0) {
        settle_oldest(player);
    }
    player->signals.wakeups = 0;
}
