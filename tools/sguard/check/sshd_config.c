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

static void read_file(struct reader *reader, const char *path, bool matching);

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
	    word_is(key, "ChallengeResponseAuthentication"))
		return &config->keyboard;
	return NULL;
}

static void setting_take(struct sshd_setting *setting, const char *value, struct place place,
                         bool matching)
{
	if (matching) {
		setting->enabled_by_match |= !word_is(value, "no");
	} else if (!setting->place.line) {
		setting->value = value;
		setting->place = place;
	}
}

/* Includes nest, at most SSHD_CONFIG_MAX_DEPTH deep. */
static void include(struct reader *reader, const char *pattern, bool matching)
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
		read_file(reader, *path, matching);
}

static void take(struct reader *reader, const char *key, char *value, struct place place,
                 bool matching)
{
	struct sshd_config *config = reader->config;
	struct sshd_setting *setting = setting_named(config, key);

	if (setting) {
		setting_take(setting, value, place, matching);
	} else if (word_is(key, "Include")) {
		include(reader, value, matching);
	} else if (word_is(key, "AllowUsers")) {
		if (!matching && !config->allow_users.file)
			config->allow_users = place;
		config->root_allowed |= fnmatch(strsep(&value, "@"), "root", 0) == 0;
	} else if (word_is(key, "DenyUsers") && !matching && fnmatch(value, "root", 0) == 0) {
		config->root_denied = place;
	}
}

static void read_lines(struct reader *reader, char *text, struct place place, bool inherited)
{
	bool matching = inherited;

	while (text && !reader->config->problem) {
		char *line = strsep(&text, "\n");
		char *key = line + strspn(line, BLANKS);
		char *end = key + strcspn(key, BLANKS "=");
		char *value;

		place.line++;
		line = end + strspn(end, BLANKS "=");
		*end = '\0';
		if (word_is(key, "Match"))
			matching = inherited || !word_is(next_argument(&line), "all");
		while (*key != '#' && (value = next_argument(&line)))
			take(reader, key, value, place, matching);
	}
}

/* A Match block ends with its file. */
static void read_file(struct reader *reader, const char *path, bool matching)
{
	struct pool *pool = reader->tree->pool;
	char *text = tree_read(reader->tree, path);

	reader->depth++;
	if (!text)
		reader->config->problem = pool_printf(pool, "%s: %s", path, strerror(errno));
	else if (reader->depth > SSHD_CONFIG_MAX_DEPTH || ++reader->files > SSHD_CONFIG_MAX_FILES)
		reader->config->problem = pool_printf(pool, "%s: too many includes", path);
	else
		read_lines(reader, text, (struct place){ path, 0 }, matching);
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
	read_file(&reader, file.file, false);
}

const struct place *sshd_config_bars_root(const struct sshd_config *config)
{
	const struct sshd_setting *permit = &config->permit_root;

	if (config->root_denied.file)
		return &config->root_denied;
	if (config->allow_users.file && !config->root_allowed)
		return &config->allow_users;
	if (!permit->enabled_by_match && list_has("no,forced-commands-only", permit->value))
		return &permit->place;
	return NULL;
}
