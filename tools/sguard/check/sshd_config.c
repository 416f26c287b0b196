/* The syntax is that of sshd_config(5). */
#include "tools/sguard/check/sshd_config.h"

#include <errno.h>
#include <fnmatch.h>
#include <string.h>
#include <unistd.h>

#include "tools/sguard/check/words.h"

#define SSHD_DIR "/etc/ssh"
#define BLANKS " \t\r\f"

struct reader {
	struct sshd_config *config;
	const struct tree *tree;
	unsigned depth;
	unsigned files;
};

static void read_file(struct reader *reader, const char *path, enum sshd_scope scope);

/* Returns the next argument without its quotes, or NULL at the end or at a comment. */
static char *next_argument(char **line)
{
	char *word = *line + strspn(*line, BLANKS);
	char *in = word, *out = word;
	char quote = '\0';

	if (!*word || *word == '#')
		return NULL;
	for (; *in && (quote || !strchr(BLANKS, *in)); in++) {
		if (*in == '\\' && in[1] && strchr("\"'\\ ", in[1]))
			*out++ = *++in;
		else if (*in == quote)
			quote = '\0';
		else if (!quote && (*in == '"' || *in == '\''))
			quote = *in;
		else
			*out++ = *in;
	}
	*line = *in ? in + 1 : in;
	*out = '\0';
	return word;
}

static struct sshd_setting *setting_named(struct sshd_config *config, const char *key)
{
	if (word_is(key, "UsePAM"))
		return &config->use_pam;
	if (word_is(key, "PAMServiceName"))
		return &config->pam_service;
	if (word_is(key, "PermitRootLogin"))
		return &config->permit_root;
	if (word_is(key, "KbdInteractiveAuthentication") ||
	    word_is(key, "ChallengeResponseAuthentication") || word_is(key, "SkeyAuthentication"))
		return &config->keyboard;
	return NULL;
}

static struct sshd_list *list_named(struct sshd_config *config, const char *key)
{
	if (word_is(key, "AllowUsers"))
		return &config->allow_users;
	if (word_is(key, "DenyUsers"))
		return &config->deny_users;
	if (word_is(key, "AllowGroups"))
		return &config->allow_groups;
	return word_is(key, "DenyGroups") ? &config->deny_groups : NULL;
}

static void setting_take(struct sshd_setting *setting, const char *value, struct place place,
                         enum sshd_scope scope)
{
	if (scope == SSHD_MATCH_SOME) {
		setting->enabled_by_match |= !word_is(value, "no");
	} else if (!setting->place.line || scope > setting->scope) {
		setting->value = value;
		setting->place = place;
		setting->scope = scope;
	}
}

/* Includes nest, at most SSHD_CONFIG_MAX_DEPTH deep. */
static void include(struct reader *reader, const char *pattern, enum sshd_scope scope)
{
	const struct tree *tree = reader->tree;
	const char *folder;

	if (*pattern != '/')
		pattern = pool_printf(tree->pool, SSHD_DIR "/%s", pattern);
	/* A folder that may not be listed must not pass for an empty one. */
	folder = pool_strndup(tree->pool, pattern, (size_t)(strrchr(pattern, '/') - pattern));
	if (access(tree_locate(tree, folder), R_OK) < 0 && errno == EACCES)
		reader->config->problem =
			pool_printf(tree->pool, "%s: %s", folder, strerror(errno));
	for (char **path = tree_glob(tree, pattern); *path && !reader->config->problem; path++)
		read_file(reader, *path, scope);
}

static void take(struct reader *reader, const char *key, char *value, struct place place,
                 enum sshd_scope scope)
{
	struct sshd_config *config = reader->config;
	struct sshd_setting *setting = setting_named(config, key);
	struct sshd_list *list = list_named(config, key);

	/* No Match block can change UsePAM. */
	if (setting == &config->use_pam && scope == SSHD_MATCH_ALL)
		scope = SSHD_GLOBAL;
	if (setting)
		setting_take(setting, value, place, scope);
	else if (list)
		*POOL_APPEND(reader->tree->pool, list->patterns, list->count) =
			(struct sshd_pattern){ value, place, scope };
	else if (word_is(key, "Include"))
		include(reader, value, scope);
}

static void read_lines(struct reader *reader, char *text, struct place place,
                       enum sshd_scope inherited)
{
	enum sshd_scope scope = inherited;

	while (text && !reader->config->problem) {
		char *line = strsep(&text, "\n");
		char *key = line + strspn(line, BLANKS);
		char *end = key + strcspn(key, BLANKS "=");
		char *value;

		place.line++;
		line = end + strspn(end, BLANKS "=");
		*end = '\0';
		if (word_is(key, "Match") && inherited != SSHD_MATCH_SOME)
			scope = word_is(next_argument(&line), "all") ? SSHD_MATCH_ALL
			                                             : SSHD_MATCH_SOME;
		while (*key != '#' && (value = next_argument(&line)))
			take(reader, key, value, place, scope);
	}
}

/* A Match block ends with its file. */
static void read_file(struct reader *reader, const char *path, enum sshd_scope scope)
{
	struct pool *pool = reader->tree->pool;
	char *text = tree_read(reader->tree, path);

	reader->depth++;
	if (!text)
		reader->config->problem = pool_printf(pool, "%s: %s", path, strerror(errno));
	else if (reader->depth - 1 > SSHD_CONFIG_MAX_DEPTH ||
	         ++reader->files > SSHD_CONFIG_MAX_FILES)
		reader->config->problem = pool_printf(pool, "%s: too many includes", path);
	else
		read_lines(reader, text, (struct place){ path, 0 }, scope);
	reader->depth--;
}

void sshd_config_read(struct sshd_config *config, const struct tree *tree)
{
	const struct place file = { SSHD_DIR "/sshd_config", 0 };
	struct reader reader = { .config = config, .tree = tree };

	*config = (struct sshd_config){
		.use_pam = { .value = "no", .place = file },
		.pam_service = { .value = "sshd", .place = file },
		.permit_root = { .value = "prohibit-password", .place = file },
		.keyboard = { .value = "yes", .place = file },
	};
	read_file(&reader, file.file, SSHD_GLOBAL);
}

/* The patterns of one scope, as they bear on one user. */
struct verdict {
	const struct place *first, *match;
};

enum list_kind { ALLOWED_USERS, DENIED_USERS, ALLOWED_GROUPS, DENIED_GROUPS };

/* USER@HOST admits from somewhere, but refuses from everywhere only if HOST is "*". */
static bool pattern_matches(struct pool *pool, const char *pattern, enum list_kind kind,
                            const char *const *names)
{
	const char *host =
		kind == ALLOWED_USERS || kind == DENIED_USERS ? strrchr(pattern, '@') : NULL;

	if (host && kind == DENIED_USERS && strcmp(host, "@*") != 0)
		return false;
	if (host)
		pattern = pool_strndup(pool, pattern, (size_t)(host - pattern));
	for (; *names; names++)
		if (fnmatch(pattern, *names, FNM_NOESCAPE) == 0)
			return true;
	return false;
}

/* A Match block's list takes the place of the one outside it. */
static const struct place *list_bars(const struct sshd_list *list, struct pool *pool,
                                     enum list_kind kind, const char *const *names)
{
	struct verdict by_scope[SSHD_MATCH_SOME + 1] = { 0 };

	for (size_t i = 0; i < list->count; i++) {
		const struct sshd_pattern *pattern = &list->patterns[i];
		struct verdict *verdict = &by_scope[pattern->scope];

		if (!verdict->first)
			verdict->first = &pattern->place;
		if (!verdict->match && pattern_matches(pool, pattern->text, kind, names))
			verdict->match = &pattern->place;
	}
	struct verdict usual =
		by_scope[by_scope[SSHD_MATCH_ALL].first ? SSHD_MATCH_ALL : SSHD_GLOBAL];
	struct verdict some = by_scope[SSHD_MATCH_SOME];

	if (kind == ALLOWED_USERS || kind == ALLOWED_GROUPS)
		return usual.match || some.match ? NULL : usual.first;
	return some.first && !some.match ? NULL : usual.match;
}

const struct place *sshd_config_bars(const struct sshd_config *config, struct pool *pool,
                                     const char *user, char *const *groups)
{
	const struct sshd_setting *permit = &config->permit_root;
	const char *const users[] = { user, NULL }, *const *names = (const char *const *)groups;
	const struct place *bar = list_bars(&config->deny_users, pool, DENIED_USERS, users);

	if (!bar)
		bar = list_bars(&config->allow_users, pool, ALLOWED_USERS, users);
	if (!bar && names)
		bar = list_bars(&config->deny_groups, pool, DENIED_GROUPS, names);
	if (!bar && names)
		bar = list_bars(&config->allow_groups, pool, ALLOWED_GROUPS, names);
	if (!bar && strcmp(user, "root") == 0 && !permit->enabled_by_match &&
	    list_has("no,forced-commands-only", permit->value))
		bar = &permit->place;
	return bar;
}
