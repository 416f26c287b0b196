/* The subcommands. Each gets its own name as argv[0] and returns sguard's exit code. */
#pragma once

enum sguard_exit {
	SGUARD_OK = 0,
	SGUARD_FOUND = 1,  /* it ran, and something is wrong with the cluster */
	SGUARD_FAILED = 2, /* it could not do its work: bad usage, unreadable input */
};

int check_main(int argc, char **argv);
int init_main(int argc, char **argv);
int verify_main(int argc, char **argv);
int strays_main(int argc, char **argv);
int report_main(int argc, char **argv);
