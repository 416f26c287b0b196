/* The program behind the fence around user@.service; see fence.h and the unit's drop-in. */
#include <dlfcn.h>
#include <err.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <security/pam_appl.h>
#include <systemd/sd-bus.h>
#include <systemd/sd-daemon.h>

#include "common/units.h"
#include "common/exempt.h"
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

static bool is_confined(uid_t uid)
{
	struct login login = { 0 };
	struct error problem;

	/* libpam reads sshd's stack, includes and all, and loads each module that it names. */
	if (uid == 0 ||
	    pam_start("sshd", NULL, &(struct pam_conv){ 0 }, &login.pamh) != PAM_SUCCESS)
		return false;
	bool confined = dlopen("pam_slurm_cgroup.so", RTLD_LAZY | RTLD_NOLOAD) != NULL;

	/* Broken settings exempt nobody but root, here as in the module. */
	if (confined && exempt_read_settings(&login.settings, LOGIN_SETTINGS_PATH, &problem)) {
		login.user = getpwuid(uid);
		confined = !login.settings.log_only && !login.settings.stock_user_manager &&
		           !(login.user && exempt_by(&login.settings, login.user, &problem));
	}
	login_settings_free(&login.settings);
	pam_end(login.pamh, PAM_SUCCESS);
	return confined;
}

/* As root, before the unit starts. */
static int decide(uid_t uid)
{
	struct fence_links links = fence_links("/run", uid);
	const char *invocation = getenv("INVOCATION_ID");

	if (!invocation)
		errx(EXIT_FAILURE, "only systemd runs 'decide'");
	if (unlink(links.fenced) != 0 && errno != ENOENT)
		err(EXIT_FAILURE, "cannot remove %s", links.fenced);
	if (!is_confined(uid))
		return EXIT_SUCCESS;
	umask(022);
	if ((mkdir("/run/slurm-guard", 0755) != 0 && errno != EEXIST) ||
	    symlink(invocation, links.fenced) != 0)
		err(EXIT_FAILURE, "cannot create %s", links.fenced);
	return EXIT_SUCCESS;
}

/* Keeps the unit up, and with it /run/user/UID, which systemd 252 would otherwise remove. */
static _Noreturn void idle(void)
{
	sigset_t reload;

	/* This process is the user's and in no job, so the user must not trace it. */
	prctl(PR_SET_DUMPABLE, 0);
	sigemptyset(&reload);
	sigaddset(&reload, SIGRTMIN + 25); /* the unit's ReloadSignal */
	sigprocmask(SIG_BLOCK, &reload, NULL);
	for (;;) {
		struct timespec now;

		sd_notify(0, "READY=1\nSTATUS=Idle: this user's processes belong in Slurm jobs.");
		sigwaitinfo(&reload, NULL);
		clock_gettime(CLOCK_MONOTONIC, &now);
		sd_notifyf(0, "RELOADING=1\nMONOTONIC_USEC=%" PRId64,
		           now.tv_sec * INT64_C(1000000) + now.tv_nsec / 1000);
	}
}

/* As the user, as the unit's main process. */
static int run(void)
{
	struct stat status;

	if (lstat(fence_links("/run", getuid()).fenced, &status) == 0 || errno != ENOENT)
		idle();
	execl(SYSTEMD_PATH, SYSTEMD_PATH, "--user", (char *)NULL);
	err(EXIT_FAILURE, "cannot run %s", SYSTEMD_PATH);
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
	if (argc == 2 && strcmp(argv[1], "run") == 0)
		return run();
	if (argc == 5 && strcmp(argv[1], "restart") == 0)
		return restart(parse_argument(argv[2]), parse_argument(argv[3]), argv[4]);
	errx(EXIT_FAILURE, "only systemd and the PAM module run this; see pam_slurm_cgroup(8)");
}
