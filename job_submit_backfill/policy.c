#include "job_submit_backfill/policy.h"

#include <errno.h>
#include <stdio.h>

#include "common/array.h"
#include "common/keys.h"

/* A line that names many partitions costs its length for each of them. */
enum { MAX_APPLIED_BYTES = 64 << 20 };

struct reading {
	struct policy *policy;
	FILE *text;
	size_t text_size, applied;
	char *amendment; /* read last */
	bool amending;
	void (*on_file)(const char *path, void *context);
	void *context;
};

/* Finds a partition, or the place where it belongs. */
static bool partition_search(const struct policy *policy, const char *name, size_t *index)
{
	size_t high = policy->partition_count;

	for (*index = 0; *index < high;) {
		size_t middle = *index + (high - *index) / 2;
		int order = strcmp(name, policy->partitions[middle]->name);

		if (order < 0) {
			high = middle;
			continue;
		}
		*index = middle + (order > 0);
		if (order == 0)
			return true;
	}
	return false;
}

static void partition_free(struct policy_partition *partition)
{
	if (!partition)
		return;
	settings_free(&partition->settings);
	free(partition->name);
	free(partition->file);
	free(partition);
}

static bool partition_insert(struct policy *policy, size_t index, const char *name,
                             const struct kv_line *line, struct error *err)
{
	const size_t size = sizeof(struct policy_partition *);

	if (policy->partition_count == POLICY_MAX_PARTITIONS)
		return fail(err, "more than %d partitions are named", POLICY_MAX_PARTITIONS);
	struct policy_partition **all =
		array_grow(policy->partitions, policy->partition_count, size);

	if (!all)
		return fail(err, "%m");
	policy->partitions = all;
	struct policy_partition *partition = calloc(1, sizeof(*partition));

	if (!partition || !(partition->name = strdup(name)) ||
	    !(partition->file = strdup(line->file))) {
		partition_free(partition);
		return fail(err, "%m");
	}
	partition->line = line->number;
	memmove(all + index + 1, all + index, (policy->partition_count++ - index) * size);
	all[index] = partition;
	return true;
}

static bool apply_pairs(struct reading *reading, struct settings *settings,
                        const struct kv_line *line, enum settings_line kind, struct error *err)
{
	uint32_t replaceable = reading->amending ? settings->written : 0;

	settings->written &= ~replaceable;
	for (size_t i = kind == LINE_OF_SITE ? 0 : 1; i < line->count; i++) {
		reading->applied += strlen(line->pairs[i].value);
		if (reading->applied > MAX_APPLIED_BYTES)
			return fail(err,
			            "the settings of all partitions are over the limit of %d MiB",
			            MAX_APPLIED_BYTES >> 20);
		if (!settings_apply(settings, &line->pairs[i], kind, err))
			return false;
	}
	settings->written |= replaceable;
	return true;
}

static bool apply_to(struct reading *reading, const char *name, const struct kv_line *line,
                     struct error *err)
{
	struct policy *policy = reading->policy;
	size_t index;

	if (strcasecmp(name, "DEFAULT") == 0)
		return apply_pairs(reading, &policy->defaults, line, LINE_OF_DEFAULT, err);
	if (strpbrk(name, " \t"))
		return fail(err, "PartitionName: '%.60s' needs commas between the names", name);
	return (partition_search(policy, name, &index) ||
	        partition_insert(policy, index, name, line, err)) &&
	       apply_pairs(reading, &policy->partitions[index]->settings, line, LINE_OF_PARTITION,
	                   err);
}

static bool read_partition_line(struct reading *reading, const struct kv_line *line,
                                struct error *err)
{
	char *names = NULL, *rest;
	bool ok = key_list(line->pairs->value, &names, err);

	if (ok && (!*names || line->pairs->operation))
		ok = fail(err, "write PartitionName=NAME or PartitionName=DEFAULT");
	for (rest = names; ok && rest;)
		ok = apply_to(reading, strsep(&rest, ","), line, err);
	free(names);
	return ok;
}

static bool write_line(FILE *text, const struct kv_line *line, struct error *err)
{
	for (size_t i = 0; i < line->count; i++) {
		const char *value = line->pairs[i].value;

		if (strchr(value, '"'))
			return fail(err, "%.60s: stray quote in '%.60s'", line->pairs[i].key,
			            value);
		fprintf(text, "%s%s=\"", i ? " " : "", line->pairs[i].key);
		for (; *value; value++) {
			if (*value == '#' || *value == '\\')
				fputc_unlocked('\\', text);
			fputc_unlocked(*value, text);
		}
		fputc('"', text);
	}
	fputc('\n', text);
	return true;
}

static bool read_line(const struct kv_line *line, void *context, struct error *err)
{
	struct reading *reading = context;

	if (!write_line(reading->text, line, err))
		return false;
	if (strcasecmp(line->pairs->key, "PartitionName") == 0)
		return read_partition_line(reading, line, err);
	if (kv_get(line, "PartitionName"))
		return fail(err, "PartitionName must come first on its line");
	return apply_pairs(reading, &reading->policy->defaults, line, LINE_OF_SITE, err);
}

static void note_file(const char *path, void *context)
{
	const struct reading *reading = context;

	if (reading->on_file)
		reading->on_file(path, reading->context);
}

/* Reads text if there is any, else the file. */
static struct policy *load(struct reading *reading, const char *root, const char *path, char *text,
                           struct error *err)
{
	const struct kv_reader reader = {
		.on_line = read_line, .on_file = note_file, .context = reading, .root = root
	};
	struct policy *policy = reading->policy = calloc(1, sizeof(*policy));

	if (!policy || !(reading->text = open_memstream(&policy->text, &reading->text_size))) {
		error_set(err, "%s: %m", path);
		free(policy);
		return NULL;
	}
	bool ok = text ? kv_parse(text, path, &reader, err) : kv_read(path, &reader, err);
	int cause = errno;

	reading->amending = true;
	ok = ok && (!reading->amendment || kv_parse(reading->amendment, path, &reader, err));
	if (fclose(reading->text) != 0 && ok)
		ok = fail(err, "%s: %m", path);
	if (!ok) {
		policy_free(policy);
		errno = cause;
		return NULL;
	}
	for (size_t i = 0; i < policy->partition_count; i++)
		settings_inherit(&policy->partitions[i]->settings, &policy->defaults);
	return policy;
}

struct policy *policy_read(const char *path, void (*on_file)(const char *path, void *context),
                           void *context, struct error *err)
{
	return load(&(struct reading){ .on_file = on_file, .context = context }, NULL, path, NULL,
	            err);
}

struct policy *policy_read_under(const char *root, const char *path, struct error *err)
{
	return load(&(struct reading){ 0 }, root, path, NULL, err);
}

struct policy *policy_parse(const char *text, const char *path, struct error *err)
{
	char *copy = strdup(text);
	struct policy *policy = NULL;

	if (copy)
		policy = load(&(struct reading){ 0 }, NULL, path, copy, err);
	else
		error_set(err, "%s: %m", path);
	free(copy);
	return policy;
}

struct policy *policy_amend(const struct policy *base, const char *lines, struct error *err)
{
	char *text = strdup(base ? base->text : ""), *amendment = strdup(lines);
	struct policy *policy = NULL;

	if (text && amendment)
		policy = load(&(struct reading){ .amendment = amendment }, NULL, POLICY_FILE_NAME,
		              text, err);
	else
		error_set(err, "%m");
	free(text);
	free(amendment);
	return policy;
}

void policy_free(struct policy *policy)
{
	if (!policy)
		return;
	for (size_t i = 0; i < policy->partition_count; i++)
		partition_free(policy->partitions[i]);
	settings_free(&policy->defaults);
	free(policy->partitions);
	free(policy->text);
	free(policy);
}

bool policy_resolve_users(struct policy *policy, struct error *err)
{
	bool all_known = settings_resolve_users(&policy->defaults, err);

	for (size_t i = 0; i < policy->partition_count; i++)
		all_known &= settings_resolve_users(&policy->partitions[i]->settings, err);
	return all_known;
}

const struct settings *policy_settings(const struct policy *policy, const char *partition)
{
	static const struct settings nothing;
	size_t index;

	if (!policy)
		return &nothing;
	if (partition && partition_search(policy, partition, &index))
		return &policy->partitions[index]->settings;
	return &policy->defaults;
}
