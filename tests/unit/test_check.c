/* check's readers against simple models, and the rule that needs a controller's answer. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"
#include "tests/unit/unit.h"
#include "tools/sguard/check/audit.h"

static const char *queue_fix(uint32_t length, char *line, size_t size)
{
	struct site site;
	struct audit audit = { .site = &site };
	struct error err;

	REQUIRE(site_read(&site, &(struct site_options){ .root = "." }, NULL, &err));
	site.queue_length = length;
	audit_run(&audit);
	*line = '\0';
	for (size_t i = 0; i < audit.count; i++)
		if (strcmp(audit.findings[i].name, "bf-queue-too-long") == 0)
			snprintf(line, size, "%s", audit.findings[i].line);
	site_free(&site);
	return line;
}

TEST(a_queue_longer_than_backfill_tries_is_found)
{
	char line[128];

	unit_write("./" SLURM_CONF_PATH, "SchedulerParameters=bf_continue\n");
	CHECK_TEXT(queue_fix(500, line, sizeof(line)), "");
	CHECK_TEXT(queue_fix(501, line, sizeof(line)),
	           "SchedulerParameters=bf_continue,bf_max_job_test=1002");
	unit_write("./" SLURM_CONF_PATH, "SchedulerParameters=bf_max_job_test=501\n");
	CHECK_TEXT(queue_fix(501, line, sizeof(line)), "");
}

TEST(a_gres_type_may_start_with_a_digit)
{
	struct pool pool = { 0 };
	struct gres_list list;

	REQUIRE(gres_list_parse(&pool, "gpu:1g.5gb:7(S:0,1),gpu,gpu:2080ti,bw:no_consume:2K",
	                        &list));
	REQUIRE(list.count == 4);
	CHECK_TEXT(list.items[0].type, "1g.5gb");
	CHECK_TEXT(list.items[2].type, "2080ti");
	CHECK_INT(gres_list_total(&list, "gpu"), 9);
	CHECK_INT(gres_list_total(&list, "bw"), 2048);
	CHECK(!gres_list_parse(&pool, "gpu:2(S:0", &list));
	CHECK(!gres_list_parse(&pool, ":2", &list));
	pool_destroy(&pool);
}

TEST(cores_widen_to_the_sockets_that_they_touch)
{
	struct pool pool = { 0 };

	for (unsigned round = 0; round < 2000; round++) {
		unsigned sockets = 1 + unit_random(4), size = 2 + unit_random(6);
		unsigned first = unit_random(sockets * size), last = first + unit_random(2 * size);
		bool whole = false;
		const char *wide = gres_cores_widen(&pool, pool_printf(&pool, "%u-%u", first, last),
		                                    sockets, size, &whole);

		if (last >= sockets * size) {
			CHECK(!wide);
			continue;
		}
		CHECK_TEXT(wide, pool_printf(&pool, "%u-%u", first / size * size,
		                             last / size * size + size - 1));
		CHECK_INT(whole, first % size == 0 && last % size == size - 1);
	}
	pool_destroy(&pool);
}

TEST(a_statement_reads_back_as_it_was_written)
{
	static const char letters[] = "ab #\\=,\t";
	struct pool pool = { 0 };
	const struct tree tree = { &pool, "." };
	struct error err;
	struct conf conf;

	for (unsigned round = 0; round < 500; round++) {
		struct statement line = { 0 };
		char value[8] = "";

		for (unsigned i = unit_random(sizeof(value)); i-- > 0;)
			value[i] = letters[unit_random(sizeof(letters) - 1)];
		statement_set(&pool, &line, "NodeName", "n");
		statement_set(&pool, &line, "Comment", value);
		REQUIRE(conf_load(&conf, &tree, "/none", statement_text(&pool, &line), CONF_SLURMS,
		                  &err));
		CHECK_TEXT(statement_get(conf.first, "Comment"), value);
	}
	pool_destroy(&pool);
}

TEST(no_link_leads_out_of_a_copied_tree)
{
	struct pool pool = { 0 };
	const struct tree tree = { &pool, "root" };

	unit_write("secret", "outside");
	unit_write("root/secret", "inside");
	REQUIRE(symlink("../../secret", "root/up") == 0 && symlink("/up", "root/absolute") == 0);
	REQUIRE(symlink("loop", "root/loop") == 0);
	CHECK_TEXT(tree_read(&tree, "/absolute"), "inside");
	CHECK_TEXT(tree_read(&tree, "/../secret"), "inside");
	CHECK(!tree_has(&tree, "/loop"));
	CHECK_TEXT(tree_normalize(&pool, "/a/./b/../../../c//d"), "/c/d");
	pool_destroy(&pool);
}

TEST(includes_that_multiply_are_refused)
{
	struct pool pool = { 0 };
	const struct tree tree = { &pool, "." };
	struct sshd_config config;
	struct pam_stack stack;

	for (int i = 0; i < 15; i++) {
		unit_write(pool_printf(&pool, "etc/pam.d/%d", i),
		           "@include %d\n@include %d\n@include %d\n", i + 1, i + 1, i + 1);
		unit_write(pool_printf(&pool, "etc/ssh/%d", i), "Include %d %d %d\n", i + 1, i + 1,
		           i + 1);
	}
	unit_write("etc/pam.d/15", "\n");
	unit_write("etc/ssh/sshd_config", "Include 1\n");
	REQUIRE(pam_stack_read(&stack, &tree, "0", "session"));
	CHECK_HAS(stack.problem, "more than 10000 lines");
	sshd_config_read(&config, &tree);
	CHECK_HAS(config.problem, "too many includes");
	pool_destroy(&pool);
}
