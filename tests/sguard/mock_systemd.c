/*
 * Usage: mock_systemd SOCKET [UNIT/PROPERTY=VALUE]...
 * Returns once SOCKET listens, and answers one client as the system bus and systemd would.
 * A property that is not given is "inactive".
 */
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <systemd/sd-bus.h>
#include <unistd.h>

static const char *value_of(char **facts, const char *path, const char *property)
{
	const char *unit = basename(path);
	char key[256];

	snprintf(key, sizeof(key), "%.*s/%s=", (int)strcspn(unit, "_"), unit, property);
	for (; *facts; facts++)
		if (strncmp(*facts, key, strlen(key)) == 0)
			return *facts + strlen(key);
	return "inactive";
}

static int answer(sd_bus_message *call, void *facts, sd_bus_error *error)
{
	const char *interface, *property;

	(void)error;
	if (sd_bus_message_is_method_call(call, NULL, "Hello"))
		return sd_bus_reply_method_return(call, "s", ":1.1");
	if (sd_bus_message_read(call, "ss", &interface, &property) <= 0)
		return 0;
	const char *value = value_of(facts, sd_bus_message_get_path(call), property);

	if (strcmp(property, "Delegate") == 0)
		return sd_bus_reply_method_return(call, "v", "b", strcmp(value, "yes") == 0);
	return sd_bus_reply_method_return(call, "v", "s", value);
}

static void serve(int client, char **facts)
{
	sd_bus *bus;
	int result;

	if (sd_bus_new(&bus) < 0 || sd_bus_set_fd(bus, client, client) < 0 ||
	    sd_bus_set_server(bus, 1, (sd_id128_t){ .bytes = { 1 } }) < 0 ||
	    sd_bus_add_filter(bus, NULL, answer, facts) < 0 || sd_bus_start(bus) < 0)
		errx(1, "cannot start the bus");
	while ((result = sd_bus_process(bus, NULL)) >= 0)
		if (result == 0 && sd_bus_wait(bus, UINT64_MAX) < 0)
			break;
	sd_bus_unref(bus);
}

int main(int argc, char **argv)
{
	struct sockaddr_un address = { .sun_family = AF_UNIX };
	int listener = socket(AF_UNIX, SOCK_STREAM, 0);

	snprintf(address.sun_path, sizeof(address.sun_path), "%s", argc > 1 ? argv[1] : "");
	if (bind(listener, (struct sockaddr *)&address, sizeof(address)) < 0 ||
	    listen(listener, 1) < 0 || daemon(1, 0) < 0)
		err(1, "cannot listen");
	alarm(60);
	serve(accept(listener, NULL, NULL), argv + 2);
	return 0;
}
