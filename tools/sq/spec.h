/* Slurm's small notations. Wherever a list or an expression is expected, NULL is an empty one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/ranges.h"

/* Whether two comma-separated lists have an item in common. */
bool lists_meet(const char *list, const char *other);

/* The count of one name in a TRES list such as cpu=4,node=1,gres/gpu=2. */
uint64_t tres_count(const char *list, const char *name);

/*
 * Those of the tasks that are also among the others, or all if that is NULL, without a stride or a
 * throttle, which scontrol refuses. The caller frees it.
 */
char *tasks_among(const char *tasks, const char *others);

/* Whether features_match() understands a --constraint: names, & , | and one level of (). */
bool features_are_simple(const char *expression);
bool features_match(const char *expression, const char *features);

/* 123, the array tasks 123_4 or 123_[4-9], or the heterogeneous component 123+1. */
struct job_id {
	uint32_t number, component;
	bool is_component;
	const char *tasks; /* points into the text; NULL unless it names some */
};

bool job_id_parse(const char *text, struct job_id *id);

/* The number after name= in a list of SchedulerParameters. */
long parameter_value(const char *list, const char *name, long otherwise);

/* Whether libslurm would expand a hostlist quickly and without complaints of its own. */
#define MAX_HOSTLIST_NAMES 65536
bool hostlist_is_valid(const char *hostlist);
