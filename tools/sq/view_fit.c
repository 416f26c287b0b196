/* What would start now. */
#include <inttypes.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/array.h"
#include "common/units.h"
#include "tools/sq/json.h"
#include "tools/sq/shapes.h"
#include "tools/sq/view.h"

/* On a narrow terminal, the options say it all. */
static const struct field fields[] = {
	{ N_("PARTITION"), SPARE },
	{ N_("NODES"), RIGHT | SPARE },
	{ N_("CORES"), RIGHT },
	{ N_("MEMORY"), RIGHT | SPARE },
	{ N_("GPUS"), RIGHT | OPTIONAL | SPARE },
	{ N_("TIME"), RIGHT },
	{ N_("SBATCH OPTIONS"), 0 },
};

struct fit {
	const struct snapshot *snapshot;
	struct sheet *sheet; /* NULL with --json */
	struct hold **holds; /* outside any reservation, at the first partition of each tier */
	char *open, *full, *closed; /* lists of partitions */
};

static char *sbatch_options(const struct shape *shape, const struct partition *partition,
                            const struct reservation *reservation, bool timed)
{
	const uint64_t *of = shape->of;
	char *line = alloc_printf("-p %s", words_quoted(partition->name));

	if (partition->account)
		alloc_append(&line, " -A %s", words_quoted(partition->account));
	if (partition->qos)
		alloc_append(&line, " -q %s", words_quoted(partition->qos));
	if (reservation)
		alloc_append(&line, " --reservation=%s", words_quoted(reservation->name));
	alloc_append(&line, " -N %" PRIu64 " -c %" PRIu64 " --mem=%s", of[NODES], of[CPUS],
	             megabytes_format(of[MEMORY]).text);
	if (of[GPUS])
		alloc_append(&line, " --gres=gpu:%" PRIu64, of[GPUS]);
	if (timed)
		alloc_append(&line, " -t %s", minutes_format((uint32_t)of[MINUTES]).text);
	return line;
}

static void shape_print(const struct fit *fit, const struct shape *shape,
                        const struct partition *partition, const struct reservation *reservation)
{
	const uint64_t *of = shape->of;
	bool hidden = plan_is_hidden(fit->snapshot), timed = !hidden && of[MINUTES] != NO_LIMIT;
	char *options = sbatch_options(shape, partition, reservation, timed);

	if (fit->sheet) {
		sheet_add(fit->sheet, BOLD, partition->name);
		sheet_add(fit->sheet, PLAIN, words_count(of[NODES]).text);
		sheet_add(fit->sheet, PLAIN, words_count(of[CPUS]).text);
		sheet_add(fit->sheet, PLAIN, words_memory(of[MEMORY]).text);
		sheet_add(fit->sheet, PLAIN, of[GPUS] ? words_count(of[GPUS]).text : NULL);
		sheet_add(fit->sheet, hidden ? YELLOW : PLAIN,
		          hidden ? _("unknown") : words_limit(of[MINUTES]).text);
		sheet_add(fit->sheet, CYAN, options);
	} else {
		json_open(NULL, '{');
		json_string("partition", partition->name);
		json_string("reservation", reservation ? reservation->name : NULL);
		json_count("nodes", of[NODES]);
		json_count("cores_per_node", of[CPUS]);
		json_count("memory_mb_per_node", of[MEMORY]);
		json_count("gpus_per_node", of[GPUS]);
		json_count("limit_seconds", timed ? of[MINUTES] * 60 : NO_LIMIT);
		json_string("sbatch", options);
		json_close('}');
	}
	free(options);
}

static size_t shapes_print(const struct fit *fit, const struct partition *partition,
                           const struct reservation *reservation, const struct hold *holds)
{
	struct room room =
		room_create(fit->snapshot, partition, holds, &(struct request){ 0 }, getuid());
	struct shape shapes[MAX_SHAPES];
	size_t count = shapes_find(&room, shapes);

	for (size_t i = 0; i < count; i++)
		shape_print(fit, &shapes[i], partition, reservation);
	room_destroy(&room);
	return count;
}

/* The controller lists the ranges of each in rising order. */
static bool sets_meet(const int32_t *a, const int32_t *b)
{
	while (a && b && a[0] >= 0 && b[0] >= 0) {
		if (a[1] < b[0])
			a += 2;
		else if (b[1] < a[0])
			b += 2;
		else
			return true;
	}
	return false;
}

static size_t reserved_shapes_print(const struct fit *fit, const struct partition *partition)
{
	const struct snapshot *snapshot = fit->snapshot;
	size_t count = 0;

	for (size_t r = 0; r < snapshot->reservation_count; r++) {
		const struct reservation *reservation = &snapshot->reservations[r];
		struct job newcomer = plan_newcomer(partition, reservation);

		if (!reservation->usable || reservation->start > snapshot->now ||
		    !sets_meet(reservation->nodes, partition->nodes))
			continue;

		struct hold *holds = plan_holds(snapshot, &newcomer);

		count += shapes_print(fit, partition, reservation, holds);
		free(holds);
	}
	return count;
}

static void list_add(char **list, const struct partition *partition)
{
	alloc_append(list, "%s%s", *list ? "," : "", partition->name);
}

static const struct hold *holds_of_tier(struct fit *fit, const struct partition *partition)
{
	struct job newcomer = plan_newcomer(partition, NULL);
	size_t first = 0;

	while (fit->snapshot->partitions[first].tier != partition->tier)
		first++;
	if (!fit->holds[first])
		fit->holds[first] = plan_holds(fit->snapshot, &newcomer);
	return fit->holds[first];
}

static void partition_print(struct fit *fit, const struct partition *partition)
{
	size_t count = 0;

	if (!partition->needs_reservation)
		count += shapes_print(fit, partition, NULL, holds_of_tier(fit, partition));
	count += reserved_shapes_print(fit, partition);
	list_add(count ? &fit->open : &fit->full, partition);
}

static void notes_print(const struct fit *fit, unsigned long unplanned)
{
	if (fit->open)
		screen_say(DIM, _("Cores, memory and GPUs are for each node. Any job that lies "
		                  "within a row would start too."));
	if (fit->open && fit->full)
		screen_say(PLAIN, _("Nothing would start now in: %s"), fit->full);
	if (fit->closed)
		screen_say(PLAIN, _("Down, or closed to you: %s"), fit->closed);
	if (fit->open && plan_is_hidden(fit->snapshot))
		screen_say(YELLOW, _("These resources are free, but for how long is unknown: this "
		                     "cluster keeps its plans private (PrivateData)."));
	if (fit->snapshot->accounts_hidden)
		screen_say(YELLOW, _("The limits and rights of your accounts are unknown: this "
		                     "cluster keeps them private (PrivateData)."));
	if (unplanned)
		screen_say(YELLOW,
		           ngettext("%lu waiting job has no plan yet, and may get there first.",
		                    "%lu waiting jobs have no plan yet, and may get there first.",
		                    unplanned),
		           unplanned);
}

static void fit_finish(struct fit *fit)
{
	struct job last = plan_newcomer(&(struct partition){ 0 }, NULL);
	uint64_t unplanned = plan_queue_ahead(fit->snapshot, &last, fit->open).unplanned;

	if (fit->sheet) {
		sheet_finish(fit->sheet, _("What would start now"), _("Nothing."));
		notes_print(fit, unplanned);
	} else {
		json_close(']');
		json_names("full", fit->full);
		json_names("closed", fit->closed);
		json_boolean("plan_hidden", plan_is_hidden(fit->snapshot));
		json_boolean("accounts_hidden", fit->snapshot->accounts_hidden);
		json_count("unplanned_jobs", unplanned);
		json_close('}');
	}
	for (size_t p = 0; p < fit->snapshot->partition_count; p++)
		free(fit->holds[p]);
	free(fit->holds);
	free(fit->open);
	free(fit->full);
	free(fit->closed);
}

bool view_fit(struct snapshot *snapshot, const struct options *options, struct error *err)
{
	if (!load_everything(snapshot, NULL, err) || !view_check_partitions(snapshot, options, err))
		return false;
	if (snapshot->nodes_hidden || snapshot->partitions_hidden)
		return view_hidden(options, KEYS("shapes"));

	struct fit fit = { snapshot, view_begin(options, "shapes", fields, ARRAY_SIZE(fields)),
		           .holds = alloc_array(snapshot->partition_count, sizeof(void *)) };

	for (size_t p = 0; p < snapshot->partition_count; p++) {
		const struct partition *partition = &snapshot->partitions[p];

		if (!view_wants(options, partition) || (partition->hidden && !options->partitions))
			continue;
		if (partition->up && !partition->closed)
			partition_print(&fit, partition);
		else
			list_add(&fit.closed, partition);
	}
	fit_finish(&fit);
	return true;
}
