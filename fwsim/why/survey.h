/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The Works that the firmware holds, and what the parts of the explanation share. */
#ifndef FWSIM_WHY_SURVEY_H
#define FWSIM_WHY_SURVEY_H

#include "firmware/state.h"

enum work_stage {
    STAGE_QUEUED,
    STAGE_RUNNING,
    STAGE_COMPLETING,
};

struct held_work {
    const struct item *item;
    enum work_stage stage;
    uint64_t job; /* 0 for a tiler Work with no fragment Work */
    uint64_t lane_stamp;
    uint32_t stamp_value;
    uint64_t scene;
    const struct held_work *partner; /* the other half of a render, while that is held */
    const struct held_work *first;   /* the oldest of its lane that has not ended; may be itself */

    /* Filled when first asked for. */
    char *text;
    const struct held_work *blocker; /* NULL if `text` is a cause */
};

struct survey {
    struct firmware *fw;
    GPtrArray *lanes;
    GPtrArray *works;     /* struct held_work; those of one lane in its order */
    GHashTable *by_item;  /* the same */
    GHashTable *by_stamp; /* a GPtrArray of them for each lane stamp's address */
};

/* survey.c */
void survey_take(struct survey *survey, struct firmware *fw);
void survey_clear(struct survey *survey);
/* The last such report, or NULL. There is none on job 0. */
const struct shown_report *survey_report_on_job(const struct survey *survey, uint64_t job);
const struct shown_report *survey_report_of_rule(const struct survey *survey, enum rule rule);

/* blocker.c. Fills `text` and `blocker`. */
void find_blocker(const struct survey *survey, struct held_work *work);

/* standstill.c. Why the firmware starts nothing, to be freed; NULL if it does. */
char *describe_standstill(const struct survey *survey);
/* Adds a text for each handover that one side has made and the other has not taken. */
void list_handovers(const struct survey *survey, GPtrArray *texts);

#endif
