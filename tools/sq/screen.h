/* Colour, bars and prose. Whatever is printed here has its control characters replaced. */
#pragma once

#include "tools/sq/words.h"

#define PLAIN NULL
#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[31m"
#define GREEN "\033[32m"
#define YELLOW "\033[33m"
#define CYAN "\033[36m"

/* The width of the terminal, or 0 if standard output is not one. */
size_t screen_width(void);

/* One paragraph, folded to the terminal. */
void screen_say(const char *color, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A line to paste, indented and never folded. */
void screen_command(const char *command);

bool screen_has_unicode(void);
const char *screen_ellipsis(void);
struct words screen_bar(uint64_t used, uint64_t other, uint64_t total);

/* Green while there is room, through yellow, to red when there is none. */
const char *screen_fullness(uint64_t unused, uint64_t total);
