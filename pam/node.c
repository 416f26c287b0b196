#include "pam/node.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/kv.h"
#include "common/slurm_conf.h"

static bool note_line(const struct kv_line *line, void *context, struct error *err)
{
	struct node *node = context;
	const char *value;

	(void)err;
	/* Nearly every line of a large file is a record, which has none of these keys. */
	if (strcasecmp(line->pairs[0].key, "NodeName") == 0)
		return true;
	if ((value = kv_get(line, "SlurmdSpoolDir")))
		snprintf(node->spool, sizeof(node->spool), "%s", value);
	if ((value = kv_get(line, "LaunchParameters")))
		node->limit_memory = strcasestr(value, "ulimit_pam_adopt") != NULL;
	if ((value = kv_get(line, "VSizeFactor")))
		node->virtual_percent = (uint16_t)strtoul(value, NULL, 10);
	return true;
}

/* A half-finished edit of slurm.conf does not stop running jobs, and must not stop logins. */
static void pass_over(const struct kv_line *line, const char *cause, void *context)
{
	(void)line, (void)cause, (void)context;
}

bool node_read(struct node *node, const struct login_settings *settings, struct error *err)
{
	const struct kv_reader reader = {
		.on_line = note_line, .on_error = pass_over, .context = node, .exact = true
	};
	const char *path = settings->slurm_conf ? settings->slurm_conf : slurm_conf_on_node();

	*node = (struct node){ .spool = "/var/spool/slurmd" };
	if (!kv_read(path, &reader, err) && !(errno == ENOENT && settings->spool_dir))
		return false;
	if (settings->spool_dir)
		snprintf(node->spool, sizeof(node->spool), "%s", settings->spool_dir);
	return true;
}

struct node_name node_name(void)
{
	struct node_name name = { "" };

	gethostname(name.text, sizeof(name.text) - 1);
	*strchrnul(name.text, '.') = '\0';
	return name;
}

static bool glob_spool(const char *spool, const char *name, glob_t *folders)
{
	char pattern[PATH_MAX + 2 * HOST_NAME_MAX] = "", *out = pattern;

	for (; *spool && out < pattern + PATH_MAX; spool++) {
		if (spool[0] == '%' && (spool[1] == 'n' || spool[1] == 'h')) {
			out = stpcpy(out, name);
			spool++;
		} else {
			*out++ = *spool;
		}
	}
	return glob(pattern, GLOB_NOSORT | GLOB_ONLYDIR, NULL, folders) == 0;
}

bool node_find_spools(const struct node *node, glob_t *folders, struct error *err)
{
	/* The host's own name comes first: on a shared disk, every node's folder matches "*". */
	return glob_spool(node->spool, node_name().text, folders) ||
	       glob_spool(node->spool, "*", folders) ||
	       fail(err, "slurmd's spool folder %s is missing", node->spool);
}
