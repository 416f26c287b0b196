#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/array.h"
#include "common/kv.h"
#include "tests/unit/unit.h"

static char seen[4096];

static bool record(const struct kv_line *line, void *context, struct error *err)
{
	(void)err;
	fprintf(context, "%u", line->number);
	for (size_t i = 0; i < line->count; i++)
		fprintf(context, "[%s|%s]", line->pairs[i].key, line->pairs[i].value);
	return true;
}

static void record_error(const struct kv_line *line, const char *cause, void *context)
{
	fprintf(context, "%u<%.8s>", line->number, cause);
}

/* Returns the pairs of the file "a.conf" as text, or the error. */
static const char *read_with(struct kv_reader reader)
{
	struct error err;

	seen[0] = '\0';
	reader.on_line = record;
	reader.context = fmemopen(seen, sizeof(seen), "w");
	bool ok = kv_read("a.conf", &reader, &err);

	fclose(reader.context);
	if (!ok)
		snprintf(seen, sizeof(seen), "%s", err.text);
	return seen;
}

static const char *read_text(const char *text)
{
	unit_write("a.conf", "%s", text);
	return read_with((struct kv_reader){ 0 });
}

TEST(slurm_syntax_is_read_with_line_numbers)
{
	CHECK_TEXT(read_text("# c\n\nA=1 b = two\t# c\nC=\"x y\"\nD=\n"),
	           "3[A|1][b|two]4[C|x y]5[D|]");
	CHECK_TEXT(read_text("A=1 \\\n B=2 \\ # c\n C=3\nD=4\\"), "1[A|1][B|2][C|3]4[D|4]");
	CHECK_TEXT(read_text("A=a\\#b B=c\\\\\nC=x=y"), "1[A|a#b][B|c\\]2[C|x=y]");
	CHECK_TEXT(read_text("# ends with \\\nA=1"), "2[A|1]");
}

TEST(files_as_people_save_them_read_the_same)
{
	static const char *const texts[] = {
		"A=x,y\nB=\"1 2\"\n",
		"\ufeffA=x,y\r\nB=\"1 2\"\r\n",
		"A=x,y\rB=\"1 2\"",
		"\tA = x, y # 注释\nB=\"1 2\" ",
		"A\u00a0＝\u3000x，y\nB=“1 2”",
		"A=x ,y\nB=\"1 2\"",
	};

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		CHECK_TEXT(read_text(texts[i]), "1[A|x,y]2[B|1 2]");
	CHECK_TEXT(read_text("A=\"请看：“手册”，谢谢\""), "1[A|请看：“手册”，谢谢]");
	CHECK_TEXT(read_text("A=x, B=y"), "1[A|x,][B|y]");
}

TEST(a_bad_line_is_named)
{
	CHECK_HAS(read_text("A=1\nB=2 oops\n"), "a.conf:2: expected Key=Value, found 'oops'");
	CHECK_HAS(read_text("A=\"x#y\""), "a.conf:1: A: the quote is not closed");
	CHECK_HAS(read_text("\x1b[31m"), "found '?[31m'");
	unit_write("a.conf", "A%c=%c", 0, 0);
	CHECK_HAS(read_with((struct kv_reader){ 0 }), "save it as UTF-8");
}

TEST(exact_reading_refuses_what_slurm_refuses_and_can_go_on)
{
	unit_write("a.conf", "A=x, y\n Include b\nB=\"x\n");
	CHECK_TEXT(read_with((struct kv_reader){ .exact = true, .on_error = record_error }),
	           "1<expected>2<expected>3[B|\"x]");
}

TEST(includes_resolve_beside_the_top_file)
{
	unit_write("sub/lab.conf", "B=2\ninclude c.conf\n");
	unit_write("c.conf", "C=3");
	CHECK_TEXT(read_text("ClusterName=Lab\nInclude sub/%c.conf \nD=4"),
	           "1[ClusterName|Lab]1[B|2]1[C|3]3[D|4]");
	unit_write("a.conf", "Include /c.conf");
	CHECK_TEXT(read_with((struct kv_reader){ .root = "." }), "1[C|3]");
}

TEST(only_a_missing_top_file_is_enoent)
{
	const struct kv_reader reader = { .on_line = record };
	struct error err;

	CHECK(!kv_read("a.conf", &reader, &err) && errno == ENOENT);
	unit_write("a.conf", "Include gone");
	CHECK(!kv_read("a.conf", &reader, &err) && errno != ENOENT);
	CHECK_HAS(err.text, "a.conf:1: cannot read gone: No such file");
}

TEST(limits_are_refused_by_name)
{
	CHECK_HAS(read_text("Include a.conf"), "nest deeper than 8");
	REQUIRE(truncate("a.conf", KV_MAX_BYTES + 1) == 0);
	CHECK_HAS(read_with((struct kv_reader){ 0 }), "over the limit of 16384 KiB");
	REQUIRE(mkfifo("pipe", 0600) == 0);
	CHECK_HAS(read_text("Include pipe"), "not a regular file");

	FILE *file = fopen("a.conf", "we");

	REQUIRE(file);
	for (int i = 0; i <= KV_MAX_FILES; i++)
		fputs("Include empty\n", file);
	fclose(file);
	unit_write("empty", "\n");
	CHECK_HAS(read_with((struct kv_reader){ 0 }), "a.conf:1025: more than 1024 files");
}
