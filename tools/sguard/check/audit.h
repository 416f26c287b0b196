/* Rules look at a site and report findings. Each rule is a row in one of the tables below. */
#pragma once

#include "tools/sguard/check/node_gpus.h"
#include "tools/sguard/check/site.h"
#include "tools/sguard/check/words.h"

enum severity { SEVERITY_WARNING, SEVERITY_ERROR };

struct audit;

/* A table ends with a row whose name is NULL. */
struct rule {
	const char *name;
	enum severity severity;
	void (*look)(struct audit *audit, struct site *site);
};

extern const struct rule syntax_rules[], plugin_rules[], limit_rules[], node_rules[], gpu_rules[],
	cores_rules[], pam_rules[], escape_rules[], schedule_rules[], kit_rules[];
extern const struct rule *const rule_tables[]; /* ends with NULL */

struct finding {
	const char *name;
	enum severity severity;
	struct place place;
	const char *consequence;
	const char *line;   /* the line to write, or NULL */
	const char *advice; /* what to do, where no line says it */
};

struct audit {
	struct site *site;
	bool mend; /* write each line that is known into the site's files, in memory */
	struct finding *findings;
	size_t count;
	struct gpu_survey gpus;
	const struct rule *rule; /* the one that is looking */
	enum severity severity;  /* of its next finding */
};

void audit_run(struct audit *audit);

#define CONSEQUENCE(position) __attribute__((format(printf, position, (position) + 1)))

/* A mistake that a line at PLACE, or at the end of its file, would mend. */
void found_line(struct audit *audit, struct place place, const char *line, const char *format, ...)
	CONSEQUENCE(4);
/* One that takes something else. */
void found(struct audit *audit, struct place place, const char *advice, const char *format, ...)
	CONSEQUENCE(4);
/* One that KEY=VALUE in CONF mends. */
void found_setting(struct audit *audit, struct conf *conf, const char *key, const char *value,
                   const char *format, ...) CONSEQUENCE(5);
/* One that KEY=VALUE on the line of RECORD mends. */
void found_pair(struct audit *audit, struct statement *record, const char *key, const char *value,
                const char *format, ...) CONSEQUENCE(5);
/* One of our own readers' messages, "FILE:LINE: cause", about the file at PATH. */
void found_message(struct audit *audit, const char *path, const char *message,
                   const char *consequence);

/* True the first time that the rule asks about a line, which may stand for many nodes. */
bool audit_first(struct audit *audit, struct statement *statement);

/* Whether the plugin folder has NAME, such as "task/cgroup". With KINDS, "cgroup" will do. */
bool plugin_is_installed(struct site *site, const char *kinds, const char *name);

/* JobSubmitPlugins with ours at its end. */
const char *kit_plugin_list(struct site *site);
/* Whether the tree shows that slurmctld could not load our plugin, or sshd our module. */
bool kit_plugin_is_unusable(struct site *site);
bool kit_module_is_absent(struct site *site);
/* Whether PrologFlags gives jobs an extern step. */
bool kit_jobs_take_logins(const struct site *site);
