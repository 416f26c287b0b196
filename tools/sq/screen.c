#include "tools/sq/screen.h"

#include <langinfo.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "common/alloc.h"
#include "common/table.h"
#include "common/text.h"

#define USUAL_WIDTH 80
#define PROSE_WIDTH 100
#define BAR_WIDTH 10

size_t screen_width(void)
{
	struct winsize size;

	if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) < 0)
		return 0;
	return size.ws_col ? size.ws_col : USUAL_WIDTH;
}

static void line_print(const char *color, const char *indent, const char *text)
{
	if (color && table_wants_color())
		printf("%s%s%s\033[0m\n", indent, color, text);
	else
		printf("%s%s\n", indent, text);
}

/* Turns blanks into line ends. */
static void fold(char *text, size_t width)
{
	size_t column = 0;

	for (char *word = text; *word;) {
		size_t length = strcspn(word, " ");

		if (column && column + length > width) {
			word[-1] = '\n';
			column = 0;
		}
		column += length + 1;
		word += length + (word[length] == ' ');
	}
}

void screen_say(const char *color, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	char *text = text_sanitize(alloc_vprintf(format, args));

	va_end(args);
	/* Chinese may break anywhere, so the terminal's own wrapping suits it. */
	if (screen_width() && words_width(text, strlen(text)) == strlen(text))
		fold(text, smaller(screen_width(), PROSE_WIDTH));
	line_print(color, "", text);
	free(text);
}

void screen_command(const char *command)
{
	char *text = alloc_copy(command);

	line_print(CYAN, "  ", text_sanitize(text));
	free(text);
}

bool screen_has_unicode(void)
{
	return strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
}

const char *screen_ellipsis(void)
{
	return screen_has_unicode() ? "…" : "+";
}

/* Anything at all gets a cell, and only everything gets them all. */
static uint64_t bar_cells(uint64_t part, uint64_t total)
{
	if (!part || part >= total)
		return part ? BAR_WIDTH : 0;
	return larger(1, smaller(BAR_WIDTH - 1, (part * BAR_WIDTH + total / 2) / total));
}

struct words screen_bar(uint64_t used, uint64_t other, uint64_t total)
{
	static const char *const marks[2][3] = { { "#", "x", "." }, { "█", "×", "░" } };
	const char *const *mark = marks[screen_has_unicode()];
	uint64_t filled = bar_cells(used, total);
	uint64_t lost = smaller(bar_cells(other, total), BAR_WIDTH - filled);
	struct words bar = { "" };
	char *end = bar.text;

	for (uint64_t cell = 0; cell < BAR_WIDTH; cell++)
		end = stpcpy(end, mark[cell < filled ? 0 : cell < BAR_WIDTH - lost ? 2 : 1]);
	return bar;
}

const char *screen_fullness(uint64_t unused, uint64_t total)
{
	return !unused ? RED : unused * 4 < total ? YELLOW : GREEN;
}
