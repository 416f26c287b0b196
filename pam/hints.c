#include "pam/hints.h"

#include <grp.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <security/pam_appl.h>

#include "common/file.h"
#include "common/units.h"
#include "pam/child.h"

enum { FILE_MAX_BYTES = 4096, ID_SIZE = 256 };

/* Asks the slurmd at the other end of the connection; the controller takes no part. */
static void print_caller(const void *context)
{
	const struct login *login = context;
	const char *scontrol = login->settings.scontrol;
	char from[64], from_port[8], to[64], to_port[8], conf[PATH_MAX + 16];
	char *environment[] = { login->settings.slurm_conf ? conf : NULL, NULL };

	if (sscanf(pam_getenv(login->pamh, "SSH_CONNECTION"),
	           "%63[0-9a-f.:] %7[0-9] %63[0-9a-f.:] %7[0-9]", from, from_port, to,
	           to_port) != 4)
		return;
	if (login->settings.slurm_conf)
		snprintf(conf, sizeof(conf), "SLURM_CONF=%s", login->settings.slurm_conf);
	execle(scontrol ? scontrol : SLURM_BINDIR "/scontrol", "scontrol", "callerid", from,
	       from_port, to, to_port, strchr(from, ':') ? "6" : "4", (char *)NULL, environment);
}

static void print_named(const void *context)
{
	const struct passwd *user = ((const struct login *)context)->user;
	char path[PATH_MAX];
	struct error err;

	/* The real uid stays root's, so the user can neither stop nor trace this process. */
	if (geteuid() != user->pw_uid && (initgroups(user->pw_name, user->pw_gid) != 0 ||
	                                  setegid(user->pw_gid) != 0 || seteuid(user->pw_uid) != 0))
		return;
	char *text = file_join(path, user->pw_dir, HINTS_FILE)
	                     ? file_read_text(path, FILE_MAX_BYTES, &err)
	                     : NULL;

	if (text)
		dprintf(STDOUT_FILENO, "%.*s", ID_SIZE - 2, text);
	free(text);
}

/* The first word, which "sbatch --parsable" may follow with ";CLUSTER". */
static uint32_t read_id(struct child child, deadline_t deadline)
{
	char output[ID_SIZE];
	struct error err;
	uint64_t id;

	child_finish(child, output, sizeof(output), deadline);
	char *word = output + strspn(output, " \t\n");

	word[strcspn(word, " \t\n;#")] = '\0';
	return number_parse(word, UINT32_MAX, &id, &err) ? (uint32_t)id : 0;
}

struct job_hints hints_gather(const struct login *login)
{
	deadline_t deadline = login_deadline(login, SHARE_HINTS);
	struct child caller = pam_getenv(login->pamh, "SSH_CONNECTION")
	                              ? child_start(print_caller, login)
	                              : (struct child){ 0 };
	struct job_hints hints = { .named = read_id(child_start(print_named, login), deadline) };

	hints.caller = read_id(caller, deadline);
	return hints;
}
