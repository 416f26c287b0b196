/* One phase of a PAM service as libpam would run it, with every include in its place. */
#pragma once

#include "tools/sguard/check/tree.h"

#define PAM_STACK_MAX_DEPTH 16 /* libpam's own limit */
#define PAM_STACK_MAX_LINES 10000

struct pam_rule {
	struct place place;
	unsigned service_line; /* the line of the service's own file that leads here */
	unsigned level;        /* how many substacks hold the rule */
	const char *path;      /* as written */
	const char *module;    /* without its folder; empty for the head of a substack */
	const char *arguments;
	bool ends;     /* success ends the stack or substack */
	unsigned jump; /* the most rules that any result leaps over */
	bool binding;  /* a refusal fails the stack */
};

struct pam_stack {
	const char *file;
	struct pam_rule *rules;
	size_t count;
	/* The first thing that libpam would fail on, if any. */
	const char *problem;
	struct place problem_place;
	bool incomplete; /* that problem is a file that cannot be read */
};

/* Reads the rules of TYPE, such as "session". Returns false if there is no such service. */
bool pam_stack_read(struct pam_stack *stack, const struct tree *tree, const char *service,
                    const char *type);
/* The same, with TEXT, unless it is NULL, in the place of the service's own file. */
bool pam_stack_read_text(struct pam_stack *stack, const struct tree *tree, const char *service,
                         const char *type, const char *text);
/* Returns the last rule that runs MODULE, or NULL. */
const struct pam_rule *pam_stack_find(const struct pam_stack *stack, const char *module);
/* Returns the first rule that can let a login through without running TARGET, or NULL. */
const struct pam_rule *pam_stack_bypass(const struct pam_stack *stack,
                                        const struct pam_rule *target);
