/* Runs the registered tests, or those whose names contain the first argument. */
#include "tests/unit/unit.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <CUnit/Basic.h>

#include "common/array.h"

static struct {
	const char *name;
	void (*run)(void);
} tests[1024];
static size_t test_count;
static char folder[PATH_MAX];
static uint64_t random_state;

void unit_register(const char *name, void (*test)(void))
{
	if (test_count == ARRAY_SIZE(tests))
		abort();
	tests[test_count].name = name;
	tests[test_count++].run = test;
}

bool unit_check(bool ok, const char *what, const char *file, unsigned line)
{
	return CU_assertImplementation(ok, line, what, file, "", CU_FALSE);
}

void unit_stop(const char *what, const char *file, unsigned line)
{
	CU_assertImplementation(CU_FALSE, line, what, file, "", CU_TRUE);
	abort();
}

bool unit_check_int(intmax_t actual, intmax_t expected, const char *what, const char *file,
                    unsigned line)
{
	char message[512] = "";

	if (actual != expected)
		snprintf(message, sizeof(message), "%s is %jd, not %jd", what, actual, expected);
	return unit_check(actual == expected, message, file, line);
}

bool unit_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     unsigned line)
{
	bool ok = actual && (whole ? strcmp(actual, expected) == 0 : !!strstr(actual, expected));
	char message[4096] = "";

	if (!ok)
		snprintf(message, sizeof(message), "\"%s\" %s \"%s\"", actual ? actual : "(null)",
		         whole ? "is not" : "lacks", expected);
	return unit_check(ok, message, file, line);
}

void unit_write(const char *path, const char *format, ...)
{
	char parent[PATH_MAX];
	va_list args;

	for (const char *slash = path; (slash = strchr(slash + 1, '/'));) {
		snprintf(parent, sizeof(parent), "%.*s", (int)(slash - path), path);
		if (mkdir(parent, 0755) != 0 && errno != EEXIST)
			unit_stop(parent, __FILE__, __LINE__);
	}
	FILE *file = fopen(path, "we");

	if (!file)
		unit_stop(path, __FILE__, __LINE__);
	va_start(args, format);
	vfprintf(file, format, args);
	va_end(args);
	if (fclose(file) != 0)
		unit_stop(path, __FILE__, __LINE__);
}

uint32_t unit_random(uint32_t bound)
{
	random_state = random_state * 6364136223846793005U + 1442695040888963407U;
	return (uint32_t)((random_state >> 32) * bound >> 32);
}

static void enter_folder(void)
{
	const char *seed = getenv("UNIT_SEED");

	random_state = seed ? strtoull(seed, NULL, 10) : 1;
	snprintf(folder, sizeof(folder), "/tmp/unit-XXXXXX");
	if (!mkdtemp(folder) || chdir(folder) != 0)
		abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
	(void)status, (void)type, (void)where;
	return remove(path);
}

static void remove_folder(void)
{
	if (chdir("/") != 0 || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) != 0)
		abort();
}

int main(int argc, char **argv)
{
	if (CU_initialize_registry() != CUE_SUCCESS)
		return EXIT_FAILURE;
	CU_pSuite suite = CU_add_suite_with_setup_and_teardown(basename(argv[0]), NULL, NULL,
	                                                       enter_folder, remove_folder);

	for (size_t i = 0; i < test_count; i++)
		if (argc < 2 || strstr(tests[i].name, argv[1]))
			CU_add_test(suite, tests[i].name, tests[i].run);
	CU_basic_set_mode(CU_BRM_VERBOSE);
	CU_basic_run_tests();
	bool passed = CU_get_number_of_tests_run() > 0 && CU_get_number_of_failures() == 0;

	CU_cleanup_registry();
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
