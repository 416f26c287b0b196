/* The policy's keys. */
#include "job_submit_backfill/settings.h"

#include <stdlib.h>

#include "common/array.h"
#include "common/keys.h"
#include "common/units.h"

enum { HELP_MAX_BYTES = 500 };

static bool is_none(const char *value)
{
	return strcasecmp(value, "none") == 0;
}

/* Zero stands for "not set", and in slurm.conf it means other things: so it cannot be written. */
static bool not_zero(uint64_t value, struct error *err)
{
	return value || fail(err, "0 is not allowed; write 'none' to set nothing");
}

static bool key_time(const char *value, void *field, struct error *err)
{
	return is_none(value) ||
	       (key_minutes(value, field, err) && not_zero(*(uint32_t *)field, err));
}

static bool key_time_limit(const char *value, void *field, struct error *err)
{
	if (!key_time(value, field, err))
		return false;
	if (*(uint32_t *)field == MINUTES_UNLIMITED)
		*(uint32_t *)field = 0;
	return true;
}

static bool is_unlimited(const char *value)
{
	return is_none(value) || strcasecmp(value, "UNLIMITED") == 0 ||
	       strcasecmp(value, "INFINITE") == 0;
}

static bool key_size_limit(const char *value, void *field, struct error *err)
{
	return is_unlimited(value) ||
	       (key_megabytes(value, field, err) && not_zero(*(uint64_t *)field, err));
}

static bool key_count_limit(const char *value, void *field, struct error *err)
{
	return is_unlimited(value) ||
	       (key_number(value, field, err) && not_zero(*(uint32_t *)field, err));
}

static bool key_share(const char *value, void *field, struct error *err)
{
	if (strcasecmp(value, "auto") != 0)
		return key_size_limit(value, field, err);
	*(uint64_t *)field = MEMORY_AUTO;
	return true;
}

static bool key_choice(const char *value, void *field, struct error *err)
{
	bool yes;

	if (!key_bool(value, &yes, err))
		return false;
	*(enum choice *)field = yes ? CHOICE_YES : CHOICE_NO;
	return true;
}

static bool key_mode(const char *value, void *field, struct error *err)
{
	return key_either(value, "enforce", "warn", field, err);
}

static bool key_help(const char *value, void *field, struct error *err)
{
	if (strlen(value) > HELP_MAX_BYTES)
		return fail(err, "the text is over the limit of %d bytes", HELP_MAX_BYTES);
	return key_text(value, field, err);
}

/* No partition, account or QOS has a blank in its name: that is a forgotten comma. */
static bool key_names(const char *value, void *field, struct error *err)
{
	if (!key_list(value, field, err))
		return false;
	return !strpbrk(*(char **)field, " \t") ||
	       fail(err, "'%.60s' needs commas between the names", value);
}

/* The policy reader takes this key off the front of a line; a second one comes here. */
static bool key_partition(const char *value, void *field, struct error *err)
{
	(void)value, (void)field;
	return fail(err, "it must come first on its line, and only once");
}

enum key_trait {
	SITE_WIDE = 1 << 0,    /* may stand on a line without PartitionName */
	DEFAULT_ONLY = 1 << 1, /* makes no sense for one partition */
	ADDS_UP = 1 << 2,      /* a list: repeating the key adds to it, and it is not inherited */
};

/* clang-format off */
#define KEYS(KEY) \
	KEY("DefaultTime",        key_time,        default_time,         0) \
	KEY("DefMemPerCPU",       key_share,       memory_per_cpu,       0) \
	KEY("DefMemPerGPU",       key_share,       memory_per_gpu,       0) \
	KEY("RequireGPU",         key_bool,        require_gpu,          0) \
	KEY("RequireTime",        key_bool,        require_time,         0) \
	KEY("MaxCPUsPerGPU",      key_count_limit, max_cpus_per_gpu,     0) \
	KEY("MaxMemPerGPU",       key_size_limit,  max_memory_per_gpu,   0) \
	KEY("MaxInteractiveTime", key_time_limit,  max_interactive_time, 0) \
	KEY("AllowUnlimited",     key_choice,      allow_unlimited,      0) \
	KEY("AllowMemZero",       key_choice,      allow_all_memory,     0) \
	KEY("AllowExclusive",     key_choice,      allow_exclusive,      0) \
	KEY("RefuseImpossible",   key_choice,      refuse_impossible,    SITE_WIDE) \
	KEY("Mode",               key_mode,        warn,                 SITE_WIDE) \
	KEY("Notices",            key_choice,      notices,              SITE_WIDE) \
	KEY("HelpLine",           key_help,        help,                 SITE_WIDE) \
	KEY("Route",              key_names,       route,                SITE_WIDE | ADDS_UP | DEFAULT_ONLY) \
	KEY("ExemptUsers",        key_names,       exempt_users,         SITE_WIDE | ADDS_UP) \
	KEY("ExemptAccounts",     key_names,       exempt_accounts,      SITE_WIDE | ADDS_UP) \
	KEY("ExemptQOS",          key_names,       exempt_qos,           SITE_WIDE | ADDS_UP)

#define AS_KEY(name, parse, field, traits) { name, parse, offsetof(struct settings, field) },
#define AS_DETAIL(name, parse, field, traits) { sizeof(((struct settings *)0)->field), traits },

static const struct key keys[] = { KEYS(AS_KEY) { "PartitionName", key_partition, 0 }, { 0 } };
static const struct { size_t size; unsigned traits; } details[] = { KEYS(AS_DETAIL) };
/* clang-format on */

bool settings_apply(struct settings *settings, const struct kv_pair *pair, enum settings_line line,
                    struct error *err)
{
	const struct key *key = key_apply(keys, pair, settings, err);

	if (!key)
		return false;
	unsigned traits = details[key - keys].traits;
	uint32_t bit = UINT32_C(1) << (key - keys);

	if (line == LINE_OF_SITE && !(traits & SITE_WIDE))
		return fail(err, "%s needs PartitionName=NAME or PartitionName=DEFAULT before it",
		            key->name);
	if (line == LINE_OF_PARTITION && (traits & DEFAULT_ONLY))
		return fail(err, "%s is for the whole site; put it on a line of its own",
		            key->name);
	if ((settings->written & bit) && !(traits & ADDS_UP))
		return fail(err, "%s is set a second time for this partition", key->name);
	settings->written |= bit;
	return true;
}

void settings_inherit(struct settings *settings, const struct settings *defaults)
{
	settings->own.default_time = settings->default_time != 0;
	settings->own.memory_per_cpu = settings->memory_per_cpu != 0;
	settings->own.memory_per_gpu = settings->memory_per_gpu != 0;
	settings->defaults = defaults;
	for (size_t i = 0; i < ARRAY_SIZE(details); i++)
		if (!(settings->written >> i & 1) && !(details[i].traits & ADDS_UP))
			memcpy((char *)settings + keys[i].offset,
			       (const char *)defaults + keys[i].offset, details[i].size);
}

void settings_free(struct settings *settings)
{
	if (!settings->defaults || settings->help != settings->defaults->help)
		free(settings->help);
	free(settings->route);
	free(settings->exempt_users);
	free(settings->exempt_accounts);
	free(settings->exempt_qos);
	free(settings->exempt_uids);
}
