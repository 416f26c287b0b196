/* The program behind the fence around user@.service; see fence.h. */
#include <dlfcn.h>
#include <err.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <security/pam_appl.h>
#include <systemd/sd-bus.h>

#include "common/exempt.h"
#include "common/units.h"
#include "pam/fence.h"

#define SYSTEMD_MANAGER                                                                            \
	"org.freedesktop.systemd1", "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager"

static uint32_t parse_argument(const char *text)
{
	struct error problem;
	uint64_t number;

	if (!number_parse(text, UINT32_MAX, &number, &problem))
		errx(EXIT_FAILURE, "%s", problem.text);
	return (uint32_t)number;
}

enum confinement { FREE, WOULD_BE_CONFINED, CONFINED };

static enum confinement confinement(uid_t uid)
{
	struct login_settings settings = { 0 };
	enum confinement mode = FREE;
	struct error problem;
	pam_handle_t *pamh;

	/* libpam reads sshd's stack, includes and all, and loads each module that it names. */
	if (uid == 0 || pam_start("sshd", NULL, &(struct pam_conv){ 0 }, &pamh) != PAM_SUCCESS)
		return FREE;
	if (dlopen("pam_slurm_cgroup.so", RTLD_LAZY | RTLD_NOLOAD))
		mode = CONFINED;
	/* Broken settings exempt nobody but root, here as in the module. */
	if (mode == CONFINED && exempt_read_settings(&settings, LOGIN_SETTINGS_PATH, &problem)) {
		const struct passwd *user = getpwuid(uid);

		if (settings.stock_user_manager || (user && exempt_by(&settings, user, &problem)))
			mode = FREE;
		else if (settings.log_only)
			mode = WOULD_BE_CONFINED;
	}
	login_settings_free(&settings);
	pam_end(pamh, PAM_SUCCESS);
	return mode;
}

/* As slurm-guard-fence@UID.service, which makes the folder and removes it when it stops. */
static int decide(uid_t uid)
{
	enum confinement mode = confinement(uid);
	char path[64];

	if (mode == FREE)
		return EXIT_SUCCESS;
	printf("pam_slurm_cgroup: uid %u is not exempt, and %s no systemd user manager\n", uid,
	       mode == CONFINED ? "gets" : "would get");
	snprintf(path, sizeof(path), "/run/slurm-guard/%u/fenced", uid);
	if (mode == CONFINED && mknod(path, S_IFREG | 0644, 0) != 0)
		err(EXIT_FAILURE, "cannot create %s", path);
	return EXIT_SUCCESS;
}

static int note_end(sd_bus_message *message, void *ended, sd_bus_error *unused)
{
	const char *job;
	uint32_t id;

	(void)unused;
	if (sd_bus_message_read(message, "uo", &id, &job) > 0 && *(char **)ended &&
	    strcmp(job, *(char **)ended) == 0)
		*(char **)ended = NULL;
	return 0;
}

static bool await_job(sd_bus *bus, const char *const *job, deadline_t deadline)
{
	while (*job && deadline_left(deadline) > 0)
		if (sd_bus_process(bus, NULL) == 0)
			sd_bus_wait(bus, (uint64_t)deadline_left(deadline) * 1000);
	return !*job;
}

/* As root, from the module, which shows what this prints if the fence still does not hold. */
static int restart(uid_t uid, uint32_t milliseconds, const char *run_dir)
{
	deadline_t patience = deadline_in(milliseconds / 3), deadline = deadline_in(milliseconds);
	sd_bus_error problem = SD_BUS_ERROR_NULL;
	sd_bus_message *reply = NULL;
	char unit[32], address[PATH_MAX];
	const char *job = NULL;
	sd_bus *bus = NULL;
	int result;

	snprintf(unit, sizeof(unit), "user@%u.service", uid);
	snprintf(address, sizeof(address), "unix:path=%s/dbus/system_bus_socket", run_dir);
	setenv("DBUS_SYSTEM_BUS_ADDRESS", address, true);
	if ((result = sd_bus_open_system(&bus)) < 0 ||
	    (result = sd_bus_match_signal(bus, NULL, SYSTEMD_MANAGER, "JobRemoved", note_end,
	                                  (void *)&job)) < 0 ||
	    (result = sd_bus_call_method(bus, SYSTEMD_MANAGER, "RestartUnit", &problem, &reply,
	                                 "ss", unit, "replace")) < 0 ||
	    (result = sd_bus_message_read(reply, "o", &job)) < 0) {
		printf("cannot restart it: %s",
		       problem.message ? problem.message : strerror(-result));
		return EXIT_FAILURE;
	}
	/* systemd would give a service that ignores SIGTERM two minutes. */
	if (!await_job(bus, &job, patience) && !fence_holds(run_dir, uid))
		sd_bus_call_method(bus, SYSTEMD_MANAGER, "KillUnit", NULL, NULL, "ssi", unit, "all",
		                   SIGKILL);
	if (await_job(bus, &job, deadline))
		printf("the fence is not loaded: an admin must run 'systemctl daemon-reload'");
	sd_bus_message_unref(reply);
	sd_bus_unref(bus);
	return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
	if (argc == 3 && strcmp(argv[1], "decide") == 0)
		return decide(parse_argument(argv[2]));
	if (argc == 5 && strcmp(argv[1], "restart") == 0)
		return restart(parse_argument(argv[2]), parse_argument(argv[3]), argv[4]);
	errx(EXIT_FAILURE, "only systemd and the PAM module run this; see pam_slurm_cgroup(8)");
}
