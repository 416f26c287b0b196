#include "tools/sguard/check/ask_systemd.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <systemd/sd-bus.h>

#include "tools/sguard/check/child.h"

#define BUS_SOCKET "/run/dbus/system_bus_socket"
#define SYSTEMD "org.freedesktop.systemd1"
#define UNIT_PATH(name) "/org/freedesktop/systemd1/unit/" name "_2eservice"

enum { BUS_SECONDS = 2 };

static enum unit_answer unit_state_is(sd_bus *bus, const char *unit, const char *property,
                                      const char *wanted)
{
	char *state;

	if (sd_bus_get_property_string(bus, SYSTEMD, unit, SYSTEMD ".Unit", property, NULL,
	                               &state) < 0)
		return UNIT_UNKNOWN;
	bool same = strcmp(state, wanted) == 0;

	free(state);
	return same ? UNIT_YES : UNIT_NO;
}

static enum unit_answer slurmd_delegates(sd_bus *bus)
{
	int delegate;

	if (unit_state_is(bus, UNIT_PATH("slurmd"), "LoadState", "loaded") != UNIT_YES ||
	    sd_bus_get_property_trivial(bus, SYSTEMD, UNIT_PATH("slurmd"), SYSTEMD ".Service",
	                                "Delegate", NULL, 'b', &delegate) < 0)
		return UNIT_UNKNOWN;
	return delegate ? UNIT_YES : UNIT_NO;
}

static bool print_units(const void *address)
{
	sd_bus *bus;

	if (setenv("DBUS_SYSTEM_BUS_ADDRESS", address, 1) < 0 || sd_bus_open_system(&bus) < 0)
		return false;
	struct units units = {
		.slurmd_delegates = slurmd_delegates(bus),
		.cron_runs = unit_state_is(bus, UNIT_PATH("cron"), "ActiveState", "active"),
		.at_runs = unit_state_is(bus, UNIT_PATH("atd"), "ActiveState", "active"),
	};

	if (units.cron_runs == UNIT_NO)
		units.cron_runs = unit_state_is(bus, UNIT_PATH("crond"), "ActiveState", "active");
	sd_bus_unref(bus);
	return units.at_runs != UNIT_UNKNOWN &&
	       printf("%d%d%d", units.slurmd_delegates, units.cron_runs, units.at_runs) > 0;
}

/* In a bus address, any byte may be written as %XX. */
static const char *address_of(struct pool *pool, const char *path)
{
	char *escaped = pool_alloc(pool, 3 * strlen(path) + 1);

	for (size_t i = 0; path[i]; i++)
		snprintf(escaped + 3 * i, 4, "%%%02x", (unsigned char)path[i]);
	return pool_printf(pool, "unix:path=%s", escaped);
}

bool ask_systemd(const struct tree *tree, struct units *units)
{
	const char *address = address_of(tree->pool, tree_locate(tree, BUS_SOCKET));
	char *answer;

	*units = (struct units){ 0 };
	if (!tree_has(tree, BUS_SOCKET) ||
	    !child_ask(tree->pool, print_units, address, BUS_SECONDS, &answer) ||
	    strlen(answer) != 3)
		return false;
	*units = (struct units){ (enum unit_answer)(answer[0] - '0'),
		                 (enum unit_answer)(answer[1] - '0'),
		                 (enum unit_answer)(answer[2] - '0') };
	return true;
}
