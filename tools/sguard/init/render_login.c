/* sshd's PAM stack with the module's two lines, and the module's settings. */
#include <string.h>

#include "common/alloc.h"
#include "tools/sguard/check/admins.h"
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

/* Why the module's lines would keep out those who should get in, or NULL. */
static const char *obstacle(struct site *site)
{
	const struct login *login = &site->login;

	if (kit_module_is_absent(site) && !login->ours)
		return OUR_MODULE " is not installed";
	if (!kit_jobs_take_logins(site))
		return "slurm.conf lacks PrologFlags=Contain";
	if (login->settings_problem)
		return "the module cannot use its settings";
	if (!login->account.count || !login->session.count)
		return "they would displace the account or session rules of the service 'other'";
	if (admins_barred(site))
		return "sshd refuses root and no admin is exempt in " LOGIN_SETTINGS_PATH;
	return NULL;
}

static bool render_stack(struct site *site, struct draft *draft, struct error *err)
{
	const struct login *login = &site->login;
	char *text = tree_read(&site->tree, login->session.file);
	struct stack_edit edit = { 0 };

	if (!text)
		return fail(err, "cannot read %s: %m", login->session.file);
	plan_account(&site->pool, &login->account, &edit);
	plan_session(&login->session, &edit);
	const char *result = edited(&site->pool, text, &edit);

	draft_add(draft, pool_printf(&site->pool, "/etc/pam.d/%s", basename(login->session.file)),
	          result);
	site_read_stacks(site, result);
	return true;
}

static void add_access_lists(struct site *site, struct draft *draft)
{
	struct audit audit = { .site = site };

	for (audit.rule = escape_rules; audit.rule->name; audit.rule++)
		audit.rule->look(&audit, site);
	for (size_t i = 0; i < audit.count; i++) {
		const struct finding *finding = &audit.findings[i];

		if (finding->line && list_has("cron-escape,at-escape", finding->name))
			draft_add(draft, finding->place.file,
			          pool_printf(&site->pool, "%s\n", finding->line));
	}
}

bool render_login(struct site *site, struct draft *draft, struct error *err)
{
	struct login *login = &site->login;
	const struct pam_stack *broken = login->account.problem ? &login->account : &login->session;
	const char *groups = admins_usual_groups(site);
	struct conf settings;

	if (!login->known)
		return true;
	if (broken->problem)
		return fail(err, "%s:%u: %s", broken->problem_place.file,
		            broken->problem_place.line, broken->problem);
	if (!conf_load(&settings, &site->tree, login->settings_path, template_slurm_cgroup,
	               CONF_OURS, err))
		return false;
	if (!settings.exists && groups) {
		conf_set(&settings, "ExemptGroups", groups);
		login->settings.exempt_groups = alloc_copy(groups);
	}
	const char *reason = obstacle(site);

	if (reason)
		draft_omit(draft,
		           pool_printf(&site->pool, "the module's PAM lines, since %s", reason));
	else if (render_stack(site, draft, err))
		add_access_lists(site, draft);
	else
		return false;
	return draft_add_conf(draft, &settings, err);
}
