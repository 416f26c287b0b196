#include "pam/enter.h"

#include <unistd.h>

#include "pam/cgroup.h"
#include "pam/stepd.h"
#include "pam/surroundings.h"

/* A step hangs up only when it is ending. */
static bool lost_step(struct job *job, struct error *err)
{
	if (errno == ESRCH || errno == ECONNRESET || errno == EPIPE)
		job->state = JOB_ENDING;
	return fail(err, "no answer from its slurmstepd: %m");
}

static bool is_running(const struct stepd *stepd, struct job *job, struct error *err)
{
	if (stepd_state(stepd) != STEPD_RUNNING)
		job->state = JOB_ENDING;
	return job->state == JOB_RUNNING || fail(err, "it is not running");
}

static bool move(struct login *login, struct stepd *stepd, const struct job_cgroup *cgroup,
                 struct job *job, struct error *err)
{
	if (stepd_adopts(stepd) && !stepd_adopt(stepd, getpid(), login->deadline))
		return lost_step(job, err);
	int left = deadline_left(login->deadline);
	bool moved = cgroup_enter(cgroup, stepd->hello.node_index, stepd_adopts(stepd), err);

	/* The kernel makes one move at a time. A long wait for it says nothing about the step. */
	login->deadline = deadline_in(left);
	/*
	 * A step turns to "ending" before its last kill. So if it still runs after the move, that
	 * kill is yet to come and will reach this login.
	 */
	if (!stepd_refresh_state(stepd, login->deadline))
		return lost_step(job, err);
	return is_running(stepd, job, err) && moved && cgroup_confirm(cgroup, err);
}

static bool enter_step(struct login *login, const struct node *node, struct stepd *stepd,
                       struct job *job, struct error *err)
{
	struct job_cgroup cgroup;
	struct membership before;

	/* The survey may be a phase old, so nothing that it found is relied on. */
	if (stepd->hello.owner != login->user->pw_uid)
		return fail(err, "it belongs to another user");
	cgroup_inspect(&cgroup, &login->settings, stepd->pid, job);
	if (!is_running(stepd, job, err))
		return false;
	if (!membership_read(&before, &login->settings, getpid()))
		return fail(err, "cannot read the login's own cgroup: %m");

	if (move(login, stepd, &cgroup, job, err) &&
	    surroundings_take(login, node, stepd, job, err))
		return true;
	cgroup_leave(&cgroup, &before);
	return false;
}

bool enter_job(struct login *login, const struct node *node, struct job *job, struct error *err)
{
	struct stepd stepd;
	bool entered = stepd_open(&stepd, job->socket) && stepd_hear(&stepd, login->deadline)
	                       ? enter_step(login, node, &stepd, job, err)
	                       : lost_step(job, err);

	stepd_close(&stepd);
	return entered || fail(err, "cannot enter job %u: %s", job->id, err->text);
}
