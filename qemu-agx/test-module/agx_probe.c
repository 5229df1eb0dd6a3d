// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Binds to the GPU and does one thing that the tests of the machine and of
 * `agxsim run` ask for.
 */

#include <linux/delay.h>
#include <linux/io.h>
#include <linux/module.h>
#include <linux/of.h>
#include <linux/of_reserved_mem.h>
#include <linux/platform_device.h>

#include <asm/tlbflush.h>

static char *action = "none";
module_param(action, charp, 0444);
MODULE_PARM_DESC(action, "none, refuse, warn, oops, hang, stay, no-exit, broadcast or clean");

/* Each operand is the instruction's number in enum fwsim_tlbi. */
static void broadcast(void)
{
	__tlbi(vmalle1os);
	__tlbi(aside1os, 1);
	__tlbi(vae1os, 2);
	__tlbi(vaae1os, 3);
	__tlbi(vale1os, 4);
	__tlbi(vaale1os, 5);
	__tlbi(rvae1os, 6);
	__tlbi(rvaae1os, 7);
	__tlbi(rvale1os, 8);
	__tlbi(rvaale1os, 9);
	__tlbi(vae1is, 10);
}

static int clean_handoff_page(struct device *dev)
{
	struct resource handoff;
	int error;
	u8 *page;

	error = of_reserved_mem_region_to_resource_byname(dev->of_node, "handoff", &handoff);
	if (error)
		return error;

	page = phys_to_virt(handoff.start);
	asm volatile("dc cvac, %0" : : "r" (page + 0x1047));
	asm volatile("dc civac, %0" : : "r" (page + 0x3fc0));
	asm volatile("dc ivac, %0" : : "r" (page + 0x2000));
	return 0;
}

static int agx_probe_probe(struct platform_device *pdev)
{
	if (!strcmp(action, "refuse"))
		return dev_err_probe(&pdev->dev, -EINVAL, "asked to refuse\n");
	if (!strcmp(action, "clean"))
		return clean_handoff_page(&pdev->dev);
	if (!strcmp(action, "broadcast"))
		broadcast();
	if (!strcmp(action, "no-exit"))
		THIS_MODULE->exit = NULL;
	if (!strcmp(action, "oops"))
		writel(0, NULL);
	WARN(!strcmp(action, "warn"), "asked to warn\n");
	while (!strcmp(action, "hang"))
		msleep(MSEC_PER_SEC);
	return 0;
}

static void agx_probe_remove(struct platform_device *pdev)
{
	while (!strcmp(action, "stay"))
		msleep(MSEC_PER_SEC);
}

static const struct of_device_id agx_probe_matches[] = {
	{ .compatible = "apple,agx-t8132" },
	{ }
};

static struct platform_driver agx_probe_driver = {
	.probe = agx_probe_probe,
	.remove = agx_probe_remove,
	.driver = {
		.name = "agx_probe",
		.of_match_table = agx_probe_matches,
	},
};
module_platform_driver(agx_probe_driver);

MODULE_DESCRIPTION("Test driver for the agx-m4 machine");
MODULE_LICENSE("GPL");
