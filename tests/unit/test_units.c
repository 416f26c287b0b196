#include "common/array.h"
#include "common/units.h"
#include "tests/unit/unit.h"

static int64_t minutes(const char *text)
{
	struct error err;
	uint32_t value;

	return minutes_parse(text, &value, &err) ? (int64_t)value : -1;
}

static int64_t megabytes(const char *text)
{
	struct error err;
	uint64_t value;

	return megabytes_parse(text, &value, &err) ? (int64_t)value : -1;
}

TEST(every_slurm_time_spelling_is_read)
{
	CHECK_INT(minutes("90"), 90);
	CHECK_INT(minutes("1:01"), 2);
	CHECK_INT(minutes("4:00:00"), 240);
	CHECK_INT(minutes("1-2"), 1560);
	CHECK_INT(minutes("1-2:03"), 1563);
	CHECK_INT(minutes("1-02:03:01"), 1564);
	CHECK_INT(minutes("unlimited"), MINUTES_UNLIMITED);
	CHECK_INT(minutes("INFINITE"), MINUTES_UNLIMITED);
}

TEST(other_times_are_refused)
{
	static const char *const bad[] = {
		"",      "1h", "1:",  "1:2:3:4",   "1-2-3",
		"1:2-3", "-5", "1.5", "1-2:3:4:5", "99999999999999999999999"
	};

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK_INT(minutes(bad[i]), -1);
}

TEST(sizes_are_read_in_any_spelling)
{
	static const char *const good[] = { "4096", "4G", "4g", "4GB", "4gib", "4096M", "4.0G" };
	static const char *const bad[] = {
		"", "G", "4X", "4GG", "-4", "4.000", "4,5G", "9999999T"
	};

	for (size_t i = 0; i < ARRAY_SIZE(good); i++)
		CHECK_INT(megabytes(good[i]), 4096);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK_INT(megabytes(bad[i]), -1);
	CHECK_INT(megabytes("1.5G"), 1536);
	CHECK_INT(megabytes("1025K"), 2);
}

TEST(formatted_values_read_back_the_same)
{
	CHECK_TEXT(minutes_format(1563).text, "1-02:03:00");
	CHECK_TEXT(megabytes_format(4096).text, "4G");
	for (int i = 0; i < 5000; i++) {
		uint32_t value = unit_random(4096) << unit_random(13);

		CHECK_INT(minutes(minutes_format(value).text), value);
		CHECK_INT(megabytes(megabytes_format(value).text), value);
	}
}
