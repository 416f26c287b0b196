#include "tools/sguard/check/site.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/exempt.h"
#include "common/slurm_conf.h"
#include "common/units.h"
#include "tools/sguard/check/members.h"
#include "tools/sguard/check/plugin_file.h"
#include "tools/sguard/check/words.h"

/* Every release has this plugin, in the package that every machine has. */
#define STOCK_PLUGIN "auth_none"
#define PLUGIN_DIRS "{" SLURM_BINDIR "/..,/usr,/usr/local}/{lib64,lib,lib/*-linux-*}/slurm{,-wlm}"

static bool open_tree(struct site *site, const char *root, struct error *err)
{
	char *real = realpath(root ? root : "/", NULL);

	if (!real)
		return fail(err, "cannot use %s as the root: %m", root);
	site->tree = (struct tree){ &site->pool, pool_strdup(&site->pool, real[1] ? real : "") };
	free(real);
	return true;
}

static const char *find_slurm_conf(struct site *site, const char *given)
{
	if (tree_is_live(&site->tree)) {
		const char *path = given ? given : slurm_conf_for_command();
		char *here = *path == '/' ? NULL : getcwd(NULL, 0);

		path = here ? pool_printf(&site->pool, "%s/%s", here, path) : path;
		free(here);
		return path;
	}
	if (given)
		return pool_printf(&site->pool, "%s%s", *given == '/' ? "" : "/", given);
	for (const char *const *path = slurm_conf_paths; *path; path++)
		if (tree_has(&site->tree, *path))
			return *path;
	return slurm_conf_paths[0];
}

static bool read_version(struct site *site, const char *given, struct error *err)
{
	const char *found = *tree_glob(&site->tree, PLUGIN_DIRS "/" STOCK_PLUGIN ".so");
	const char *stated = conf_get(&site->slurm, "PluginDir");

	if (found)
		found = pool_strndup(&site->pool, found, (size_t)(basename(found) - found - 1));
	site->plugin_dirs = stated ? stated : found;
	const char *stock = site_plugin(site, STOCK_PLUGIN);

	if (stock)
		site->binary_version = plugin_file_version(tree_locate(&site->tree, stock));
	else
		site->plugin_dirs = NULL;
	site->version = site->binary_version ? site->binary_version : SLURM_VERSION_NUMBER;
	if (!given)
		return true;

	char **parts = pool_split(&site->pool, given, ".");
	uint64_t major, minor;

	if (!parts[0] || !parts[1] || !number_parse(parts[0], UINT8_MAX, &major, err) ||
	    !number_parse(parts[1], 12, &minor, err))
		return fail(err, "'%s' is no Slurm version; write one such as 24.11", given);
	site->version = (uint32_t)SLURM_VERSION_NUM(major, minor, 0);
	return true;
}

static bool names_controller(struct site *site, const char *key)
{
	CONF_EACH (line, &site->slurm, key) {
		const char *name = *pool_split(&site->pool, statement_name(line), "(.");

		if (word_is(name, site->host) || word_is(name, "localhost"))
			return true;
	}
	return false;
}

static bool find_role(struct site *site, const char *node, bool may_be_new, struct error *err)
{
	site->host = machine_name(&site->tree);
	if (site->host) {
		site->node = nodes_find_host(&site->nodes, &site->pool, site->host);
		site->is_controller = names_controller(site, "SlurmctldHost") ||
		                      names_controller(site, "ControlMachine");
	}
	if (node)
		site->node = nodes_find(&site->nodes, node);
	return !node || site->node || may_be_new || conf_is_partial(&site->slurm) ||
	       fail(err, "%s has no node '%s'", site->slurm.path, node);
}

/* Sites list login nodes too, so that their slurmd fetches the configuration. */
void site_place_nodes(struct site *site)
{
	struct members members = members_of_any(&site->slurm, &site->nodes);
	bool is_member = false;

	site->undefined = members.undefined;
	site->unsized = NULL;
	site->unsized_count = 0;
	for (size_t i = 0; i < members.count; i++) {
		struct statement *record = members.nodes[i]->record;

		is_member |= members.nodes[i] == site->node;
		if ((!i || record != members.nodes[i - 1]->record) &&
		    !statement_get(record, "RealMemory"))
			*POOL_APPEND(&site->pool, site->unsized, site->unsized_count) = record;
	}
	if (!is_member)
		site->node = NULL;
}

static void read_policy(struct site *site)
{
	struct error err;

	site->policy_path = site_beside(site, POLICY_FILE_NAME);
	site->policy = policy_read_under(site->tree.root,
	                                 tree_locate(&site->tree, site->policy_path), &err);
	if (!site->policy && errno != ENOENT)
		site->policy_problem = pool_strdup(&site->pool, err.text);
}

static bool stack_names(const struct login *login, const char *module)
{
	return pam_stack_find(&login->account, module) || pam_stack_find(&login->session, module);
}

static const char *settings_path(struct site *site)
{
	const struct pam_rule *ours = pam_stack_find(&site->login.session, OUR_MODULE);

	for (char **word = pool_split(&site->pool, ours ? ours->arguments : NULL, " \t"); *word;
	     word++)
		if (strncmp(*word, "conf=/", strlen("conf=/")) == 0)
			return *word + strlen("conf=");
	return LOGIN_SETTINGS_PATH;
}

void site_read_stacks(struct site *site, const char *text)
{
	struct login *login = &site->login;
	/* libpam lowers the name of a service. */
	const char *service = word_lower(&site->pool, login->sshd.pam_service.value);

	login->known =
		pam_stack_read_text(&login->account, &site->tree, service, "account", text) &&
		pam_stack_read_text(&login->session, &site->tree, service, "session", text);
	login->ours = stack_names(login, OUR_MODULE);
	login->adopt = stack_names(login, ADOPT_MODULE);
}

static void read_login(struct site *site)
{
	struct login *login = &site->login;
	struct error err;

	sshd_config_read(&login->sshd, &site->tree);
	site_read_stacks(site, NULL);
	login->settings_path = settings_path(site);
	/* Who owns a copy says nothing about the original. */
	if (!(tree_is_live(&site->tree) ? exempt_read_settings : login_settings_read)(
		    &login->settings, tree_locate(&site->tree, login->settings_path), &err))
		login->settings_problem = pool_strdup(&site->pool, err.text);
}

bool site_read(struct site *site, const struct site_options *options,
               const struct site_templates *templates, struct error *err)
{
	const struct site_templates *use = templates ? templates : &(struct site_templates){ 0 };
	const struct tree *tree = &site->tree;

	*site = (struct site){ 0 };
	if (!open_tree(site, options->root, err) ||
	    !conf_load(&site->slurm, tree, find_slurm_conf(site, options->slurm_conf), use->slurm,
	               CONF_SLURMS, err))
		return false;
	if (!site->slurm.exists && !templates)
		return false;
	machine_read(&site->machine, tree);
	bool v1 = site->machine.cgroup == CGROUP_MODE_V1 ||
	          site->machine.cgroup == CGROUP_MODE_HYBRID;

	if (!conf_load(&site->cgroup, tree, site_beside(site, "cgroup.conf"),
	               v1 ? use->cgroup_v1 : use->cgroup_v2, CONF_SLURMS, err) ||
	    !conf_load(&site->gres, tree, site_beside(site, "gres.conf"), NULL, CONF_SLURMS, err) ||
	    !read_version(site, options->slurm_version, err) ||
	    !nodes_read(&site->nodes, &site->slurm, &site->gres, err) ||
	    !find_role(site, options->node, templates, err))
		return false;
	site_place_nodes(site);
	read_policy(site);
	read_login(site);
	return true;
}

void site_ask_parser(struct site *site)
{
	struct error err;

	/* A release keeps its keys through all of its micro versions. */
	if (site->version >> 8 != SLURM_VERSION_NUMBER >> 8)
		site_gap(site, "keys",
		         pool_printf(&site->pool, "the parser here is that of Slurm %s",
		                     site_version_text(site, SLURM_VERSION_NUMBER)));
	else if (!ask_slurm_to_read(&site->slurm, &site->cgroup, &site->complaints, &err))
		site_gap(site, "keys", err.text);
}

void site_ask(struct site *site)
{
	struct error err;

	site_ask_parser(site);
	if (!tree_is_live(&site->tree))
		site_gap(site, "queue", "a copied tree has no controller");
	else if (!ask_slurm_queue(&site->slurm, &site->queue_length, &err))
		site_gap(site, "queue", err.text);

	if (!site->node)
		site_gap(site, "node", "this machine is no node of any partition (see --node)");
	else if (!ask_systemd(&site->tree, &site->units))
		site_gap(site, "units", "systemd did not answer");
}

void site_free(struct site *site)
{
	policy_free(site->policy);
	login_settings_free(&site->login.settings);
	pool_destroy(&site->pool);
}
