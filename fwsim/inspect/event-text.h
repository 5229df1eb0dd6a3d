/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Events in words. */
#ifndef FWSIM_INSPECT_EVENT_TEXT_H
#define FWSIM_INSPECT_EVENT_TEXT_H

#include "inspect/event-style.h"
#include "inspect/tour.h"

/* One line about the tour's event, without its kind's name. */
void event_append_text(GString *text, struct tour *tour);
void publication_append_text(GString *text, const struct tour *tour,
                             const struct publication *publication);

#endif
