#!/usr/bin/env bats
# shellcheck disable=SC2016 # the node expands these
# Many logins at once, and logins that race the start and end of jobs.

# shellcheck source=tests/cluster/guest/login.bash
. "$BATS_TEST_DIRNAME/login.bash"

setup_file() {
	logins_begin
	compile tests/cluster/guest/pam_login.c /usr/local/bin/pam_login
	pam_lines | put /etc/pam.d/race
	ours || as_root 'echo session required pam_permit.so >>/etc/pam.d/race'
	# An admitted login notes its cgroups and stays until something ends it.
	put /usr/local/bin/stay 755 <<-'EOF'
		#!/bin/bash
		read -rd '' cgroups </proc/self/cgroup
		echo "${cgroups//$'\n'/ }" >>/run/admitted
		exec sleep 7654
	EOF
}

teardown_file() {
	as_root rm /etc/pam.d/race
	logins_end
}

# A step that crashes leaves its socket behind.
leftovers() { as_root 'find /sys/fs/cgroup /var/spool/slurmd -name step_extern -o -name "*.4294967292"'; }

setup() {
	as_root ': >/run/admitted'
	before=$(leftovers)
}

teardown() { as_root 'kill -KILL $(pgrep -fx "sleep 7654") 2>/dev/null || true'; }

nothing_is_left() {
	clear_queue
	as_root '! grep -v /step_extern /run/admitted'
	await 60 "! pgrep -f '^slurmstepd: ' >/dev/null"
	as_root '! pgrep -afx "sleep 7654"'
	after=$(leftovers)
	echo "left: $after"
	[[ $after == "$before" ]]
}

@test "50 logins in parallel are all confined and end with the job" {
	start_job alice -c 4 --mem 1G -w node1
	as_root 'for n in {1..50}; do pam_login race alice stay >/dev/null 2>&1 & done'
	await 120 '(($(wc -l </run/admitted) == 50))'
	nothing_is_left
}

@test "200 logins that race the start and end of jobs leave nothing behind" {
	long_case
	put /usr/local/bin/race 755 <<-'EOF'
		#!/bin/bash
		burst() {
			for _ in {1..10}; do
				pam_login race alice stay >/dev/null 2>>/run/refused &
				sleep "0.$((RANDOM % $1))$((RANDOM % 10))"
			done
		}
		RANDOM=1
		: >/run/refused
		for _ in {1..10}; do
			setpriv --reuid alice --regid alice --init-groups \
				salloc -Q --no-shell -D /tmp -t 5 --mem 500M -w node1 &
			allocating=$!
			burst 3
			wait $allocating
			scancel -u alice &
			burst 1
			while [[ $(squeue -h) ]]; do ((SECONDS < 600)) && sleep 0.1 || exit 1; done
		done
	EOF
	as_root 'race 2>/dev/null'
	as_root 'wc -l /run/admitted; sed "s/[0-9]\+/N/g" /run/refused | sort | uniq -c' >&3
	as_root 'test -s /run/admitted -a -s /run/refused'
	nothing_is_left
}
