/* Whether a rule can be passed over, as check reckons it and as libpam runs it. */
#include <security/pam_appl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/array.h"
#include "tests/unit/unit.h"
#include "tools/sguard/check/pam_stack.h"

/* Only one rule in a stack leaps or ends, so that it is always reached. */
static const char *const leaps[] = { "sufficient",  "[success=done]",
	                             "[default=1]", "[success=2 default=bad]",
	                             "[success=3]", "optional" };

static void write_stack(struct pool *pool, const char *dir, unsigned level, unsigned *until_leap)
{
	const char *text = "";

	for (unsigned count = 1 + unit_random(3); count > 0; count--) {
		const char *control =
			(*until_leap)-- == 0 ? leaps[unit_random(ARRAY_SIZE(leaps))] : "required";

		text = pool_printf(pool, "%ssession %s pam_permit.so\n", text, control);
	}
	if (level < 2)
		text = pool_printf(pool, "%ssession %s %s/%u\n", text,
		                   unit_random(2) ? "include" : "substack", dir, level + 1);
	/* Room for any jump, since one past the end fails the stack. */
	for (unsigned count = level ? 3 : unit_random(3); count > 0; count--)
		text = pool_printf(pool, "%ssession required pam_permit.so\n", text);
	if (level == 0)
		text = pool_printf(
			pool, "%ssession required pam_deny.so\n%s", text,
			"session required pam_permit.so\nsession required pam_permit.so\nsession required pam_permit.so\n");
	unit_write(pool_printf(pool, "%s/%u", dir, level), "%s", text);
	if (level < 2)
		write_stack(pool, dir, level + 1, until_leap);
}

static bool libpam_admits(const char *dir)
{
	pam_handle_t *handle;

	REQUIRE(pam_start_confdir("0", "nobody", &(struct pam_conv){ 0 }, dir, &handle) ==
	        PAM_SUCCESS);
	int result = pam_open_session(handle, 0);

	pam_end(handle, result);
	return result == PAM_SUCCESS;
}

TEST(a_bypass_is_found_exactly_when_libpam_takes_it)
{
	struct pool pool = { 0 };
	const struct tree tree = { &pool, "" };
	char *dir = getcwd(NULL, 0);
	unsigned admitted = 0;

	unit_write("other", "\n");
	for (unsigned round = 0; round < 400; round++) {
		unsigned until_leap = unit_random(7);
		struct pam_stack stack;

		write_stack(&pool, dir, 0, &until_leap);
		REQUIRE(pam_stack_read(&stack, &tree, pool_printf(&pool, "%s/0", dir), "session") &&
		        !stack.problem);
		bool bypassed = pam_stack_bypass(&stack, pam_stack_find(&stack, "pam_deny.so"));

		CHECK_INT(bypassed, libpam_admits(dir));
		admitted += bypassed;
	}
	CHECK(admitted > 20 && admitted < 380);
	free(dir);
	pool_destroy(&pool);
}
