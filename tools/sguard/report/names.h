/* Numbers for the names of users and partitions, in order of first appearance. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct names {
	char **text;
	uint32_t count;
	void *tree;
};

/* Adds the name if it is new. */
uint32_t names_intern(struct names *names, const char *text);
void names_release(struct names *names);
