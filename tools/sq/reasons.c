#include "tools/sq/reasons.h"

#include <fnmatch.h>
#include <string.h>

#include "tools/sq/words.h"

#define MEANS(pattern_, verdict_, inquiry_, meaning_)                                              \
	{                                                                                          \
		.pattern = (pattern_), .verdict = (verdict_), .inquiry = (inquiry_),               \
		.meaning = (meaning_)                                                              \
	}
#define HELD(pattern, meaning) MEANS(pattern, VERDICT_HELD, ASK_NOTHING, meaning)
#define LIMIT(pattern, meaning) MEANS(pattern, VERDICT_LIMIT, ASK_LIMITS, meaning)
#define LACKS(pattern, meaning) MEANS(pattern, VERDICT_NO_RESOURCES, ASK_NOTHING, meaning)
#define NEVER(pattern, meaning) MEANS(pattern, VERDICT_IMPOSSIBLE, ASK_NOTHING, meaning)

/* The first match wins. */
static const struct reason reasons[] = {
	MEANS("None", VERDICT_UNEXAMINED, ASK_ALL, N_("The scheduler has not looked at it yet.")),
	MEANS("SchedDefer", VERDICT_UNEXAMINED, ASK_ALL,
	      N_("The scheduler has not looked at it yet.")),
	MEANS("Priority", VERDICT_BLOCKED, ASK_ALL, N_("Jobs of higher priority go first.")),
	MEANS("Resources", VERDICT_NO_RESOURCES, ASK_ALL, N_("What it asks for is in use.")),
	MEANS("ReqNodeNotAvail", VERDICT_NO_RESOURCES, ASK_ALL,
	      N_("Nodes that it needs are down, drained or reserved.")),
	MEANS("NodeDown", VERDICT_NO_RESOURCES, ASK_ALL,
	      N_("Nodes that it needs are down, drained or reserved.")),
	LACKS("Licenses", N_("The licences that it asks for are in use.")),
	LACKS("BurstBufferResources", N_("The burst buffer has no room for it.")),
	LACKS("MpiPortsBusy", N_("The MPI ports that it asks for are in use.")),
	LACKS("MaxPoweredUpNodes", N_("No more nodes may be powered up.")),

	{ "JobHeldUser", VERDICT_HELD, ASK_NOTHING, N_("It was put on hold, and can be released."),
	  N_("To release it:"), "release", "" },
	HELD("JobHeldAdmin", N_("An administrator or Slurm itself holds it. Only an "
	                        "administrator can release it.")),
	HELD("JobHoldMaxRequeue", N_("It was held after being requeued too often. Only an "
	                             "administrator can release it.")),
	{ "Dependency", VERDICT_HELD, ASK_NOTHING, N_("It waits for other jobs."),
	  N_("To run it regardless of them:"), "update", " Dependency=" },
	{ "BeginTime", VERDICT_HELD, ASK_NOTHING, N_("Its earliest start time has not come."),
	  N_("To let it start from now on:"), "update", " StartTime=now" },
	HELD("Reservation", N_("It waits for its reservation to begin or to have room.")),
	HELD("Cleaning", N_("It was requeued, and its last run is still being cleaned up.")),
	HELD("Prolog", N_("Its prolog is running.")),
	HELD("BurstBuffer*", N_("It waits for a burst buffer operation.")),
	HELD("FedJobLock", N_("It waits for the other clusters of the federation.")),
	HELD("PartitionDown", N_("Its partition is down, and starts no jobs.")),
	HELD("PartitionInactive", N_("Its partition is inactive, and starts no jobs.")),
	HELD("JobLaunchFailure", N_("It was held because it could not be launched.")),
	HELD("SystemFailure", N_("It was held after a failure of Slurm or the system.")),

	{ "DependencyNeverSatisfied", VERDICT_IMPOSSIBLE, ASK_NOTHING,
	  N_("A job that it depends on did not end in the way required."),
	  N_("To run it regardless of them:"), "update", " Dependency=" },
	{ "ReservationDeleted", VERDICT_HELD, ASK_NOTHING,
	  N_("Its reservation was deleted, and Slurm holds it."), N_("To release it:"), "release",
	  "" },
	NEVER("ReservationInvalid", N_("It cannot use the reservation that it names.")),
	NEVER("InvalidAccount", N_("Its account is not valid.")),
	NEVER("InvalidQOS", N_("Its QOS is not valid.")),
	NEVER("AccountNotAllowed", N_("Its partition does not admit its account.")),
	NEVER("QOSNotAllowed", N_("Its partition does not admit its QOS.")),
	NEVER("DeadLine", N_("It can no longer end by its deadline.")),
	MEANS("*Constraints", VERDICT_IMPOSSIBLE, ASK_LIMITS,
	      N_("No set of nodes meets its constraints.")),
	MEANS("PartitionConfig", VERDICT_IMPOSSIBLE, ASK_LIMITS,
	      N_("It asks for more than its partition has or allows.")),

	{ "JobArrayTaskLimit", VERDICT_LIMIT, ASK_NOTHING,
	  N_("As many tasks of the array are running as its throttle allows."),
	  N_("To lift that limit:"), "update", " ArrayTaskThrottle=0" },
	LIMIT("PartitionTimeLimit", N_("Its time limit is above what its partition allows.")),
	LIMIT("PartitionNodeLimit",
	      N_("Its number of nodes is outside what its partition has or allows.")),
	LIMIT("MaxMemPerLimit", N_("It asks for more memory than its partition allows.")),
	LIMIT("QOSMin*", N_("It asks for less than the minimum of its QOS.")),
	LIMIT("QOSMax*PerJob*", N_("It asks for more than its QOS allows one job.")),
	LIMIT("QOSMax*PerNode", N_("It asks for more than its QOS allows one job.")),
	LIMIT("AssocMax*PerJob*", N_("It asks for more than its account allows one job.")),
	LIMIT("AssocMax*PerNode", N_("It asks for more than its account allows one job.")),
	LIMIT("*Max*PerUser*", N_("With it, its user's jobs would exceed a limit of the QOS.")),
	LIMIT("Max*PerAccount", N_("With it, its account's jobs would exceed a limit of the QOS.")),
	LIMIT("*Grp*Run*", N_("With it, the running jobs of its account or QOS would have too much "
	                      "time left between them.")),
	LIMIT("*Grp*Minutes*", N_("Its account or QOS has too little of its time budget left.")),
	LIMIT("*GrpWall*", N_("Its account or QOS has too little of its time budget left.")),
	LIMIT("QOSGrp*", N_("With it, the jobs of its QOS would exceed their shared limit.")),
	LIMIT("AssocGrp*", N_("With it, the jobs of its account would exceed their shared limit.")),
	LIMIT("AssocMax*Job*", N_("Its user has as many jobs as the account allows.")),
	LIMIT("QOS*", N_("A limit of its QOS keeps it waiting.")),
	LIMIT("Assoc*", N_("A limit of its account keeps it waiting.")),
	LIMIT("AccountingPolicy", N_("A limit of its account keeps it waiting.")),

	MEANS("*", VERDICT_UNKNOWN, ASK_NOTHING, N_("sq has no explanation for this reason.")),
};

const struct reason *reason_of(const struct job *job)
{
	const struct reason *reason = reasons;
	const char *code = job->reason;

	/* Slurm also says this of a job that would run into the reservation of others. */
	if (!job->reservation && strcmp(code, "Reservation") == 0)
		code = "ReqNodeNotAvail";
	while (fnmatch(reason->pattern, code, 0) != 0)
		reason++;
	return reason;
}
