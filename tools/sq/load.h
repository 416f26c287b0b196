/*
 * Fills a snapshot from the controller. Only the files under slurm/ include Slurm's headers. The
 * snapshot points into libslurm's replies, which last until the program ends.
 */
#pragma once

#include "common/error.h"
#include "tools/sq/snapshot.h"

bool load_begin(struct snapshot *snapshot, struct error *err);

/* These three also load the partitions. With all, they include what is in hidden ones. */
bool load_nodes(struct snapshot *snapshot, bool all, struct error *err);
/* At least the nodes of a hostlist, and the set of them. */
bool load_named_nodes(struct snapshot *snapshot, const char *hostlist, const int32_t **set,
                      struct error *err);
/* All of one user's jobs, or with NO_OWNER everyone's. */
bool load_jobs(struct snapshot *snapshot, uid_t uid, bool all, struct error *err);

/* Every record of a job, an array or a heterogeneous job; none if it is unknown. */
bool load_job(struct snapshot *snapshot, uint32_t id, struct error *err);

/* The backfill settings, and what PrivateData hides. */
bool load_settings(struct snapshot *snapshot, struct error *err);

/* All that advice needs, with the limits on a job, or if it is NULL on the caller's next job. */
bool load_everything(struct snapshot *snapshot, const struct job *job, struct error *err);
