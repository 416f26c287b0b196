/* Values in the reader's language. */
#pragma once

#include <libintl.h>

#include "tools/sq/snapshot.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): gettext's custom */
#define _(text) gettext(text)
#define N_(text) text

/* Returned by value, so that a call can stand in an argument list. */
struct words {
	char text[64];
};

/* Writes the digits and a NUL, and returns the address of that. */
char *words_put_count(char *text, uint64_t count);
struct words words_count(uint64_t count);
struct words words_hundredths(uint64_t hundredths);

/* The two largest units: 45s, 12m, 13h 20m, 2d 4h. */
struct words words_duration(time_t seconds);
struct words words_limit(uint64_t minutes);
struct words words_memory(uint64_t megabytes);

/* The time of day, with as much of the date as differs from now. */
struct words words_moment(time_t moment, time_t now);

/* Of job_expected_start(): a moment, "soon" or "no estimate". */
struct words words_start(time_t start, time_t now);

/* The name, or else the number. It lasts until the program ends. */
const char *words_user(uid_t uid);

/* As squeue writes it: 12, 12_3, 12_[4-9%2] or 12+1. It lasts until the next call. */
const char *words_job_id(const struct job *job);

/* As one word for a shell. It lasts until the next call. */
const char *words_quoted(const char *text);

/* The columns that text takes on a terminal. */
size_t words_width(const char *text, size_t length);
