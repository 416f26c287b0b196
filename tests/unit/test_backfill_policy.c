#include <stdio.h>
#include <stdlib.h>

#include "common/file.h"
#include "job_submit_backfill/policy.h"
#include "tests/unit/unit.h"

static const char *error_in(const char *text)
{
	static struct error err;

	err.text[0] = '\0';
	policy_free(policy_parse(text, "p", &err));
	return err.text;
}

TEST(a_policy_error_names_file_line_and_cause)
{
	CHECK_TEXT(error_in("\nPartitionName=a DefaultTme=5"),
	           "p:2: unknown key 'DefaultTme'; did you mean DefaultTime?");
	CHECK_HAS(error_in("Partition=a"), "did you mean PartitionName?");
	CHECK_HAS(error_in("PartitionName=a DefaultTime=4h"), "'4h' is not a time");
	CHECK_HAS(error_in("PartitionName=a DefaultTime=0"), "0 is not allowed");
	CHECK_HAS(error_in("RequireGPU=yes"), "RequireGPU needs PartitionName");
	CHECK_HAS(error_in("Mode=warn PartitionName=a"), "must come first");
	CHECK_HAS(error_in("PartitionName=a PartitionName=b"), "only once");
	CHECK_HAS(error_in("PartitionName=\"\" Mode=warn"), "write PartitionName=NAME");
	CHECK_HAS(error_in("PartitionName=a Route=b"), "for the whole site");
	CHECK_HAS(error_in("ExemptUsers=\"a b\""), "needs commas");
	CHECK_HAS(error_in("PartitionName=a,b Mode=warn\nPartitionName=b Mode=warn"),
	          "p:2: Mode is set a second time");
}

TEST(a_partition_inherits_key_by_key_from_a_default_line_anywhere)
{
	struct error err;
	struct policy *policy = policy_parse(
		"PartitionName=a DefaultTime=5 Notices=yes MaxMemPerGPU=none\n"
		"PartitionName=default DefaultTime=9 DefMemPerCPU=AUTO MaxMemPerGPU=1G\n"
		"Notices=no HelpLine=\"ask \\#help\"",
		"p", &err);

	REQUIRE(policy);
	const struct settings *own = policy_settings(policy, "a");

	CHECK(own->default_time == 5 && own->own.default_time);
	CHECK(own->memory_per_cpu == MEMORY_AUTO && !own->own.memory_per_cpu);
	CHECK(own->notices == CHOICE_YES && own->max_memory_per_gpu == 0);
	CHECK_TEXT(own->help, "ask #help");
	CHECK_INT(policy_settings(policy, "A")->default_time, 9);
	policy_free(policy);
}

TEST(a_policy_as_people_save_it_reads_like_a_clean_one)
{
	struct error err;

	unit_write(
		"p",
		"\xef\xbb\xbf# 默认\r\npartitionname = a, b\tDEFAULTTIME=1-2 \\\r\n  defmempercpu＝4gb # 内存\r\nInclude more\r\n");
	unit_write("more", "HelpLine=\"a \\\\ b\"");
	struct policy *policy = policy_read("p", NULL, NULL, &err);

	REQUIRE(policy);
	struct policy *again = policy_parse(policy->text, "elsewhere/p", &err);

	REQUIRE(again);
	CHECK_INT(policy_settings(again, "b")->default_time, 26 * 60);
	CHECK_INT(policy_settings(again, "b")->memory_per_cpu, 4096);
	CHECK_TEXT(policy_settings(again, "b")->help, "a \\ b");
	policy_free(policy);
	policy_free(again);
}

TEST(too_many_partitions_are_refused)
{
	char *text;
	size_t size;
	FILE *out = open_memstream(&text, &size);

	for (int i = POLICY_MAX_PARTITIONS; i > 0; i--)
		fprintf(out, "PartitionName=p%05d DefaultTime=%d\n", i, i);
	fflush(out);
	CHECK_TEXT(error_in(text), "");
	fputs("PartitionName=more\n", out);
	fclose(out);
	CHECK_TEXT(error_in(text), "p:10001: more than 10000 partitions are named");
	free(text);
}

TEST(exempt_users_match_by_uid_and_an_unknown_one_spoils_nothing)
{
	struct error err;
	struct policy *policy = policy_parse(
		"ExemptUsers=4242,no-such-user\nPartitionName=a ExemptUsers=root", "p", &err);

	REQUIRE(policy);
	CHECK(!policy_resolve_users(policy, &err));
	CHECK_HAS(err.text, "no-such-user");
	CHECK(settings_exempt(policy_settings(policy, "a"), NULL, &(uint32_t){ 0 }, NULL, NULL));
	CHECK(settings_exempt(policy_settings(policy, "a"), NULL, &(uint32_t){ 4242 }, NULL, NULL));
	CHECK(!settings_exempt(policy_settings(policy, "b"), NULL, &(uint32_t){ 0 }, NULL, NULL));
	policy_free(policy);
}

static void uncomment(char *text)
{
	for (char *c = text; (c = strstr(c, "\n#")); c++)
		if (c[2] >= 'A' && c[2] <= 'Z')
			c[1] = ' ';
}

static char *source_file(const char *name)
{
	struct error err;
	char path[4096];

	snprintf(path, sizeof(path), "%s/%s", getenv("top_srcdir"), name);
	char *text = file_read_text(path, 1 << 20, &err);

	REQUIRE(text);
	return text;
}

TEST(the_template_loads_with_every_example_switched_on)
{
	char *text = source_file("conf/" POLICY_FILE_NAME);

	CHECK_TEXT(error_in(text), "");
	uncomment(text);
	CHECK_HAS(text, "\n Route=");
	CHECK_TEXT(error_in(text), "");
	free(text);
}

static void check_examples(const char *name, const char *open, const char *close)
{
	char *text = source_file(name), *end;
	int count = 0;

	for (char *start = text; (start = strstr(start, open)); start = end + 1, count++) {
		start += strlen(open);
		REQUIRE((end = strstr(start, close)));
		*end = '\0';
		CHECK_TEXT(error_in(start), "");
	}
	CHECK(count > 0);
	free(text);
}

TEST(every_example_in_the_manuals_loads)
{
	check_examples("docs/policy.md", "```conf\n", "```");
	check_examples("docs/from-lua.md", "```conf\n", "```");
	check_examples("man/job_submit_backfill.conf.5", ".EX\n", ".EE");
}
