/* Whether an ssh login ends up inside its job, and an admin can still get in. */
#include "tools/sguard/check/admins.h"
#include "tools/sguard/check/audit.h"

#define MODULE_DIRS "{/usr,}/{lib64,lib,lib/*-linux-*}/security"

static const struct pam_stack *broken_stack(const struct login *login)
{
	if (login->account.problem)
		return &login->account;
	return login->session.problem ? &login->session : NULL;
}

/* Only a stack that was read to its end can be judged. */
static bool is_judged(const struct site *site)
{
	const struct login *login = &site->login;

	return login->known && !broken_stack(login) && (site->node || login->ours || login->adopt);
}

static struct place end_of(const struct pam_stack *stack)
{
	return (struct place){ stack->file, 0 };
}

bool kit_jobs_take_logins(const struct site *site)
{
	const char *flags = conf_get(&site->slurm, "PrologFlags");

	return list_has(flags, "Contain") || list_has(flags, "X11") || list_has(flags, "RunInJob");
}

static void prolog_contain_missing(struct audit *audit, struct site *site)
{
	const char *flags = conf_get(&site->slurm, "PrologFlags");

	if (kit_jobs_take_logins(site))
		return;
	if (!site->login.ours && !site->login.adopt)
		audit->severity = SEVERITY_WARNING;
	found_setting(audit, &site->slurm, "PrologFlags",
	              list_with(&site->pool, list_without(&site->pool, flags, "NoHold"), "Contain"),
	              "Jobs have no extern step, so no ssh login can be put inside one.");
}

static void pam_stack_invalid(struct audit *audit, struct site *site)
{
	const struct pam_stack *stack = broken_stack(&site->login);

	if (!site->login.known) {
		if (site->node)
			site_gap(site, "login", "sshd has no PAM file");
	} else if (stack && stack->incomplete && !tree_is_live(&site->tree)) {
		site_gap(site, "login", stack->problem);
	} else if (stack && !site_denied(site, "login", stack->problem)) {
		found(audit, stack->problem_place, "Correct the line.",
		      "PAM refuses every ssh login: %s.", stack->problem);
	}
}

static void login_unguarded(struct audit *audit, struct site *site)
{
	if (is_judged(site) && !site->login.ours && !site->login.adopt)
		found(audit, end_of(&site->login.session),
		      "Exempt your admins in " LOGIN_SETTINGS_PATH
		      " first, then append '" ACCOUNT_LINE "' and '" SESSION_LINE "'.",
		      "Whoever sshd admits gets every core and GPU of this node, with or without a job.");
}

static void pam_adopt_leaks(struct audit *audit, struct site *site)
{
	static const char advice[] =
		"Exempt your admins in " LOGIN_SETTINGS_PATH " first, then put '" ACCOUNT_LINE
		"' in its place, and append '" SESSION_LINE "'.";
	const struct login *login = &site->login;
	const struct pam_rule *adopt = pam_stack_find(&login->account, ADOPT_MODULE);
	const struct pam_rule *systemd = pam_stack_find(&login->session, "pam_systemd.so");
	const struct sshd_setting *keyboard = &login->sshd.keyboard;

	if (!is_judged(site) || !adopt || login->ours)
		return;
	if (systemd)
		found(audit, adopt->place, advice,
		      "pam_systemd (%s:%u) takes each login out of its job again, and its limits are lost.",
		      systemd->place.file, systemd->place.line);
	else if (!login->sshd.problem &&
	         (!word_is(keyboard->value, "no") || keyboard->enabled_by_match))
		found(audit, adopt->place, advice,
		      "For a keyboard-interactive login it moves a helper process, and the shell stays outside the job.");
}

static void pam_adopt_conflict(struct audit *audit, struct site *site)
{
	const struct pam_rule *adopt = pam_stack_find(&site->login.account, ADOPT_MODULE);

	if (is_judged(site) && site->login.ours && adopt)
		found(audit, adopt->place, "Remove the line.",
		      "Two modules choose a job and move the login, and this one refuses the admins whom ours exempts.");
}

/* The session line confines; the account line only tells a refused user why. */
static void each_phase(struct audit *audit,
                       void (*look)(struct audit *, const struct pam_stack *, const char *line))
{
	const struct login *login = &audit->site->login;

	if (!is_judged(audit->site) || !login->ours)
		return;
	audit->severity = SEVERITY_WARNING;
	look(audit, &login->account, ACCOUNT_LINE);
	audit->severity = SEVERITY_ERROR;
	look(audit, &login->session, SESSION_LINE);
}

static const char *loss(const struct audit *audit)
{
	return audit->severity == SEVERITY_ERROR ? "a login can stay outside its job"
	                                         : "a refused user is not told why";
}

static void look_for_line(struct audit *audit, const struct pam_stack *stack, const char *line)
{
	if (!pam_stack_find(stack, OUR_MODULE))
		found_line(audit, end_of(stack), line,
		           "The module has only one of its two lines, so %s.", loss(audit));
}

static void look_at_control(struct audit *audit, const struct pam_stack *stack, const char *line)
{
	const struct pam_rule *ours = pam_stack_find(stack, OUR_MODULE);

	if (ours && !ours->binding)
		found_line(audit, ours->place, line, "PAM ignores the module's refusals, so %s.",
		           loss(audit));
}

static void look_for_bypass(struct audit *audit, const struct pam_stack *stack, const char *line)
{
	const struct pam_rule *ours = pam_stack_find(stack, OUR_MODULE);
	const struct pam_rule *bypass = ours ? pam_stack_bypass(stack, ours) : NULL;

	if (bypass)
		found(audit, bypass->place,
		      pool_printf(
			      &audit->site->pool,
			      "Move '%s' above line %u of %s; exempt users in " LOGIN_SETTINGS_PATH
			      ".",
			      line, bypass->service_line, stack->file),
		      "%s can make PAM pass over the module, so %s.", bypass->module, loss(audit));
}

static void pam_line_missing(struct audit *audit, struct site *site)
{
	(void)site;
	each_phase(audit, look_for_line);
}

static void pam_control_weak(struct audit *audit, struct site *site)
{
	(void)site;
	each_phase(audit, look_at_control);
}

static void pam_module_skipped(struct audit *audit, struct site *site)
{
	(void)site;
	each_phase(audit, look_for_bypass);
}

static void pam_systemd_after(struct audit *audit, struct site *site)
{
	const struct pam_rule *ours = pam_stack_find(&site->login.session, OUR_MODULE);
	const struct pam_rule *systemd = pam_stack_find(&site->login.session, "pam_systemd.so");

	if (is_judged(site) && ours && systemd && systemd > ours)
		found(audit, ours->place,
		      pool_printf(&site->pool, "Move the line to the end of %s.",
		                  site->login.session.file),
		      "pam_systemd (%s:%u) runs later and takes each login out of its job again.",
		      systemd->place.file, systemd->place.line);
}

static bool has_modules(struct site *site)
{
	return *tree_glob(&site->tree, MODULE_DIRS "/pam_deny.so");
}

bool kit_module_is_absent(struct site *site)
{
	return has_modules(site) && !*tree_glob(&site->tree, MODULE_DIRS "/" OUR_MODULE);
}

static void pam_module_absent(struct audit *audit, struct site *site)
{
	const struct pam_rule *ours = pam_stack_find(&site->login.session, OUR_MODULE);

	if (!ours)
		ours = pam_stack_find(&site->login.account, OUR_MODULE);
	if (ours && (*ours->path == '/' ? has_modules(site) && !tree_has(&site->tree, ours->path)
	                                : kit_module_is_absent(site)))
		found(audit, ours->place, "Install the module, or remove its lines.",
		      "The module is not installed, so PAM refuses every ssh login, root's too.");
}

static void sshd_without_pam(struct audit *audit, struct site *site)
{
	const struct login *login = &site->login;

	if (!is_judged(site) || (!login->ours && !login->adopt))
		return;
	if (login->sshd.pam_service.enabled_by_match)
		site_gap(site, "login", "a Match block gives some logins another PAM service");
	if (login->sshd.problem)
		site_gap(site, "sshd", login->sshd.problem);
	else if (!word_is(login->sshd.use_pam.value, "yes"))
		found_line(audit, login->sshd.use_pam.place, "UsePAM yes",
		           "sshd does not run PAM, so no login is refused or confined.");
}

static void admin_locked_out(struct audit *audit, struct site *site)
{
	const struct login *login = &site->login;
	const struct place *bar = is_judged(site) && login->ours && !login->settings_problem
	                                  ? admins_barred(site)
	                                  : NULL;

	if (bar)
		found(audit, (struct place){ login->settings_path, 0 },
		      "Name your admins in ExemptUsers= or ExemptGroups=.",
		      "sshd refuses root (%s:%u) and admits nobody who is exempt, so no admin can log in without a job.",
		      bar->file, bar->line);
}

const struct rule pam_rules[] = {
	{ "prolog-contain-missing", SEVERITY_ERROR, prolog_contain_missing },
	{ "pam-stack-invalid", SEVERITY_ERROR, pam_stack_invalid },
	{ "login-unguarded", SEVERITY_ERROR, login_unguarded },
	{ "pam-adopt-leaks", SEVERITY_ERROR, pam_adopt_leaks },
	{ "pam-adopt-conflict", SEVERITY_ERROR, pam_adopt_conflict },
	{ "pam-line-missing", SEVERITY_ERROR, pam_line_missing },
	{ "pam-control-weak", SEVERITY_ERROR, pam_control_weak },
	{ "pam-module-skipped", SEVERITY_ERROR, pam_module_skipped },
	{ "pam-systemd-after", SEVERITY_ERROR, pam_systemd_after },
	{ "pam-module-absent", SEVERITY_ERROR, pam_module_absent },
	{ "sshd-without-pam", SEVERITY_ERROR, sshd_without_pam },
	{ "admin-locked-out", SEVERITY_ERROR, admin_locked_out },
	{ 0 },
};
