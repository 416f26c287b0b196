/* A thin layer on CUnit: tests register themselves, and failures show the values. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <CUnit/CUnit.h>

/* TEST(a_comment_ends_the_line) { ... } */
#define TEST(name)                                                                                 \
	static void name(void);                                                                    \
	__attribute__((constructor)) static void register_##name(void)                             \
	{                                                                                          \
		unit_register(#name, name);                                                        \
	}                                                                                          \
	static void name(void)

#define CHECK(condition) unit_check((condition), #condition, __FILE__, __LINE__)
/* Ends the test if the condition is false. */
#define REQUIRE(condition)                                                                         \
	((condition) ? (void)CHECK(true) : unit_stop(#condition, __FILE__, __LINE__))
#define CHECK_INT(actual, expected)                                                                \
	unit_check_int((intmax_t)(actual), (intmax_t)(expected), #actual, __FILE__, __LINE__)
#define CHECK_TEXT(actual, expected) unit_check_text((actual), (expected), true, __FILE__, __LINE__)
#define CHECK_HAS(actual, part) unit_check_text((actual), (part), false, __FILE__, __LINE__)

void unit_register(const char *name, void (*test)(void));
bool unit_check(bool ok, const char *what, const char *file, unsigned line);
_Noreturn void unit_stop(const char *what, const char *file, unsigned line);
bool unit_check_int(intmax_t actual, intmax_t expected, const char *what, const char *file,
                    unsigned line);
bool unit_check_text(const char *actual, const char *expected, bool whole, const char *file,
                     unsigned line);

/* Each test runs in an empty folder of its own. This writes a file there, with its parents. */
void unit_write(const char *path, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A number below bound. Each test starts from the same seed: $UNIT_SEED, or 1. */
uint32_t unit_random(uint32_t bound);
