#include "tools/sguard/report/layout.h"

#include <string.h>

#define DIGITS "0123456789"

static bool holds(enum content content, const char *text)
{
	size_t digits = strspn(text, DIGITS);

	switch (content) {
	case CONTENT_ID:
		return digits && strchr("._+", text[digits]);
	case CONTENT_NUMBER:
		return !*text || (digits && !text[strspn(text, DIGITS ".KMGTPcn?")]);
	case CONTENT_STATE:
		return strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") >= strlen("FAILED");
	case CONTENT_DATE:
		return (digits && strlen(text) >= 10) || strcmp(text, "None") == 0 ||
		       strcmp(text, "Unknown") == 0;
	case CONTENT_CLOCK:
		return (digits && strchr(text, ':')) || strcmp(text, "INVALID") == 0;
	case CONTENT_LIMIT:
		return !text[strspn(text, DIGITS ":-")] || strcmp(text, "UNLIMITED") == 0 ||
		       strcmp(text, "Partition_Limit") == 0 || strcmp(text, "INVALID") == 0;
	case CONTENT_TRES:
		return !*text || strchr(text, '=');
	case CONTENT_ANY:
	case CONTENT_TEXT:
		break;
	}
	return true;
}

struct run {
	size_t from, to; /* columns with no free text among them, which move together */
};

static bool run_fits(const struct layout *layout, struct run run, char *const *cells, size_t shift,
                     size_t surplus, struct placement *placement)
{
	/* Nothing can push the first run, and everything pushes the last. */
	if (run.from == 0 || run.to == layout->width) {
		if (shift != (run.from ? surplus : 0))
			return false;
	} else {
		for (size_t i = run.from; i < run.to; i++)
			if (!holds(layout->content[i], cells[i + shift]))
				return false;
	}
	for (size_t i = run.from; i < run.to; i++)
		placement->cell[i] = (uint16_t)(i + shift);
	return true;
}

bool layout_place(const struct layout *layout, char *const *cells, size_t count,
                  struct placement *first, struct placement *last)
{
	struct run runs[COLUMNS_MAX + 1];
	size_t surplus = count - layout->width, run_count = 0, shift = 0;

	for (size_t i = 0, from = 0; i <= layout->width; i++) {
		if (i == layout->width || layout->content[i] == CONTENT_TEXT) {
			runs[run_count++] = (struct run){ from, i };
			from = i + 1;
		}
	}
	for (size_t i = 0; i < run_count; i++)
		while (!run_fits(layout, runs[i], cells, shift, surplus, first))
			if (++shift > surplus)
				return false;
	/* At the latest, each run fits where it did on the way out. */
	for (size_t i = run_count; i-- > 0;)
		while (!run_fits(layout, runs[i], cells, shift, surplus, last))
			shift--;
	return true;
}
