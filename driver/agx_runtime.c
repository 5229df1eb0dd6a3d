// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The scheduler hands over jobs whose inputs are ready. From there on all is
 * done in passes: read the firmware's events, retire Works, signal fences, and
 * publish what now fits. A pass follows each new job and each wake-up.
 *
 * No way is known to recover this firmware. After any failure the device is
 * lost: every fence fails, nothing more is sent, and whatever the firmware or
 * the GPU could reach stays allocated until the machine restarts.
 */

#include <drm/drm_managed.h>
#include <drm/drm_print.h>

#include "agx_events.h"
#include "agx_job.h"
#include "agx_publish.h"
#include "agx_queue.h"
#include "agx_recorder.h"
#include "agx_retire.h"
#include "agx_trace.h"
#include "agx_vm.h"

#define POLL_INTERVAL	(HZ / 20)
/* The firmware reports neither an endless shader nor a stall of its own. */
#define WATCHDOG_S	10

int agx_runtime_lost(struct agx_device *agx)
{
	/* Pairs with agx_runtime_fail(), for the reason. */
	return smp_load_acquire(&agx->runtime.lost);
}

/* Whether the firmware may be given anything new. */
bool agx_runtime_usable(struct agx_device *agx)
{
	lockdep_assert_held(&agx->runtime.lock);
	return agx->runtime.state == AGX_RUNTIME_OPEN && !agx_runtime_lost(agx);
}

/* From any context. */
void agx_runtime_wake(struct agx_device *agx)
{
	queue_work(agx->runtime.wq, &agx->runtime.wake);
}

/* Loses the device. From any context; only the first failure counts. */
void agx_runtime_fail(struct agx_device *agx, int error, const char *format, ...)
{
	struct agx_runtime *runtime = &agx->runtime;
	va_list args;

	if (atomic_xchg(&runtime->failing, 1))
		return;

	va_start(args, format);
	vsnprintf(runtime->lost_reason, sizeof(runtime->lost_reason), format, args);
	va_end(args);
	/* Pairs with agx_runtime_lost(). */
	smp_store_release(&runtime->lost, error);

	drm_err(&agx->drm, "device lost: %s\n", runtime->lost_reason);
	trace_agx_device_lost(error, runtime->lost_reason);
	agx_runtime_wake(agx);
}

void agx_runtime_abandon(struct agx_device *agx, struct list_head *link)
{
	guard(mutex)(&agx->runtime.lock);
	list_add(link, &agx->runtime.abandoned);
}

/* Why the queue's commands that have not been published never will be, or 0. */
static int queue_error(struct agx_device *agx, struct agx_queue *queue)
{
	if (agx->runtime.state == AGX_RUNTIME_CLOSED)
		return -ENODEV;
	return queue->cancelled ? -ECANCELED : 0;
}

/* Signals, in order, the fences of the jobs for which nothing more will happen. */
static void signal_jobs(struct agx_device *agx, struct agx_queue *queue, int lost)
{
	int error = lost ?: queue_error(agx, queue);
	struct agx_job *job, *next;

	if (error) {
		list_splice_tail_init(&queue->waiting, &queue->running);
		list_del_init(&queue->turn);
	}
	if (lost)
		agx_abandon_works(agx, queue);

	list_for_each_entry_safe(job, next, &queue->running, link) {
		if (job->retired != job->published && !lost)
			break;
		list_del(&job->link);
		agx_job_signal(job, job->error ?: (job->retired == job->count ? 0 : error));
	}

	if (list_empty(&queue->running) && list_empty(&queue->waiting))
		list_del_init(&queue->active);
}

/* Each pass asks this of every active queue, so it reads no more than the lanes' stamps. */
static bool may_finish_jobs(const struct agx_queue *queue)
{
	return agx_lane_has_moved(&queue->lanes[agx_last_engine(AGX_RENDER)]) ||
	       agx_lane_has_moved(&queue->lanes[agx_last_engine(AGX_COMPUTE)]) || queue->cancelled;
}

static void finish_jobs(struct agx_device *agx, int lost)
{
	bool ending = lost || agx->runtime.state == AGX_RUNTIME_CLOSED;
	struct agx_queue *queue, *next;

	list_for_each_entry_safe(queue, next, &agx->runtime.active, active) {
		if (!ending && !may_finish_jobs(queue))
			continue;

		/* Works that finished before a failure keep their results. */
		agx_retire(agx, queue);
		signal_jobs(agx, queue, lost);
	}
}

static void check_watchdog(struct agx_device *agx)
{
	struct agx_runtime *runtime = &agx->runtime;

	if (runtime->unretired && time_after(jiffies, runtime->last_progress + WATCHDOG_S * HZ))
		agx_runtime_fail(agx, -ETIMEDOUT, "none of %u commands has finished in %d s",
				 runtime->unretired, WATCHDOG_S);
}

/* A failure during the pass queues another, which deals with it. */
static void run_pass(struct agx_device *agx)
{
	struct agx_runtime *runtime = &agx->runtime;
	int lost = agx_runtime_lost(agx);

	agx_record(pass, agx);
	if (!lost && runtime->state != AGX_RUNTIME_BOOTING)
		agx_events_drain(agx);

	if (lost && (runtime->state == AGX_RUNTIME_OPEN || runtime->unretired))
		agx_coredump_take(agx);

	finish_jobs(agx, lost);
	check_watchdog(agx);
	agx_publish(agx);

	if (!list_empty(&runtime->active))
		queue_delayed_work(runtime->wq, &runtime->poll, POLL_INTERVAL);
	if (runtime->state == AGX_RUNTIME_CLOSED)
		wake_up_all(&runtime->idle);
}

static void pass(struct agx_runtime *runtime)
{
	bool cookie = dma_fence_begin_signalling();

	scoped_guard(mutex, &runtime->lock)
		run_pass(container_of(runtime, struct agx_device, runtime));
	dma_fence_end_signalling(cookie);
}

static void wake_work(struct work_struct *work)
{
	pass(container_of(work, struct agx_runtime, wake));
}

static void poll_work(struct work_struct *work)
{
	pass(container_of(work, struct agx_runtime, poll.work));
}

void agx_runtime_add(struct agx_job *job)
{
	struct agx_queue *queue = job->queue;
	struct agx_device *agx = agx_vm_device(queue->vm);

	guard(mutex)(&agx->runtime.lock);
	list_add_tail(&job->link, &queue->waiting);
	if (list_empty(&queue->active))
		list_add_tail(&queue->active, &agx->runtime.active);
	if (list_empty(&queue->turn))
		list_add_tail(&queue->turn, &agx->runtime.turns);
	agx_runtime_wake(agx);
}

/* The queue's commands that the firmware does not have yet fail with ECANCELED. */
void agx_runtime_cancel(struct agx_queue *queue)
{
	struct agx_device *agx = agx_vm_device(queue->vm);

	guard(mutex)(&agx->runtime.lock);
	WRITE_ONCE(queue->cancelled, true);
	agx_runtime_wake(agx);
}

static void enter_state(struct agx_device *agx, enum agx_runtime_state state)
{
	guard(mutex)(&agx->runtime.lock);
	agx->runtime.state = state;
	agx_runtime_wake(agx);
}

void agx_runtime_open(struct agx_device *agx)
{
	enter_state(agx, AGX_RUNTIME_OPEN);
}

/* Leaves no pass pending, unless a queue has jobs. */
void agx_runtime_flush(struct agx_device *agx)
{
	flush_workqueue(agx->runtime.wq);
	flush_delayed_work(&agx->runtime.poll);
}

/* Returns when the firmware has no Work left or is lost; the watchdog sees to one of them. */
void agx_runtime_close(struct agx_device *agx)
{
	enter_state(agx, AGX_RUNTIME_CLOSED);
	wait_event(agx->runtime.idle, !READ_ONCE(agx->runtime.unretired));
	agx_runtime_flush(agx);
}

static void runtime_fini(struct drm_device *drm, void *data)
{
	struct agx_runtime *runtime = data;

	cancel_delayed_work_sync(&runtime->poll);
	destroy_workqueue(runtime->wq);
}

int agx_runtime_init(struct agx_device *agx)
{
	struct agx_runtime *runtime = &agx->runtime;
	int err;

	err = drmm_mutex_init(&agx->drm, &runtime->lock);
	if (err)
		return err;

	INIT_WORK(&runtime->wake, wake_work);
	INIT_DELAYED_WORK(&runtime->poll, poll_work);
	init_waitqueue_head(&runtime->idle);
	INIT_LIST_HEAD(&runtime->active);
	INIT_LIST_HEAD(&runtime->turns);
	INIT_LIST_HEAD(&runtime->abandoned);
	runtime->wq = alloc_ordered_workqueue("agx", WQ_MEM_RECLAIM | WQ_HIGHPRI);
	if (!runtime->wq)
		return -ENOMEM;
	return drmm_add_action_or_reset(&agx->drm, runtime_fini, runtime);
}
