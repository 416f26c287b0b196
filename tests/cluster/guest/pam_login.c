/*
 * pam_login SERVICE USER [COMMAND]...
 * The account and session phases of a login, without ssh. Prints the microseconds that they took,
 * or becomes COMMAND, which stays root.
 */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include <security/pam_appl.h>

static int converse(int count, const struct pam_message **messages, struct pam_response **replies,
                    void *unused)
{
	(void)unused;
	for (int i = 0; i < count; i++)
		if (messages[i]->msg_style == PAM_ERROR_MSG)
			fprintf(stderr, "%s\n", messages[i]->msg);
	*replies = calloc((size_t)count, sizeof(**replies));
	return *replies ? PAM_SUCCESS : PAM_BUF_ERR;
}

static long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int argc, char **argv)
{
	const struct pam_conv conversation = { converse, NULL };
	long start = microseconds();
	pam_handle_t *pamh;

	if (argc < 3 || pam_start(argv[1], argv[2], &conversation, &pamh) != PAM_SUCCESS)
		return 2;
	if (pam_acct_mgmt(pamh, 0) != PAM_SUCCESS || pam_open_session(pamh, 0) != PAM_SUCCESS)
		return 1;
	if (argc > 3) {
		execvp(argv[3], argv + 3);
		return 2;
	}
	printf("%ld\n", microseconds() - start);
	return 0;
}
