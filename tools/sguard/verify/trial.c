#include "tools/sguard/verify/trial.h"

#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "common/units.h"

enum { JOB_MINUTES = 5, ARGUMENTS_MAX = 40 };

static const char probe_script[] =
#include "tools/sguard/verify/probe.inc"
	;

struct command {
	const char *argv[ARGUMENTS_MAX];
	size_t count;
};

/* Adds words up to a NULL. */
static void add(struct command *command, const char *const words[])
{
	while (*words)
		command->argv[command->count++] = *words++;
}

#define ADD(command, ...) add((command), (const char *const[]){ __VA_ARGS__, NULL })

static void add_option(struct command *command, const char *option, const char *value)
{
	if (value)
		ADD(command, option, value);
}

static void add_job_options(struct command *command, const struct trial *trial)
{
	ADD(command, "--job-name", trial->name, "--nodelist", trial->request.node, "--partition",
	    trial->node.partition, "--nodes=1", "--ntasks=1", "--mem=256M", "--chdir=/");
	add_option(command, "--gres", trial->node.has_gpus ? "gpu:1" : NULL);
	add_option(command, "--account", trial->request.account);
	add_option(command, "--qos", trial->request.qos);
	add_option(command, "--reservation", trial->request.reservation);
}

/* Runs a command to its end. child->reply is then its last marked line, or empty. */
static bool run(const struct trial *trial, const struct command *command, struct child *child,
                struct error *err)
{
	return child_start(child, &trial->runner, command->argv, err) &&
	       (child_stop(child, PATIENCE_SECONDS) ||
	        child_explain(child, *child->chatter ? HEARD_END : HEARD_NOTHING, err));
}

static int rank(const struct node *node)
{
	return *node->partition ? 1 + 2 * node->is_up + node->is_default : 0;
}

bool trial_begin(struct trial *trial, struct error *err)
{
	const struct request *request = &trial->request;
	struct command command = { 0 };
	struct child sinfo;
	struct node node;

	snprintf(trial->name, sizeof(trial->name), "sguard-verify-%lx-%x",
	         (unsigned long)time(NULL), (unsigned)getpid());
	ADD(&command, "sinfo", "--noheader", "--Node", "--nodes", request->node,
	    ("--format=" REPLY_MARK NODE_FORMAT));
	add_option(&command, "--partition", request->partition);
	if (!child_start(&sinfo, &trial->runner, command.argv, err))
		return false;
	enum hearing heard;

	while ((heard = child_hear(&sinfo, PATIENCE_SECONDS)) == HEARD_REPLY)
		if (node_parse(sinfo.reply, &node) && rank(&node) > rank(&trial->node))
			trial->node = node;
	if (!child_stop(&sinfo, heard == HEARD_END ? PATIENCE_SECONDS : 0))
		return child_explain(&sinfo, heard, err);
	if (rank(&trial->node) > 0)
		return true;
	if (request->partition)
		return fail(err, "partition %s has no node %s", request->partition, request->node);
	return fail(err, "%s is not a node in any partition that %s sees; name a compute node",
	            request->node, trial->runner.user->pw_name);
}

/* squeue->reply is our job in that format, or empty if it is not in the queue. */
static bool look_up(const struct trial *trial, const char *format, struct child *squeue,
                    struct error *err)
{
	struct command command = { 0 };

	ADD(&command, "squeue", "--noheader", "--all", "--me", "--name", trial->name, "--format",
	    format);
	return run(trial, &command, squeue, err);
}

static bool cancel(const struct trial *trial, struct error *err)
{
	struct command command = { 0 };
	struct child scancel;

	ADD(&command, "scancel", "--quiet", "--user", trial->runner.user->pw_name, "--name",
	    trial->name);
	return run(trial, &command, &scancel, err);
}

bool trial_submit_untimed(struct trial *trial, uint32_t *minutes, struct error *said)
{
	struct command command = { 0 };
	struct child sbatch, squeue;

	/* Delayed rather than held: should we be killed, it leaves the queue by itself. */
	ADD(&command, "sbatch", "--begin=now+120", "--output=/dev/null", "--wrap=true");
	add_job_options(&command, trial);
	if (!run(trial, &command, &sbatch, said))
		return false;
	error_set(said, "%s", sbatch.chatter);
	return look_up(trial, REPLY_MARK "%l", &squeue, said) && cancel(trial, said) &&
	       minutes_parse(squeue.reply, minutes, said);
}

static bool open_shell(const struct trial *trial, struct command *command, struct child *shell,
                       unsigned seconds, struct error *err)
{
	ADD(command, "/bin/sh", "-s");
	if (!child_start(shell, &trial->runner, command->argv, err))
		return false;
	child_tell(shell, probe_script);
	child_tell(shell, "echo '" REPLY_MARK "'\n");
	enum hearing heard = child_hear(shell, seconds);

	return heard == HEARD_REPLY || child_explain(shell, heard, err);
}

/* The job is a shell that reads from us, so it cannot outlast us. */
bool trial_start_job(struct trial *trial, struct error *err)
{
	uint32_t most = trial->node.max_minutes;
	struct unit_text limit = minutes_format(most < JOB_MINUTES ? most : JOB_MINUTES);
	struct command command = { 0 };
	char immediate[32];

	snprintf(immediate, sizeof(immediate), "--immediate=%u", trial->request.wait_seconds);
	ADD(&command, "srun", immediate, "--time", limit.text);
	add_job_options(&command, trial);
	return open_shell(trial, &command, &trial->job,
	                  trial->request.wait_seconds + PATIENCE_SECONDS, err);
}

/* Not from the job's environment, where 22.05's srun leaves it out. */
bool trial_job_memory(const struct trial *trial, uint64_t *megabytes, struct error *err)
{
	struct child squeue;

	return look_up(trial, REPLY_MARK "%m", &squeue, err) &&
	       megabytes_parse(squeue.reply, megabytes, err);
}

bool trial_log_in(struct trial *trial, struct error *err)
{
	struct command command = { 0 };

	/* A shared connection would be an older login. */
	ADD(&command, "ssh", "-Tax", "-oBatchMode=yes", "-oControlPath=none", "-oConnectTimeout=30",
	    "-oClearAllForwardings=yes", "-oRemoteCommand=none", "-l", trial->runner.user->pw_name,
	    "--", trial->node.host);
	return open_shell(trial, &command, &trial->login, PATIENCE_SECONDS, err);
}

enum hearing trial_ask(struct child *shell, const char *command)
{
	char line[128];

	*shell->chatter = '\0';
	snprintf(line, sizeof(line), "echo \"" REPLY_MARK "$(%s </dev/null)\"\n", command);
	child_tell(shell, line);
	return child_hear(shell, PATIENCE_SECONDS);
}

bool trial_end_job(struct trial *trial, struct error *err)
{
	struct pollfd interrupt = { trial->runner.interrupt, POLLIN, 0 };
	struct child squeue;

	child_stop(&trial->job, PATIENCE_SECONDS);
	/* The pauses grow, to spare the controller during an epilog. They add up to two minutes. */
	for (int pause_ms = 20; look_up(trial, REPLY_MARK "%i", &squeue, err);
	     pause_ms += pause_ms / 4) {
		if (!*squeue.reply)
			return true;
		if (pause_ms > 25000 || poll(&interrupt, 1, pause_ms) != 0)
			return fail(err, "the job is still completing");
	}
	return false;
}

bool trial_clean_up(struct trial *trial, struct error *err)
{
	trial->runner.interrupt = trial->login.interrupt = -1;
	/* srun goes first, or it could submit its job after the cancellation. */
	child_stop(&trial->job, 0);
	bool cancelled = cancel(trial, err);

	child_stop(&trial->login, 5);
	return cancelled;
}
