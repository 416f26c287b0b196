/*
 * The QOS and association limits on one job. For each limit, Slurm takes the first that sets it of:
 * the partition's QOS and the job's (swapped by the flag OverPartQOS), then the association.
 */
#include "common/arith.h"
#include "job_submit_backfill/slurmctld/adapter.h"

enum limit_use { PER_JOB, PER_NODE, AT_LEAST, MINUTES };

#define QOS(field) offsetof(slurmdb_qos_rec_t, field)
#define ASSOC(field) offsetof(slurmdb_assoc_rec_t, field)

static const struct tres_limit {
	size_t in_qos;
	size_t in_association; /* 0 if it has no such limit */
	enum limit_use use;
	bool of_group; /* the parent accounts' limits count too */
} tres_limits[] = {
	{ QOS(max_tres_pj_ctld), ASSOC(max_tres_ctld), PER_JOB, false },
	{ QOS(grp_tres_ctld), ASSOC(grp_tres_ctld), PER_JOB, true },
	{ QOS(max_tres_pu_ctld), 0, PER_JOB, false },
	{ QOS(max_tres_pa_ctld), 0, PER_JOB, false },
	{ QOS(max_tres_pn_ctld), ASSOC(max_tres_pn_ctld), PER_NODE, false },
	{ QOS(min_tres_pj_ctld), 0, AT_LEAST, false },
	{ QOS(max_tres_mins_pj_ctld), ASSOC(max_tres_mins_ctld), MINUTES, false },
	{ QOS(grp_tres_mins_ctld), ASSOC(grp_tres_mins_ctld), MINUTES, true },
	{ QOS(grp_tres_run_mins_ctld), ASSOC(grp_tres_run_mins_ctld), MINUTES, true },
	{ QOS(max_tres_run_mins_pu_ctld), 0, MINUTES, false },
	{ QOS(max_tres_run_mins_pa_ctld), 0, MINUTES, false },
};

struct reading {
	const struct applicant *applicant;
	const struct partition *partition;
	const part_record_t *part;
	const slurmdb_assoc_rec_t *association;
	const slurmdb_qos_rec_t *qos[2]; /* in order of precedence; either may be NULL */
	double usage_factor, limit_factor;
	struct limits *limits;
};

static uint64_t tres_at(const void *record, size_t offset, size_t tres)
{
	const uint64_t *values = *(uint64_t *const *)((const char *)record + offset);

	return values && values[tres] < NO_VAL64 ? values[tres] : INFINITE64;
}

static uint64_t scaled(uint64_t value, double factor)
{
	double result = (double)value * factor;

	return value != INFINITE64 && result < (double)INT64_MAX ? (uint64_t)result : INFINITE64;
}

static uint64_t limit_value(const struct reading *reading, const struct tres_limit *limit,
                            size_t tres)
{
	const slurmdb_assoc_rec_t *association =
		limit->in_association ? reading->association : NULL;
	uint64_t value = INFINITE64;

	for (size_t i = 0; i < 2 && value == INFINITE64; i++)
		if (reading->qos[i])
			value = tres_at(reading->qos[i], limit->in_qos, tres);
	if (value != INFINITE64)
		return value;
	for (; association;
	     association = limit->of_group ? association->usage->parent_assoc_ptr : NULL)
		value = smaller(value, tres_at(association, limit->in_association, tres));
	return limit->use == MINUTES ? value : scaled(value, reading->limit_factor);
}

static void tighten(uint64_t *limit, uint64_t value)
{
	*limit = capped(larger(value, 1), *limit);
}

/* The most of a TRES that the job could be charged for on one node. */
static uint64_t node_charge(const struct reading *reading, size_t tres)
{
	const job_desc_msg_t *job = reading->applicant->job;
	const char *name = assoc_mgr_tres_name_array[tres];
	bool has_gres = job->tres_per_job || job->tres_per_node || job->tres_per_socket ||
	                job->tres_per_task || reading->applicant->request->tasks_per_gpu ||
	                reading->applicant->request->exclusive || reading->partition->whole_nodes;

	if (tres == TRES_ARRAY_NODE)
		return 1;
	if (xstrncmp(name, "gres/", 5) == 0 && !has_gres)
		return 0;
	if (xstrncmp(name, "license/", 8) == 0)
		return is_set(job->licenses) ? UINT64_MAX : 0;
	return partition_node_tres(reading->partition, tres);
}

static enum resource resource_of(size_t tres)
{
	if (tres == TRES_ARRAY_CPU)
		return RESOURCE_CPU;
	if (tres == TRES_ARRAY_MEM)
		return RESOURCE_MEMORY;
	if (tres == TRES_ARRAY_NODE)
		return RESOURCE_NODE;
	if (tres == TRES_ARRAY_BILLING)
		return RESOURCE_BILLING;
	return xstrcmp(assoc_mgr_tres_name_array[tres], "gres/gpu") == 0 ? RESOURCE_GPU : RESOURCES;
}

static void take_minutes(const struct reading *reading, size_t tres, uint64_t value)
{
	uint64_t charge = node_charge(reading, tres);

	value = scaled(value, 1 / reading->usage_factor);
	if (tres == TRES_ARRAY_CPU)
		tighten(&reading->limits->cpu_minutes, value);
	else if (resource_of(tres) == RESOURCE_GPU)
		tighten(&reading->limits->gpu_minutes, value);
	else if (charge)
		tighten(&reading->limits->node_minutes, value / charge);
}

/* Without weights, Slurm bills one for each CPU. */
static struct price price_of(const struct reading *reading)
{
	const double *weights = reading->part->billing_weights;

	if (!weights)
		return (struct price){ .cpu = 1 };
	struct price price = { weights[TRES_ARRAY_CPU], weights[TRES_ARRAY_MEM], 0 };

	for (size_t tres = 0; tres < g_tres_count; tres++)
		if (tres != TRES_ARRAY_CPU && tres != TRES_ARRAY_MEM && tres != TRES_ARRAY_BILLING)
			price.node += weights[tres] * (double)node_charge(reading, tres);
	return price;
}

static void take_limit(const struct reading *reading, enum limit_use use, size_t tres,
                       uint64_t value)
{
	struct limits *limits = reading->limits;
	enum resource resource = resource_of(tres);

	if (resource == RESOURCE_BILLING)
		limits->price = price_of(reading);
	if (use == MINUTES) {
		take_minutes(reading, tres, value);
	} else if (resource != RESOURCES && use == AT_LEAST) {
		limits->at_least[resource] = larger(limits->at_least[resource], value);
	} else if (resource != RESOURCES) {
		tighten(use == PER_JOB ? &limits->per_job[resource] : &limits->per_node[resource],
		        value);
		limits->barred[resource] |= value == 0;
	}
}

static void take_wall_time(const struct reading *reading)
{
	const slurmdb_assoc_rec_t *association = reading->association;
	uint64_t of_job = association->max_wall_pj, of_group = INFINITE;

	for (; association; association = association->usage->parent_assoc_ptr)
		of_group = smaller(of_group, association->grp_wall);
	for (size_t i = 2; i-- > 0;) {
		if (reading->qos[i] && reading->qos[i]->max_wall_pj != INFINITE)
			of_job = reading->qos[i]->max_wall_pj;
		if (reading->qos[i] && reading->qos[i]->grp_wall != INFINITE)
			of_group = reading->qos[i]->grp_wall;
	}
	uint64_t wall = smaller(of_job, of_group);

	if (wall && wall < NO_VAL)
		reading->limits->max_time = narrow(capped(wall, reading->limits->max_time));
}

static void order_qos(struct reading *reading, const slurmdb_qos_rec_t *qos)
{
	bool job_first = qos && (qos->flags & QOS_FLAG_OVER_PART_QOS);

	reading->qos[job_first] = reading->part->qos_ptr;
	reading->qos[!job_first] = qos;
	reading->usage_factor = qos && qos->usage_factor > 1 ? qos->usage_factor : 1;
	reading->limit_factor = 1;
	for (size_t i = 2; i-- > 0;) {
		const slurmdb_qos_rec_t *each = reading->qos[i];

		if (each && each->limit_factor > 0 && each->limit_factor < NO_VAL)
			reading->limit_factor = each->limit_factor;
		reading->limits->denies |= each && (each->flags & QOS_FLAG_DENY_LIMIT);
	}
}

/* Of several QOS, the job may come to run under any: it gets the tightest of their limits. */
static void take_qos(const slurmdb_qos_rec_t *qos, void *context)
{
	struct reading *reading = context;
	struct limits *limits = reading->limits;

	if (qos && !is_set(limits->qos))
		limits->qos = qos->name;
	limits->lifts_max_time |= qos && (qos->flags & QOS_FLAG_PART_TIME_LIMIT);
	if (!reading->association || !(accounting_enforce & ACCOUNTING_ENFORCE_LIMITS))
		return;
	order_qos(reading, qos);
	take_wall_time(reading);
	for (size_t i = 0; i < ARRAY_SIZE(tres_limits); i++) {
		for (size_t tres = 0; tres < g_tres_count; tres++) {
			uint64_t value = limit_value(reading, &tres_limits[i], tres);

			if (value != INFINITE64)
				take_limit(reading, tres_limits[i].use, tres, value);
		}
	}
}

void limits_read(void *context, const struct partition *partition, struct limits *limits)
{
	struct applicant *applicant = context;

	limits->account = applicant->job->account;
	limits->qos = applicant->job->qos;
	part_record_t *part = applicant->accounted ? partition_record(partition) : NULL;

	if (!part)
		return;
	slurmdb_assoc_rec_t *association = applicant_association(applicant, part);
	struct reading reading = { .applicant = applicant,
		                   .partition = partition,
		                   .part = part,
		                   .association = association,
		                   .limits = limits };

	limits->account = association ? association->acct : NULL;
	applicant_each_qos(applicant, association, take_qos, &reading);
}
