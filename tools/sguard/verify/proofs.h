/* The proofs, and the order in which one job and one login give them all. */
#pragma once

#include "tools/sguard/verify/trial.h"

enum proof {
	PROOF_TIME,
	PROOF_CPUS,
	PROOF_MEMORY,
	PROOF_GPU_OWN,
	PROOF_GPU_OTHER,
	PROOF_SSH_JOB,
	PROOF_SSH_MANAGER,
	PROOF_SSH_END,
	PROOF_COUNT,
};

extern const char *const proof_names[PROOF_COUNT];

/* Fills every verdict. Fails if the job did not run, or ended before it had tried everything. */
bool proofs_run(struct trial *trial, struct verdict verdicts[PROOF_COUNT], struct error *err);
