#include <locale.h>
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

#include "common/array.h"
#include "common/text.h"
#include "tests/unit/unit.h"

TEST(sanitizing_keeps_text_and_drops_controls)
{
	char text[] = "作业 é\x1b[2J\n\xc2\x9b\xff\xe4\xbd";

	CHECK_TEXT(text_sanitize(text), "作业 é?[2J?????");
}

TEST(sanitized_bytes_are_utf8_without_controls)
{
	REQUIRE(setlocale(LC_CTYPE, "C.UTF-8"));
	for (int round = 0; round < 5000; round++) {
		char text[12] = "";
		wchar_t wide[sizeof(text)];

		for (size_t i = 0; i < sizeof(text) - 1; i++)
			text[i] = (char)(1 + unit_random(255));
		REQUIRE(mbstowcs(wide, text_sanitize(text), ARRAY_SIZE(wide)) != (size_t)-1);
		for (const wchar_t *c = wide; *c; c++)
			CHECK(!iswcntrl((wint_t)*c));
	}
	setlocale(LC_CTYPE, "C");
}

TEST(lists_match_whole_names)
{
	CHECK(text_list_has("ann,bob", "bob"));
	CHECK(!text_list_has("ann,bobby", "bob"));
	CHECK(!text_list_has("ann,,bob", ""));
	CHECK(!text_list_has(NULL, "bob"));
}

TEST(distance_counts_typing_slips)
{
	CHECK_INT(text_distance("DefaultTime", "defaulttime"), 0);
	CHECK_INT(text_distance("DefualtTime", "DefaultTime"), 1);
	CHECK_INT(text_distance("kitten", "sitting"), 3);
}
