#include "tests/mock/login.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <security/pam_ext.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/lsan_interface.h>
#endif

static struct outcome *outcome;

static void append(char *text, const char *line)
{
	size_t length = strlen(text);

	snprintf(text + length, sizeof(outcome->told) - length, "%s\n", line);
}

/* Takes the place of libpam's, so that nothing reaches the machine's own log. */
__attribute__((visibility("default"))) void pam_syslog(const pam_handle_t *pamh, int priority,
                                                       const char *fmt, ...)
{
	char line[1024];
	va_list args;

	(void)pamh, (void)priority;
	va_start(args, fmt);
	vsnprintf(line, sizeof(line), fmt, args);
	va_end(args);
	append(outcome->logged, line);
}

static int converse(int count, const struct pam_message **messages, struct pam_response **replies,
                    void *unused)
{
	(void)unused;
	for (int i = 0; i < count; i++)
		append(outcome->told, messages[i]->msg);
	*replies = calloc((size_t)count, sizeof(**replies));
	return *replies ? PAM_SUCCESS : PAM_BUF_ERR;
}

static void write_files(const struct attempt *attempt)
{
	char here[PATH_MAX], module[PATH_MAX];
	const char *argument = attempt->argument ? attempt->argument : "";

	REQUIRE(getenv("top_builddir") && getcwd(here, sizeof(here)) && chmod(".", 0755) == 0);
	snprintf(module, sizeof(module), "%s/.libs/pam_slurm_cgroup.so", getenv("top_builddir"));
	unit_write("pam.d/sshd",
	           "account required %s conf=%s/settings %s\n"
	           "session required %s conf=%s/settings %s\n",
	           module, here, argument, module, here, argument);
	unit_write("pam.d/other", "\n");
	unit_write("settings",
	           "CgroupDir=%s/cgroup ProcDir=%s/proc RunDir=%s/run SlurmConf=%s/slurm.conf "
	           "Scontrol=%s/scontrol\n%s",
	           here, here, here, here, here, attempt->settings ? attempt->settings : "");
	unit_write("spool/cred_state", "\n");
	unit_write("cgroup/user.slice/session-1.scope/cgroup.procs", "%s", "");
	if (access("slurm.conf", F_OK) != 0)
		unit_write("slurm.conf", "SlurmdSpoolDir=%s/spool\n", here);
}

static int count_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < 1024; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static void record_state(pam_handle_t *pamh)
{
	struct rlimit limit;
	char **environment = pam_getenvlist(pamh);

	for (char **entry = environment; entry && *entry; entry++) {
		append(outcome->environment, *entry);
		free(*entry);
	}
	free(environment);
	outcome->resident_limit = getrlimit(RLIMIT_RSS, &limit) == 0 ? limit.rlim_max : 0;
	outcome->virtual_limit = getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_max : 0;
}

static _Noreturn void run_login(const struct attempt *attempt)
{
	const struct pam_conv conversation = { converse, NULL };
	int flags = attempt->silent ? PAM_SILENT : 0;
	pam_handle_t *pamh;
	char text[256];

	snprintf(text, sizeof(text), "proc/%d/cgroup", (int)getpid());
	unit_write(text, "0::/user.slice/session-1.scope\n");
	if (pam_start_confdir("sshd", attempt->user ? attempt->user : "alice", &conversation,
	                      "pam.d", &pamh) != PAM_SUCCESS)
		abort();
	if (attempt->connection) {
		snprintf(text, sizeof(text), "SSH_CONNECTION=%s", attempt->connection);
		pam_putenv(pamh, text);
	}
	int descriptors = count_descriptors();

	alarm(60); /* a hang fails the test */
	fault_arm(attempt->fault, &outcome->fault_struck);
	if (!attempt->skip_account)
		outcome->account = pam_acct_mgmt(pamh, flags);
	if (outcome->account <= PAM_SUCCESS)
		outcome->session = pam_open_session(pamh, flags);
	fault_disarm();

	outcome->descriptors_leaked = count_descriptors() - descriptors;
	record_state(pamh);
	pam_end(pamh, PAM_SUCCESS);
#ifdef __SANITIZE_ADDRESS__
	if (attempt->fault.kind == NO_FAULT && outcome->virtual_limit == RLIM_INFINITY)
		__lsan_do_leak_check();
#endif
	_exit(0);
}

const struct outcome *mock_login(struct attempt attempt)
{
	int status;

	if (!outcome)
		outcome = mmap(NULL, sizeof(*outcome), PROT_READ | PROT_WRITE,
		               MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	REQUIRE(outcome != MAP_FAILED);
	*outcome = (struct outcome){ .account = NOT_RUN, .session = NOT_RUN };
	write_files(&attempt);
	mock_forget_logins();

	pid_t pid = fork();

	if (pid == 0)
		run_login(&attempt);
	REQUIRE(pid > 0 && waitpid(pid, &status, 0) == pid);
	CHECK_INT(status, 0);
	if (attempt.fault.kind == NO_FAULT)
		CHECK_INT(outcome->descriptors_leaked, 0);
	outcome->pid = pid;
	snprintf(outcome->cgroup, sizeof(outcome->cgroup), "%s", mock_cgroup_of(pid, "cgroup"));
	return outcome;
}
