#!/usr/bin/env bats
# The plugin under load in a real controller: against Slurm alone, under TSan, and for leaks.

# shellcheck source=tests/cluster/light/submit.bash
. "$BATS_TEST_DIRNAME/submit.bash"

partitions=(
	'PartitionName=a Nodes=ALL Default=YES MaxTime=30'
	'PartitionName=b Nodes=ALL'
	'PartitionName=gpu Nodes=ALL'
)
# Routed, listed, given memory per GPU, and refused.
mix=(- 'a,b' +gpu gpu)

policy_with() {
	printf '%s\n' Route=b,a ExemptUsers=bob "PartitionName=DEFAULT DefaultTime=$1 DefMemPerCPU=auto" \
		'PartitionName=gpu RequireGPU=yes DefMemPerGPU=1G'
}

setup_file() { /src/tests/bench/submit_tools; }

teardown() {
	stop_cluster
	/src/scripts/cluster/accounting stop
	rm -f /usr/local/bin/slurmctld
}

@test "random jobs that Slurm alone starts still start, unchanged in size" {
	size=(--sites 2 --pairs 16)
	[[ -z $SLURM_GUARD_FULL ]] || size=(--sites 50 --pairs 40 --every-case)
	/src/tests/cluster/submit/differential.py "${size[@]}" 3>&- 4>&-
}

@test "ThreadSanitizer finds no race in concurrent submissions during reloads" {
	mkdir -p /tmp/tsan
	chmod 1777 /tmp/tsan
	gcc -g -O1 -fsanitize=thread -shared -fPIC -fvisibility=hidden -D_GNU_SOURCE -include config.h \
		-I/build -I/src -isystem /usr/src/slurm -o /tmp/tsan/job_submit_backfill.so \
		/src/job_submit_backfill/{,slurmctld/}*.c /build/.libs/libcommon.a
	install /dev/stdin /usr/local/bin/slurmctld <<-EOF
		#!/bin/sh
		exec setarch -R env LD_PRELOAD=$(gcc -print-file-name=libtsan.so) \\
			TSAN_OPTIONS='log_path=/tmp/tsan/report detect_deadlocks=0' /usr/sbin/slurmctld "\$@"
	EOF
	cluster "$(policy_with 60)" "${partitions[@]}" \
		"PluginDir=/tmp/tsan:$(sed -n 's/^slurmplugindir = //p' /build/Makefile)"
	grep -q /tmp/tsan/job_submit_backfill.so "/proc/$(head -n 1 /run/light.pids)/maps"

	clients=()
	for _ in 1 2 3 4; do
		until [[ -e /tmp/tsan/enough ]]; do submit_client try 20 "${mix[@]}"; done >/dev/null 3>&- &
		clients+=($!)
	done
	for minutes in 61 62 63 64; do
		policy "$(policy_with "$minutes")"
		scontrol update PartitionName=a "MaxTime=$((minutes - 30))"
		wait_for 60 logged_more_than "time=01:0$((minutes - 60)):00" 0
	done
	touch /tmp/tsan/enough
	wait "${clients[@]}"
	# Slurm's own code is not instrumented: only an access made by the plugin's counts.
	run ! grep -hs -B 3 -A 12 -E '^ +#[01] .*/src/(job_submit_backfill|common)/' /tmp/tsan/report.*
}

# try COUNT: of 20 clients side by side; a quarter of the requests are refused.
try() {
	local accepted
	accepted=$(seq 20 | xargs -P 20 -I {} submit_client try $(($1 / 20)) "${mix[@]}" 2>/dev/null | paste -sd +)
	((accepted == $1 * 3 / 4))
}

heap() {
	sbatch --test-only --comment=heap --wrap true 2>/dev/null
	tail -n 1 /tmp/stopwatch | cut -d ' ' -f 4
}

@test "the controller's heap does not grow over 100,000 submissions" {
	[[ $SLURM_GUARD_FULL ]] || skip "a long case"
	[[ $SLURM_GUARD_RELEASE == 22.05 ]] || skip "needs 22.05: 24.11 alone keeps 50 bytes a job"
	cluster "$(policy_with 60)" "${partitions[@]}" JobSubmitPlugins=start,backfill,stop MinJobAge=2
	try 4000
	# Lets Slurm's own purge run.
	sleep 15
	before=$(heap)
	for minutes in {61..70}; do
		policy "$(policy_with "$minutes")"
		try 10000
	done
	# The smallest leak, one allocation on one of the four paths, would add 800,000 bytes.
	is_back() { after=$(heap) && ((after - before < 300000)); }
	wait_for 40 is_back || true
	echo "# heap: $before bytes before, $after after" >&3
	((before > 0 && before < 20000000 && after - before < 300000))
}
