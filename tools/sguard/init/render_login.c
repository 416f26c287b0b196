/* sshd's PAM stack with the module's two lines, and the module's settings. */
#include <string.h>

#include "tools/sguard/init/render.h"
#include "tools/sguard/init/templates.h"

/* What to do at which line of the service's own file; 0 is nowhere. */
struct stack_edit {
	unsigned replace_adopt, drop_adopt, account_before, drop_session;
	bool append_account, append_session;
};

static unsigned own_line(const struct pam_stack *stack, const struct pam_rule *rule)
{
	return rule && strcmp(rule->place.file, stack->file) == 0 ? rule->place.line : 0;
}

/* Whether a line added at the end would run for every login. */
static bool end_is_reached(struct pool *pool, const struct pam_stack *stack)
{
	struct pam_stack longer = { .rules = pool_alloc(pool, (stack->count + 1) *
		                                                      sizeof(*stack->rules)) };

	for (; longer.count < stack->count; longer.count++)
		longer.rules[longer.count] = stack->rules[longer.count];
	return !pam_stack_bypass(&longer, &longer.rules[longer.count]);
}

/* In the place of pam_slurm_adopt, the lines around it keep their meaning and jumps their length.
 */
static void plan_account(struct pool *pool, const struct pam_stack *stack, struct stack_edit *edit)
{
	unsigned adopt = own_line(stack, pam_stack_find(stack, ADOPT_MODULE));

	if (pam_stack_find(stack, OUR_MODULE))
		edit->drop_adopt = adopt;
	else if (adopt)
		edit->replace_adopt = adopt;
	else if (end_is_reached(pool, stack))
		edit->append_account = true;
	else
		edit->account_before = stack->rules[0].service_line;
}

static void plan_session(const struct pam_stack *stack, struct stack_edit *edit)
{
	const struct pam_rule *ours = pam_stack_find(stack, OUR_MODULE);
	const struct pam_rule *systemd = pam_stack_find(stack, "pam_systemd.so");

	edit->append_session = !ours || !ours->binding || (systemd && systemd > ours);
	if (edit->append_session)
		edit->drop_session = own_line(stack, ours);
}

/* A dash would only hide the log line that tells why every login fails. */
static const char *adopt_replaced(struct pool *pool, const char *line)
{
	const char *module = strstr(line, ADOPT_MODULE);

	line += strspn(line, "- \t");
	while (module && module > line && !strchr(" \t]", module[-1]))
		module--;
	return pool_printf(pool, "%.*s" OUR_MODULE, module ? (int)(module - line) : 0, line);
}

static const char *edited(struct pool *pool, char *text, const struct stack_edit *edit)
{
	enum { MOST_ADDED = 256 };
	char *result = pool_alloc(pool, strlen(text) + MOST_ADDED), *end = result;

	for (unsigned number = 1; text && *text; number++) {
		const char *line = strsep(&text, "\n");

		if (number == edit->account_before)
			end = stpcpy(end, ACCOUNT_LINE "\n");
		if (number == edit->drop_adopt || number == edit->drop_session)
			end = stpcpy(end, "#");
		end = stpcpy(stpcpy(end, number == edit->replace_adopt ? adopt_replaced(pool, line)
		                                                       : line),
		             "\n");
	}
	if (edit->append_account)
		end = stpcpy(end, ACCOUNT_LINE "\n");
	if (edit->append_session)
		stpcpy(end, SESSION_LINE "\n");
	return result;
}

/* Whoever may become root gains nothing by being exempt, and is locked out without it. */
static const char *admin_groups(struct site *site)
{
	const char *groups = NULL;

	for (char **line = pool_split(&site->pool, tree_read(&site->tree, "/etc/group"), "\n");
	     *line; line++) {
		const char *name = strsep(line, ":");

		if (strcmp(name, "sudo") == 0 || strcmp(name, "wheel") == 0)
			groups = list_with(&site->pool, groups, name);
	}
	return groups;
}

bool render_login(struct site *site, struct draft *draft, struct error *err)
{
	const struct login *login = &site->login;
	const struct pam_stack *broken = login->account.problem ? &login->account : &login->session;
	const char *groups = admin_groups(site);
	struct stack_edit edit = { 0 };
	struct conf settings;

	if (!login->known)
		return true;
	if (broken->problem)
		return fail(err, "%s:%u: %s", broken->problem_place.file,
		            broken->problem_place.line, broken->problem);
	char *text = tree_read(&site->tree, login->session.file);

	if (!text)
		return fail(err, "cannot read %s: %m", login->session.file);
	plan_account(&site->pool, &login->account, &edit);
	plan_session(&login->session, &edit);
	draft_add(draft, pool_printf(&site->pool, "/etc/pam.d/%s", basename(login->session.file)),
	          edited(&site->pool, text, &edit));

	if (!conf_load(&settings, &site->tree, login->settings_path, template_slurm_cgroup,
	               CONF_OURS, err))
		return false;
	if (!settings.exists && groups)
		conf_set(&settings, "ExemptGroups", groups);
	return draft_add_conf(draft, &settings, err);
}
