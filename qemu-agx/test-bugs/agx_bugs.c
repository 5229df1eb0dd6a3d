// SPDX-License-Identifier: GPL-2.0-or-later
/* Commits one bug as it loads, to show that the sanitizer kernel catches that kind. */

#include <linux/debug_locks.h>
#include <linux/delay.h>
#include <linux/dma-fence.h>
#include <linux/list.h>
#include <linux/module.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/timer.h>

#define BLOCK_SIZE_BYTES 96

static char *bug = "none";
module_param(bug, charp, 0444);
MODULE_PARM_DESC(bug, "The name of the bug to commit");

static void *allocate(size_t size)
{
	void *block = kzalloc(size, GFP_KERNEL | __GFP_NOFAIL);

	OPTIMIZER_HIDE_VAR(block);
	return block;
}

static void none(void)
{
	kfree(allocate(BLOCK_SIZE_BYTES));
}

static void use_after_free(void)
{
	u8 *block = allocate(BLOCK_SIZE_BYTES);

	kfree(block);
	READ_ONCE(block[0]);
}

static void overrun(void)
{
	u8 *block = allocate(BLOCK_SIZE_BYTES);

	READ_ONCE(block[BLOCK_SIZE_BYTES]);
	kfree(block);
}

/* Several, since a stale copy of its pointer can hide any one. */
static void leak(void)
{
	for (int i = 0; i < 8; i++)
		memset(allocate(BLOCK_SIZE_BYTES), 'L', BLOCK_SIZE_BYTES);
}

static void lock_both(struct mutex *outer, struct mutex *inner)
{
	mutex_lock(outer);
	mutex_lock(inner);
	mutex_unlock(inner);
	mutex_unlock(outer);
}

static void lock_order(void)
{
	static DEFINE_MUTEX(first);
	static DEFINE_MUTEX(second);

	lock_both(&first, &second);
	lock_both(&second, &first);
}

/* Reclaim may wait for fences, so whoever must signal one may not enter it. */
static void allocation_before_signal(void)
{
	bool cookie = dma_fence_begin_signalling();

	kfree(allocate(BLOCK_SIZE_BYTES));
	dma_fence_end_signalling(cookie);
}

static void atomic_sleep(void)
{
	preempt_disable();
	might_sleep();
	preempt_enable();
}

static void lockdep_off_for_good(void)
{
	debug_locks_off();
}

static void wide_shift(void)
{
	int places = BITS_PER_TYPE(u32);

	OPTIMIZER_HIDE_VAR(places);
	pr_info("%u\n", 1U << places);
}

static void double_list_add(void)
{
	static LIST_HEAD(list);
	static struct list_head entry;

	list_add(&entry, &list);
	list_add(&entry, &list);
}

static void ignore_timer(struct timer_list *timer)
{
}

static void free_armed_timer(void)
{
	struct timer_list *timer = allocate(sizeof(*timer));

	timer_setup(timer, ignore_timer, 0);
	mod_timer(timer, jiffies + HZ);
	kfree(timer);
}

static const struct {
	const char *name;
	void (*commit)(void);
} bugs[] = {
	{ "none", none },
	{ "use-after-free", use_after_free },
	{ "overrun", overrun },
	{ "leak", leak },
	{ "lock-order", lock_order },
	{ "allocation-before-signal", allocation_before_signal },
	{ "atomic-sleep", atomic_sleep },
	{ "lockdep-off", lockdep_off_for_good },
	{ "wide-shift", wide_shift },
	{ "double-list-add", double_list_add },
	{ "free-armed-timer", free_armed_timer },
};

static int __init agx_bugs_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(bugs); i++) {
		if (!strcmp(bug, bugs[i].name)) {
			bugs[i].commit();
			return 0;
		}
	}
	return -EINVAL;
}
module_init(agx_bugs_init);

MODULE_DESCRIPTION("Planted bugs, for the tests of the sanitizer kernel");
MODULE_LICENSE("GPL");
