#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "common/array.h"
#include "tests/unit/unit.h"
#include "tools/sguard/report/history.h"
#include "tools/sguard/report/lines.h"
#include "tools/sguard/report/stamps.h"

static struct history history;
static struct error err;
static char complaint[sizeof(err.text)];

static void note_complaint(const char *message)
{
	snprintf(complaint, sizeof(complaint), "%s", message);
}

static bool read_bytes(const char *bytes, size_t size)
{
	FILE *file = tmpfile();

	REQUIRE(file && fwrite(bytes, 1, size, file) == size);
	rewind(file);
	history_release(&history);
	history = (struct history){ 0 };
	*complaint = '\0';
	bool ok = history_read(&history,
	                       &(struct history_source){ file, "in", note_complaint, NULL }, &err);

	fclose(file);
	return ok;
}

static bool read_text(const char *text)
{
	return read_bytes(text, strlen(text));
}

#define HEADER "JobID|User|Partition|State|Submit|Start|Elapsed|Timelimit|AllocCPUS|ReqMem|MaxRSS\n"
#define ROWS                                                                                       \
	"7|al|cpu|TIMEOUT|2024-01-13T14:00:00|2024-01-13T14:05:00|00:30:09|00:30:00|1024|4G|\n"    \
	"7.0|||FAILED|2024-01-13T14:05:00|2024-01-13T14:05:00|00:30:09||1024||1.50G\n"

/* What ROWS says, however it is written. */
static void check_the_job(void)
{
	CHECK_TEXT(complaint, "");
	REQUIRE(history.count == 1);
	const struct job *job = history.jobs;

	CHECK_INT(history.steps, 1);
	CHECK_TEXT(history.users.text[job->user], "al");
	CHECK_TEXT(history.partitions.text[job->partition], "cpu");
	CHECK_INT(job->outcome, OUTCOME_TIMEOUT);
	CHECK_INT(job->submit, 1705154400);
	CHECK_INT(job->start, 1705154700);
	CHECK_INT(job->run, 1809);
	CHECK_INT(job->limit, 1800);
	CHECK_INT(job->cpus, 1024);
	CHECK_INT(job->megabytes, 4096);
	CHECK_INT(job->used_megabytes, 1536);
	CHECK(job->ran);
}

TEST(a_saved_file_reads_the_same_however_it_was_saved)
{
	static const char *const files[] = {
		HEADER ROWS,
		/* Joined from Windows, with other columns in the second file. */
		"\xef\xbb\xbfJobID|User|Partition|State|Submit|Start|Timelimit|Elapsed|NCPUS\n"
		"\xef\xbb\xbf" HEADER ROWS,
		/* Each row in one cell. */
		HEADER
		"\"7|al|cpu,gpu|TIMEOUT|1705154400|1705154700|00:30:09|00:30:00|1024|4G|\"\r\n"
		"7.0|||FAILED|1705154700|1705154700|00:30:09||1024||1.50G\r\n",
		"My jobs\n\n" HEADER "\n" ROWS HEADER "||||||||||\n",
		/* Other columns in another order, the step first, and a name with a '|'. */
		"MaxRSS|TimelimitRaw|JobName|End|Start|Submit|AllocTRES|State|Partition|User|JobIDRaw|\r"
		"1572864K||a|1705156509|1705154700|1705154700|cpu=1024|FAILED|||7.batch|\r"
		"|30|\"a|b|1705156509|1705154700|1705154400|cpu=1024,mem=4G|TIMEOUT|cpu|al|7|",
		"\xef\xbb\xbf"
		"jobid,user,partition,state,submit,start,elapsed,timelimit,alloccpus,reqmem,maxrss\r\n"
		"7,\"al\",cpu,TIMEOUT,1/13/24 2:00 PM,1/13/2024 14:05,0:30:09,12:30:00 AM,\"1,024\",4Mc,\r\n"
		"7,,,FAILED,1/13/24 2:05 PM,1/13/24 2:05 PM,0:30:09,,\"1,024\",,1.610612736E+09,,\r\n",
		"JobID;User;Partition;State;Submit;Start;Elapsed;Timelimit;AllocCPUS;ReqMem;MaxRSS\n"
		"7; al ;cpu;TIMEOUT;13.01.2024 14:00;13/01/2024 14:05:00;00:30:09;00:30:00;1.024;4096;\n"
		"7,0;;;FAILED;;;00:30:09;;1.024;;1,50G\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		REQUIRE(read_text(files[i]));
		check_the_job();
	}
}

TEST(utf16_reads_the_same_across_the_readers_chunks)
{
	static char text[200000], wide[2 * sizeof(text)];
	char *in = text, *out = wide;

	for (size_t pad = 0; pad < 2; pad++, in = text, out = wide) {
		char *end = stpcpy(text, pad ? "xy" : "x");

		for (int i = 0; i < 20000; i++)
			end = stpcpy(end, "😀");
		size_t left = (size_t)(stpcpy(end, "\r\n" HEADER ROWS) - text), room = sizeof(wide);
		iconv_t to_utf16 = iconv_open("UTF-16", "UTF-8");

		CHECK_INT(iconv(to_utf16, &in, &left, &out, &room), 0);
		iconv_close(to_utf16);
		REQUIRE(read_bytes(wide, (size_t)(out - wide)));
		check_the_job();
	}
}

TEST(a_malformed_row_is_named_and_the_others_are_kept)
{
	static const char *const cases[][2] = {
		{ "8|al|cpu\n", "in:4: 3 fields where the header has 11" },
		{ "8|al|cpu|DONE|1705154400||0:01|1:00|1||\n",
		  "in:4: State: 'DONE' is not a job state" },
		{ "8|al|cpu|FAILED|2023-02-29T00:00:00||0:01|1:00|1||\n",
		  "in:4: Submit: '2023-02-29" },
		{ "8|al|cpu|FAILED|||0:01|1:00|1||\n", "in:4: the job has no Submit time" },
		{ "8|al|cpu|FAILED|1705154400||soon|1:00|1||\n", "in:4: Elapsed: 'soon'" },
		{ "8|al|cpu|FAILED|1705154400||0:01|0.0208|1||\n", "in:4: Timelimit: '0.0208'" },
		{ "8|al|cpu|FAILED|1705154400||0:01|1:00|-1||\n", "in:4: AllocCPUS: '-1'" },
		{ "8|al|cpu|FAILED|1705154400||0:01|1:00|1|4X|\n", "in:4: ReqMem: '4X'" },
		{ "8.0|||FAILED|1705154400||0:01||1||\033[2J\n", "in:4: MaxRSS: '?[2J'" },
		{ "Total||||||9:00||||\n", "in:4: 'Total' is not a job id" },
	};
	char text[1000];

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		snprintf(text, sizeof(text), HEADER ROWS "%s", cases[i][0]);
		REQUIRE(read_text(text));
		CHECK_HAS(complaint, cases[i][1]);
		CHECK_INT(history.malformed, 1);
		CHECK_INT(history.count, 1);
	}
}

TEST(a_file_that_cannot_be_used_is_refused_with_the_cause)
{
	static const char *const cases[][2] = {
		{ "", "in: there is nothing in it" },
		{ ROWS, "with its header" },
		{ "JobID|State|Elapsed\n", "missing columns: Submit Timelimit AllocCPUS;" },
		{ "\x1f\x8b\x08", "compressed" },
		{ HEADER "8|al|cpu|FAILED|1/2/2024 10:00||0:01|1:00|1||\n",
		  "'1/2/2024 10:00' has the day" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		CHECK(!read_text(cases[i][0]));
		CHECK_HAS(err.text, cases[i][1]);
	}
	CHECK(!read_bytes(HEADER "\0", sizeof(HEADER)));
	CHECK_HAS(err.text, "line 2: a NUL byte");
}

TEST(an_endless_line_or_run_of_bad_rows_is_refused)
{
	static char text[LINES_MAX_BYTES + 2];
	char *end = stpcpy(text, HEADER);

	for (int i = 0; i <= HISTORY_MAX_MALFORMED; i++)
		end = stpcpy(end, "x\n");
	CHECK(!read_text(text));
	CHECK_HAS(err.text, "more than 1000 malformed rows");
	CHECK(!read_bytes(memset(text, 'x', sizeof(text)), sizeof(text)));
	CHECK_HAS(err.text, "line 1: longer than");
}

TEST(a_later_date_settles_whether_the_day_comes_first)
{
	REQUIRE(read_text(HEADER "1|al|cpu|FAILED|1/2/2024 0:00||0:01|1:00|1||\n"
	                         "2|al|cpu|FAILED|13/2/2024 0:00||0:01|1:00|1||\n"));
	CHECK_INT(history.jobs[0].submit, 1706745600);
}

TEST(a_spreadsheets_own_dates_are_read)
{
	static const char *const dates[] = { "45308.5833449074", "17 Jan 2024 14:00:01",
		                             "17-Jan-24 2:00:01 PM", "17-Jan-2024 14:00:01",
		                             "Jan 17, 2024, 14:00:01" };
	int64_t stamp;

	for (size_t i = 0; i < ARRAY_SIZE(dates); i++) {
		CHECK(stamps_parse(&(struct stamps){ 0 }, dates[i], &stamp, &err));
		CHECK_INT(stamp, 1705500001);
	}
}

TEST(dates_agree_with_the_c_library)
{
	for (int i = 0; i < 5000; i++) {
		time_t moment = unit_random(INT32_MAX);
		struct tm parts;
		int64_t stamp;
		char text[32];

		strftime(text, sizeof(text), "%FT%T", gmtime_r(&moment, &parts));
		CHECK(stamps_parse(&(struct stamps){ 0 }, text, &stamp, &err));
		REQUIRE(CHECK_INT(stamp, moment));
	}
}

TEST(only_jobs_that_held_cpus_and_ended_have_run)
{
	REQUIRE(read_text(HEADER
	                  "1|al|cpu|RUNNING|1705154401|1705154401|0:09|1:00|1||\n"
	                  "2_[1-9]|al|cpu,gpu|PENDING|1705154402|Unknown|0:00|UNLIMITED|0||\n"
	                  "3|al|cpu|CANCELLED by 0|1705154403|None|0:00|Partition_Limit|1|0?|\n"
	                  "4+0|al|cpu|CANCELLED+|1705154404|1705154404|0:09|1:00|1||\n"
	                  "5|al|cpu|COMPLETED|1705154405|1705154405|0:00|1:00|1||\n"));
	REQUIRE(history.count == 5);
	for (size_t i = 0; i < 5; i++)
		CHECK_INT(history.jobs[i].ran, i >= 3);
	CHECK_INT(history.partitions.count, 1);
	CHECK_INT(history.jobs[2].limit, 0);
}

TEST(memory_is_the_fullest_nodes_and_gpus_count_once)
{
	REQUIRE(read_text(
		"JobID|Submit|Eligible|Elapsed|Timelimit|NNodes|NTasks|AllocTRES|MaxRSS|TRESUsageInTot\n"
		"1|1705154400|1705154460|0:09|1:00|2||cpu=8,gres/gpu:a=1,gres/gpu=3,gres/gpumem=9G||\n"
		"1.batch|||0:09||1|1||100M|cpu=00:00:01,mem=100M,vmem=9G\n"
		"1.0|||0:09||2|8||90M|mem=600M\n"
		"2|1705154500|Unknown|0:09|1:00|1||cpu=8,gres/gpu:a=1,gres/gpu:b=1||\n"
		"2.0|||0:09||1|8||90M|\n"));
	CHECK_INT(history.jobs[0].submit, 1705154460);
	CHECK_INT(history.jobs[0].used_megabytes, 600);
	CHECK_INT(history.jobs[0].gpus, 3);
	CHECK_INT(history.jobs[1].used_megabytes, 720);
	CHECK_INT(history.jobs[1].gpus, 2);
}

TEST(a_step_with_a_time_limit_is_a_step)
{
	static const char *const files[] = {
		"JobID|Submit|Elapsed|Timelimit|NCPUS\n1|1705154400|0:09|1:00|1\n1.0|1705154400|0:09|1:00|1\n",
		"JobID|User|Submit|Elapsed|Timelimit|NCPUS\n1|al|1705154400|0:09|1:00|1\n1||1705154401|0:09|1:00|1\n",
		HEADER
		"1||cpu|FAILED|1705154400||0:09|1:00|1||\n1.0|||FAILED|1705154400||0:09|1:00|1||\n",
	};

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		REQUIRE(read_text(files[i]));
		CHECK(history.count == 1 && history.steps == 1);
	}
}

TEST(a_step_on_some_of_the_cpus_needs_as_much_on_each)
{
	REQUIRE(read_text(HEADER "1|al|cpu|COMPLETED|1705154400||0:09|1:00|32|256G|\n"
	                         "1.batch|||COMPLETED|||0:09||32||10M\n"
	                         "1.0|||COMPLETED|||0:09||1||2G\n"));
	CHECK_INT(history.jobs->used_megabytes, 2048);
	CHECK_INT(history.jobs->step_megabytes, 32 * 2048);
}

#define RUNNING_ROWS                                                                               \
	"7|al|cpu|RUNNING|2024-01-13T14:00:00|2024-01-13T14:05:00|00:10:00|00:30:00|1024|4G|\n"    \
	"7.0|||RUNNING|2024-01-13T14:05:00|2024-01-13T14:05:00|00:10:00||1024||\n"

TEST(joined_files_count_a_job_once_and_a_requeued_one_for_each_run)
{
	REQUIRE(read_text(HEADER RUNNING_ROWS HEADER ROWS));
	check_the_job();
	REQUIRE(read_text(HEADER ROWS HEADER RUNNING_ROWS));
	check_the_job();
	REQUIRE(read_text(HEADER "1.007|al|cpu|REQUEUED|1705154400||0:09|1:00|1||\n"
	                         "1.008|al|cpu|FAILED|1705154400||0:09|1:00|1||\n"
	                         "1.007|al|cpu|FAILED|1705154409||0:09|1:00|1||\n"));
	CHECK_INT(history.count, 3);
}

TEST(any_free_text_may_hold_the_delimiter)
{
	static const char *const texts[] = { "", "a", "intel|amd", "|x", "ls | wc || true" };
	char text[1000];

	for (int round = 0; round < 200; round++) {
		const char *t[4];

		for (size_t i = 0; i < ARRAY_SIZE(t); i++)
			t[i] = texts[unit_random(ARRAY_SIZE(texts))];
		snprintf(
			text, sizeof(text),
			"AllocCPUS|Constraints|Elapsed|JobID|JobName|MaxRSS|Partition|ReqMem|Start|"
			"State|Submit|SubmitLine|Timelimit|TotalCPU|User|WorkDir\n"
			"1024|%s|00:30:09|7|%s||cpu|4G|1705154700|TIMEOUT|1705154400|%s|00:30:00|"
			"00:00:00|al|%s\n"
			"1024||00:30:09|7.0|%s|1.50G|||1705154700|FAILED|1705154700|%s||00:00:00||\n",
			t[0], t[1], t[2], t[3], t[1], t[2]);
		REQUIRE(read_text(text));
		check_the_job();
	}
	REQUIRE(read_text("JobID|JobName|User|Comment|Submit|Elapsed|Timelimit|NCPUS\n"
	                  "1|a|b|c|d|1705154400|0:09|1:00|1\n"));
	CHECK_TEXT(complaint, "in:2: a '|' in free text leaves it open which field is User");
}

TEST(a_trace_is_read_as_its_format_says)
{
	REQUIRE(read_text("; MaxProcs: 64\n; MaxNodes: 8\n; MaxRuntime : 7200\n"
	                  "1 0 5 100 4 97.5 2048 3 100 4096 0 9 1 -1 -1 2 -1 -1\n"
	                  "1 -1 5 40 4 .5 -1 4 100 -1 3 9 1 -1 -1 2 -1 -1\n"
	                  "2\t10\t-1\t50\t-1\t-1\t-1\t2\t-1\t-1\t1\t0\t1\t-1\t-1\t-1\t-1\t-1\n"
	                  "3 20 9 -1 -1 -1 -1 2 60 -1 5 -1 1 -1 -1 -1 -1 -1\n"
	                  "4 30 9\n"));
	CHECK_TEXT(complaint, "in:8: 3 fields where SWF has 18");
	CHECK_INT(history.machine_cpus, 64);
	CHECK_INT(history.machine_seconds, 7200);
	REQUIRE(history.count == 3);
	const struct job *job = history.jobs;

	CHECK(job->cpus == 4 && job->start == 5 && job->outcome == OUTCOME_TIMEOUT);
	CHECK(job->megabytes == 16 && job->used_megabytes == 8);
	CHECK_TEXT(history.partitions.text[job->partition], "2");
	job++;
	CHECK(job->ran && job->cpus == 2 && job->limit == 0 && job->start == TIME_UNKNOWN);
	CHECK_TEXT(history.users.text[job->user], "0");
	CHECK(!history.jobs[2].ran);
}
