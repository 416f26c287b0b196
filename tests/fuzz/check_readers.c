/* What "sguard check" parses itself: PAM stacks, sshd_config, GPU strings and a plugin's file. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/sguard/check/gres_text.h"
#include "tools/sguard/check/pam_stack.h"
#include "tools/sguard/check/plugin_file.h"
#include "tools/sguard/check/sshd_config.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* One file, which is every name that the readers look for, and can include itself. */
static char root[] = "/tmp/check_readers.XXXXXX";
static const char *const links[][2] = {
	{ "etc", "." }, { "pam.d", "." }, { "ssh", "." }, { "sshd_config", "sshd" }
};

static const char *in_root(struct pool *pool, const char *name)
{
	return pool_printf(pool, "%s/%s", root, name);
}

static void root_remove(void)
{
	struct pool pool = { 0 };

	for (size_t i = 0; i < sizeof(links) / sizeof(*links); i++)
		unlink(in_root(&pool, links[i][0]));
	unlink(in_root(&pool, "sshd"));
	rmdir(root);
	pool_destroy(&pool);
}

static void root_fill(struct pool *pool, const uint8_t *data, size_t size)
{
	static bool made;

	if (!made && (!mkdtemp(root) || atexit(root_remove) != 0))
		err(1, "%s", root);
	for (size_t i = 0; !made && i < sizeof(links) / sizeof(*links); i++)
		if (symlink(links[i][1], in_root(pool, links[i][0])) < 0)
			err(1, "%s", links[i][0]);
	made = true;
	FILE *file = fopen(in_root(pool, "sshd"), "we");

	if (!file || fwrite(data, 1, size, file) != size || fclose(file) != 0)
		err(1, "%s/sshd", root);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pool pool = { 0 };
	const struct tree tree = { &pool, root };
	const char *text = pool_strndup(&pool, (const char *)data, size);
	struct sshd_config config;
	struct pam_stack stack;
	struct gres_list list;
	bool whole;

	root_fill(&pool, data, size);
	if (pam_stack_read(&stack, &tree, "sshd", "session") && stack.count)
		pam_stack_bypass(&stack, &stack.rules[stack.count - 1]);
	sshd_config_read(&config, &tree);
	sshd_config_bars(&config, &pool, "root", pool_split(&pool, "root,wheel", ","));
	plugin_file_version(in_root(&pool, "sshd"));
	if (gres_list_parse(&pool, text, &list))
		gres_list_total(&list, "gpu");
	const char *wide = gres_cores_widen(&pool, text, 4, 24, &whole);

	if (wide && (!gres_cores_widen(&pool, wide, 4, 24, &whole) || !whole))
		abort();
	pool_destroy(&pool);
	return 0;
}
