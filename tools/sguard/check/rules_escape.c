/* Ways to run something on a node outside any job, although ssh is guarded. */
#include <string.h>

#include "common/exempt.h"
#include "common/text.h"
#include "tools/sguard/check/audit.h"

#define FENCE "user@.service.d/50-slurm-guard.conf"
#define UNIT_DIRS "{/etc,/run,/usr/local/lib,/usr/lib,/lib}/systemd/system"
#define LINGER_DIR "/var/lib/systemd/linger"

struct daemon {
	const char *name, *programs, *services, *allow, *deny;
	const char *spool; /* files named after their owners */
};

static const struct daemon cron = {
	"cron",           "/usr/sbin/{cron,crond}",        "cron,crond", "/etc/cron.allow",
	"/etc/cron.deny", "/var/spool/cron{/crontabs,}/*",
};
static const struct daemon at = { "at", "/usr/sbin/atd", "atd", "/etc/at.allow", "/etc/at.deny",
	                          NULL };

static bool guards_ssh(const struct site *site)
{
	return site->login.ours || site->login.adopt;
}

static bool is_exempt(const struct site *site, const char *user)
{
	const struct passwd *account = tree_is_live(&site->tree) ? getpwnam(user) : NULL;
	struct error warning;

	if (account)
		return account->pw_uid == 0 || exempt_by(&site->login.settings, account, &warning);
	return strcmp(user, "root") == 0 || text_list_has(site->login.settings.exempt_users, user);
}

/* pam_access is in RHEL's stock stack, and does nothing until a rule refuses someone. */
static bool access_refuses(struct site *site)
{
	for (char **path = tree_glob(&site->tree, "/etc/security/access{.conf,.d/*.conf}"); *path;
	     path++)
		for (char **line = pool_split(&site->pool, tree_read(&site->tree, *path), "\n");
		     *line; line++)
			if (**line == '-')
				return true;
	return false;
}

static bool pam_guards(struct site *site, const struct daemon *daemon)
{
	struct pam_stack account, session;

	for (char **service = pool_split(&site->pool, daemon->services, ","); *service; service++)
		if (pam_stack_read(&account, &site->tree, *service, "account") &&
		    pam_stack_read(&session, &site->tree, *service, "session"))
			return pam_stack_find(&session, OUR_MODULE) ||
			       pam_stack_find(&account, "pam_listfile.so") ||
			       (pam_stack_find(&account, "pam_access.so") && access_refuses(site));
	return false;
}

/* With neither list, only Debian's cron is open to all. */
static bool is_open(struct site *site, const struct daemon *daemon)
{
	return !tree_has(&site->tree, daemon->allow) &&
	       (tree_has(&site->tree, daemon->deny) ||
	        (daemon == &cron && tree_has(&site->tree, "/usr/sbin/cron")));
}

/* The list only keeps users from writing a table; one that they already have still runs. */
static void look_at_tables(struct audit *audit, struct site *site, const struct daemon *daemon)
{
	const char *allowed = tree_read(&site->tree, daemon->allow);

	allowed = pool_printf(&site->pool, "\n%s\n", allowed ? allowed : "");
	for (char **path = tree_glob(&site->tree, daemon->spool); *path; path++) {
		const char *user = basename(*path);

		if (!is_exempt(site, user) && tree_read(&site->tree, *path) &&
		    !strstr(allowed, pool_printf(&site->pool, "\n%s\n", user)))
			found(audit, (struct place){ *path, 0 },
			      pool_printf(&site->pool, "Remove the table, or name its owner in %s.",
			                  daemon->allow),
			      "This table's commands still run, outside any job.");
	}
}

static void look_at_daemon(struct audit *audit, const struct daemon *daemon, enum unit_answer runs)
{
	struct site *site = audit->site;

	if (!guards_ssh(site) || runs == UNIT_NO || !*tree_glob(&site->tree, daemon->programs) ||
	    pam_guards(site, daemon))
		return;
	if (is_open(site, daemon))
		found_line(audit, (struct place){ daemon->allow, 0 }, "root",
		           "Any user can have %s run commands on this node outside any job.",
		           daemon->name);
	else if (daemon->spool)
		look_at_tables(audit, site, daemon);
}

static void cron_escape(struct audit *audit, struct site *site)
{
	look_at_daemon(audit, &cron, site->units.cron_runs);
}

static void at_escape(struct audit *audit, struct site *site)
{
	look_at_daemon(audit, &at, site->units.at_runs);
}

/* Of files with one name, systemd reads the first; an empty one or a link to /dev/null masks. */
static bool unit_file_works(struct site *site, const char *name)
{
	const char *path = *tree_glob(&site->tree, pool_printf(&site->pool, UNIT_DIRS "/%s", name));
	const char *text = path ? tree_read(&site->tree, path) : NULL;

	return text && *text;
}

static void user_manager_unfenced(struct audit *audit, struct site *site)
{
	static const char effect[] =
		"'systemd-run --user' starts commands outside the job, with every core and GPU.";

	if (!site->login.ours || !unit_file_works(site, "user@.service"))
		return;
	if (!unit_file_works(site, FENCE))
		found(audit, (struct place){ "/usr/lib/systemd/system/" FENCE, 0 },
		      "Install the file that comes with the module, then run 'systemctl daemon-reload'.",
		      effect);
	else if (site->login.settings.stock_user_manager)
		found_line(audit, (struct place){ site->login.settings_path, 0 },
		           "UserManager=fence", effect);
}

static void user_lingers(struct audit *audit, struct site *site)
{
	const struct login *login = &site->login;

	if (!guards_ssh(site) || login->settings_problem ||
	    !unit_file_works(site, "user@.service") ||
	    (login->ours && !login->settings.log_only && !login->settings.stock_user_manager &&
	     unit_file_works(site, FENCE)))
		return;
	for (char **path = tree_glob(&site->tree, LINGER_DIR "/*"); *path; path++)
		if (!is_exempt(site, basename(*path)))
			found(audit, (struct place){ *path, 0 },
			      "Switch it off with 'loginctl disable-linger'.",
			      "The services of %s run on this node outside any job, with no login.",
			      basename(*path));
}

const struct rule escape_rules[] = {
	{ "cron-escape", SEVERITY_WARNING, cron_escape },
	{ "at-escape", SEVERITY_WARNING, at_escape },
	{ "user-manager-unfenced", SEVERITY_ERROR, user_manager_unfenced },
	{ "user-lingers", SEVERITY_WARNING, user_lingers },
	{ 0 },
};
