/* The syntax is that of pam.conf(5), with Debian's @include. */
#include "tools/sguard/check/pam_stack.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/text.h"
#include "tools/sguard/check/words.h"

#define BLANKS " \t"
/* libpam takes these in lower case only, and fails a rule that has any other. */
#define ACTIONS "ignore,ok,done,bad,die,reset"
#define RESULTS                                                                                    \
	"success,open_err,symbol_err,service_err,system_err,buf_err,perm_denied,auth_err,"         \
	"cred_insufficient,authinfo_unavail,user_unknown,maxtries,new_authtok_reqd,acct_expired,"  \
	"session_err,cred_unavail,cred_expired,cred_err,no_module_data,conv_err,authtok_err,"      \
	"authtok_recover_err,authtok_lock_busy,authtok_disable_aging,try_again,ignore,abort,"      \
	"authtok_expired,module_unknown,bad_item,conv_again,incomplete,default"

struct reader {
	struct pam_stack *stack;
	const struct tree *tree;
	const char *type;
	const char *own_text; /* stands in for the first file */
	unsigned lines;       /* in all files so far */
	unsigned depth;
	unsigned level;
	unsigned service_line;
};

static void read_file(struct reader *reader, const char *path, struct place from);

static void complain(struct reader *reader, struct place place, const char *problem)
{
	if (reader->stack->problem)
		return;
	reader->stack->problem = problem;
	reader->stack->problem_place = place;
}

static const char *service_path(const struct tree *tree, const char *name)
{
	const char *local, *vendor;

	if (*name == '/')
		return name;
	local = pool_printf(tree->pool, "/etc/pam.d/%s", name);
	vendor = pool_printf(tree->pool, "/usr/lib/pam.d/%s", name);
	return !tree_has(tree, local) && tree_has(tree, vendor) ? vendor : local;
}

/* Cuts the next rule out of *TEXT, without its comment and with continued lines joined.
 * Returns NULL if the text ends inside a rule. */
static char *next_line(char **text, unsigned *number)
{
	char *start = *text, *out = start;
	bool open = false;

	while (*text) {
		char *line = strsep(text, "\n");
		size_t length = strcspn(line, "#");
		bool commented = line[length] == '#';

		++*number;
		while (length && strchr(BLANKS, line[length - 1]))
			length--;
		if (length == 0 && out != start)
			continue;
		memmove(out, line, length);
		out += length;
		open = !commented && length && out[-1] == '\\';
		if (!open)
			break;
		out[-1] = ' ';
	}
	*out = '\0';
	return open ? NULL : start;
}

/* Square brackets make one word of several. */
static char *next_word(char **line)
{
	char *word = *line + strspn(*line, BLANKS);
	bool bracketed = *word == '[';
	char *end;

	word += bracketed;
	end = word + strcspn(word, bracketed ? "]" : BLANKS);
	*line = *end ? end + 1 : end;
	*end = '\0';
	return word;
}

static const char *control_expand(const char *control)
{
	if (word_is(control, "required") || word_is(control, "requisite"))
		return "success=ok default=bad";
	if (word_is(control, "sufficient"))
		return "success=done default=ignore";
	if (word_is(control, "optional"))
		return "success=ok default=ignore";
	return control;
}

static bool control_parse(struct pool *pool, const char *control, struct pam_rule *rule)
{
	char **words = pool_split(pool, control_expand(control), BLANKS "=");
	const char *success = NULL, *denied = NULL, *other = NULL;

	if (!words[0])
		return false;
	for (; words[0]; words += 2) {
		const char *result = words[0], *action = words[1];
		unsigned long jump;

		if (!action || !text_list_has(RESULTS, result))
			return false;
		jump = isdigit((unsigned char)*action) ? strtoul(action, NULL, 10) : 0;
		if (!jump && !text_list_has(ACTIONS, action))
			return false;
		if (word_is(result, "success"))
			success = action;
		else if (word_is(result, "perm_denied"))
			denied = action;
		else if (word_is(result, "default") && !other)
			other = action;
		if (jump > rule->jump && jump <= PAM_STACK_MAX_LINES)
			rule->jump = (unsigned)jump;
	}
	other = other ? other : "bad";
	rule->ends = word_is(success ? success : other, "done");
	rule->binding = list_has("bad,die,ok,done", denied ? denied : other);
	return true;
}

static struct pam_rule *add_rule(struct reader *reader, struct place place, const char *module,
                                 const char *arguments)
{
	struct pam_stack *stack = reader->stack;
	struct pam_rule *rule = POOL_APPEND(reader->tree->pool, stack->rules, stack->count);

	rule->place = place;
	rule->service_line = reader->service_line;
	rule->level = reader->level;
	rule->path = module;
	rule->arguments = arguments;
	rule->module = basename(module);
	return rule;
}

/* Includes nest, at most PAM_STACK_MAX_DEPTH deep. */
static void read_line(struct reader *reader, char *line, struct place place)
{
	const struct tree *tree = reader->tree;
	const char *type = next_word(&line);
	const char *control = next_word(&line);
	const char *module = next_word(&line);

	if (word_is(type, "@include")) {
		read_file(reader, service_path(tree, control), place);
		return;
	}
	type += *type == '-';
	if (!word_is(type, reader->type)) {
		if (*type && !list_has("auth,account,session,password", type))
			complain(reader, place, "the line does not start with a PAM type");
	} else if (!*module) {
		complain(reader, place, "the line names no module");
	} else if (word_is(control, "include")) {
		read_file(reader, service_path(tree, module), place);
	} else if (word_is(control, "substack")) {
		add_rule(reader, place, "", "");
		reader->level++;
		read_file(reader, service_path(tree, module), place);
		reader->level--;
	} else if (strchr(module, '\r')) {
		complain(reader, place, "the line ends in a carriage return");
	} else if (!control_parse(tree->pool, control, add_rule(reader, place, module, line))) {
		complain(reader, place, "the control is neither a keyword nor [result=action]");
	}
}

static void read_file(struct reader *reader, const char *path, struct place from)
{
	char *text = reader->own_text && !reader->depth
	                     ? pool_strdup(reader->tree->pool, reader->own_text)
	                     : tree_read(reader->tree, path);
	unsigned number = 0;

	if (!text) {
		reader->stack->incomplete = true;
		complain(reader, from,
		         pool_printf(reader->tree->pool, "%s: %s", path, strerror(errno)));
		return;
	}
	if (++reader->depth > PAM_STACK_MAX_DEPTH)
		complain(reader, from, "includes nest too deeply");
	while (text && !reader->stack->problem) {
		struct place place = { path, number + 1 };

		if (reader->depth == 1)
			reader->service_line = place.line;
		if (++reader->lines > PAM_STACK_MAX_LINES)
			complain(reader, place, "the stack has more than 10000 lines");
		char *line = next_line(&text, &number);

		if (line)
			read_line(reader, line, place);
		else
			complain(reader, place, "the file ends in a backslash");
	}
	reader->depth--;
}

bool pam_stack_read(struct pam_stack *stack, const struct tree *tree, const char *service,
                    const char *type)
{
	return pam_stack_read_text(stack, tree, service, type, NULL);
}

bool pam_stack_read_text(struct pam_stack *stack, const struct tree *tree, const char *service,
                         const char *type, const char *text)
{
	struct reader reader = { .stack = stack, .tree = tree, .type = type, .own_text = text };

	*stack = (struct pam_stack){ .file = service_path(tree, service) };
	if (!tree_has(tree, stack->file))
		return false;
	read_file(&reader, stack->file, (struct place){ stack->file, 0 });
	return true;
}

const struct pam_rule *pam_stack_find(const struct pam_stack *stack, const char *module)
{
	for (size_t i = stack->count; i-- > 0;)
		if (strcmp(stack->rules[i].module, module) == 0)
			return &stack->rules[i];
	return NULL;
}

/* Neither "done" nor a jump leaves its substack, and a jump counts a substack as one rule. */
static bool rule_passes_over(const struct pam_rule *rule, const struct pam_rule *target)
{
	unsigned distance = 0;

	for (const struct pam_rule *next = rule + 1; next <= target; next++) {
		if (next->level < rule->level)
			return false;
		distance += next->level == rule->level;
		if (!rule->ends && distance > rule->jump)
			return false;
	}
	return true;
}

const struct pam_rule *pam_stack_bypass(const struct pam_stack *stack,
                                        const struct pam_rule *target)
{
	for (const struct pam_rule *rule = stack->rules; rule < target; rule++)
		if ((rule->ends || rule->jump) && strcmp(rule->module, "pam_deny.so") != 0 &&
		    rule_passes_over(rule, target))
			return rule;
	return NULL;
}
