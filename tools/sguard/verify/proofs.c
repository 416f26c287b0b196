#include "tools/sguard/verify/proofs.h"

#include <stdio.h>
#include <string.h>

#include "common/array.h"
#include "common/units.h"

/* A site's plugin may enlarge the job. The overrun stays small enough to harm no other job. */
enum { JOB_MEGABYTES_MAX = 512 };

const char *const proof_names[PROOF_COUNT] = {
	[PROOF_TIME] = "time",
	[PROOF_CPUS] = "cpus",
	[PROOF_MEMORY] = "memory",
	[PROOF_GPU_OWN] = "gpu-own",
	[PROOF_GPU_OTHER] = "gpu-other",
	[PROOF_SSH_JOB] = "ssh-job",
	[PROOF_SSH_MANAGER] = "ssh-manager",
	[PROOF_SSH_END] = "ssh-end",
};

struct job {
	unsigned id, cpus, gpus;
	char cgroups[REPLY_MAX];
};

static void skip(struct verdict *verdicts, enum proof first, enum proof last, const char *why)
{
	for (unsigned proof = first; proof <= last; proof++)
		conclude(&verdicts[proof], SKIPPED, "%s", why);
}

static bool ask(struct child *shell, const char *command, struct error *err)
{
	enum hearing heard = trial_ask(shell, command);

	return heard == HEARD_REPLY || child_explain(shell, heard, err);
}

static bool ask_numbers(struct child *shell, const char *command, unsigned *numbers, size_t count,
                        struct error *err)
{
	return ask(shell, command, err) &&
	       (numbers_parse(shell->reply, numbers, count) ||
	        fail(err, "%s printed '%s'. %s", command, shell->reply, shell->chatter));
}

static bool start_job(struct trial *trial, struct job *job, struct error *err)
{
	unsigned facts[3];

	if (!trial_start_job(trial, err))
		return fail(err, "the job did not run on %s (waited up to %u s; see --wait): %s",
		            trial->request.node, trial->request.wait_seconds, err->text);
	if (!ask_numbers(&trial->job, "probe_job", facts, ARRAY_SIZE(facts), err) ||
	    !ask(&trial->job, "probe_cgroups", err))
		return fail(err, "the job on %s does not answer: %s", trial->request.node,
		            err->text);
	*job = (struct job){ facts[0], facts[1], facts[2], "" };
	memcpy(job->cgroups, trial->job.reply, sizeof(job->cgroups));
	return true;
}

/* What became of a job with no time limit. */
struct untimed {
	bool accepted;
	uint32_t minutes;
	struct error said;
};

static struct untimed try_untimed(struct trial *trial, struct verdict *verdict)
{
	struct untimed untimed = { 0 };

	untimed.accepted = trial_submit_untimed(trial, &untimed.minutes, &untimed.said);
	if (untimed.accepted)
		judge_time(verdict, &trial->node, untimed.minutes, untimed.said.text, NULL);
	else
		conclude(verdict, SKIPPED, "%s", untimed.said.text);
	return untimed;
}

/* Settles what was left open until the same job had run with a time limit. */
static void prove_time(struct trial *trial, const struct untimed *untimed, struct verdict *verdict)
{
	if (!untimed->accepted && refusal_is_for_time(untimed->said.text))
		conclude(verdict, PASSED, "an untimed job in %s is refused", trial->node.partition);
	else if (untimed->accepted && verdict->outcome == SKIPPED &&
	         ask(&trial->job, "probe_walls", &verdict->detail))
		judge_time(verdict, &trial->node, untimed->minutes, untimed->said.text,
		           trial->job.reply);
}

static void prove_cpus(struct trial *trial, const struct job *job, struct verdict *verdict)
{
	unsigned cpus[2];

	if (ask_numbers(&trial->job, "probe_cpus", cpus, ARRAY_SIZE(cpus), &verdict->detail))
		judge_cpus(verdict, &trial->node, job->cpus, cpus[0], cpus[1]);
}

static void prove_gpus(struct trial *trial, const struct job *job, struct verdict *verdicts)
{
	struct error err;
	unsigned gpus[3];

	if (!trial->node.has_gpus) {
		skip(verdicts, PROOF_GPU_OWN, PROOF_GPU_OTHER, "Slurm has no GPUs on this node");
	} else if (ask_numbers(&trial->job, "probe_gpus", gpus, ARRAY_SIZE(gpus), &err)) {
		struct gpu_files files = { gpus[0], gpus[1], gpus[2] };

		judge_own_gpu(&verdicts[PROOF_GPU_OWN], job->gpus, files);
		judge_other_gpu(&verdicts[PROOF_GPU_OTHER], job->gpus, files);
	} else {
		skip(verdicts, PROOF_GPU_OWN, PROOF_GPU_OTHER, err.text);
	}
}

static bool fill_memory(struct trial *trial, unsigned megabytes, unsigned *status,
                        struct error *err)
{
	char command[32];

	snprintf(command, sizeof(command), "probe_memory %u", megabytes);
	return ask_numbers(&trial->job, command, status, 1, err);
}

static void prove_memory(struct trial *trial, struct verdict *verdict)
{
	uint64_t given;

	if (!trial_job_memory(trial, &given, &verdict->detail))
		return;
	unsigned status, limit = (unsigned)given, overrun = 2 * limit;

	if (given < 16 || given > JOB_MEGABYTES_MAX) {
		conclude(verdict, SKIPPED,
		         "the job was not given the small amount that it asked for");
		return;
	}
	/* A kill proves nothing unless the same process survives within the limit. */
	if (!fill_memory(trial, limit / 16, &status, &verdict->detail))
		return;
	if (status != 0)
		conclude(verdict, SKIPPED, "dd fails even within the limit: %s",
		         trial->job.chatter);
	else if (fill_memory(trial, overrun, &status, &verdict->detail))
		judge_memory(verdict, limit, overrun, status);
	else if (strcasestr(trial->job.chatter, "out of memory"))
		conclude(verdict, PASSED, "a step that tried to fill %s in a %s job was killed",
		         megabytes_format(overrun).text, megabytes_format(limit).text);
}

/* Returns whether there is a login to watch when the job ends. */
static bool prove_login(struct trial *trial, const struct job *job, struct verdict *verdicts)
{
	struct verdict *landing = &verdicts[PROOF_SSH_JOB], *manager = &verdicts[PROOF_SSH_MANAGER];
	struct error err;

	if (trial->request.exemption)
		conclude(landing, SKIPPED, "%s exempts %s; name another user with --user",
		         trial->request.exemption, trial->runner.user->pw_name);
	else if (!trial_log_in(trial, &err) || !ask(&trial->login, "probe_cgroups", &err))
		judge_no_login(landing, err.text);
	else
		judge_login(landing, job->cgroups, trial->login.reply);
	if (landing->outcome == SKIPPED || !*trial->login.reply) {
		skip(verdicts, PROOF_SSH_MANAGER, PROOF_SSH_END,
		     "there is no login to try it from");
		return false;
	}
	if (ask(&trial->login, "probe_manager", &manager->detail)) {
		judge_manager(manager, job->cgroups, trial->login.reply);
		return true;
	}
	skip(verdicts, PROOF_SSH_END, PROOF_SSH_END, "the login ended before the job");
	return false;
}

static void prove_login_ends(struct trial *trial, struct verdict *verdict)
{
	if (!trial_end_job(trial, &verdict->detail))
		return;
	enum hearing heard = trial_ask(&trial->login, "true");

	if (heard == HEARD_END)
		conclude(verdict, PASSED, "the login ended with the job");
	else if (heard == HEARD_REPLY)
		conclude(verdict, FAILED, "the login outlived the job");
	else
		child_explain(&trial->login, heard, &verdict->detail);
}

bool proofs_run(struct trial *trial, struct verdict verdicts[PROOF_COUNT], struct error *err)
{
	struct job job;

	skip(verdicts, 0, PROOF_COUNT - 1, "the job did not run");
	struct untimed untimed = try_untimed(trial, &verdicts[PROOF_TIME]);

	if (!start_job(trial, &job, err))
		return false;
	prove_time(trial, &untimed, &verdicts[PROOF_TIME]);
	prove_cpus(trial, &job, &verdicts[PROOF_CPUS]);
	prove_gpus(trial, &job, verdicts);
	bool logged_in = prove_login(trial, &job, verdicts);

	if (!ask(&trial->job, "true", err)) {
		skip(verdicts, PROOF_SSH_JOB, PROOF_SSH_END, "the job ended early");
		return fail(err, "job %u ended early: %s", job.id, err->text);
	}
	/* Last, because with OOMKillStep it ends the job. */
	prove_memory(trial, &verdicts[PROOF_MEMORY]);
	if (logged_in)
		prove_login_ends(trial, &verdicts[PROOF_SSH_END]);
	else
		child_stop(&trial->job, PATIENCE_SECONDS);
	return true;
}
