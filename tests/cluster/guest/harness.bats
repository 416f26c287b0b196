#!/usr/bin/env bats
# The throwaway cluster itself: what the other tests take for granted.

load helpers

setup_file() { module_off; }
teardown() { clear_queue; }

@test "a stock login has the whole node: four CPUs, both GPUs and a logind session" {
	# shellcheck disable=SC2016 # expanded on the node
	run login alice 'nproc; head -qc0 /dev/nvidia[01] && echo "$XDG_RUNTIME_DIR"'
	[[ $output == $'4\n/run/user/1000' ]]
}

@test "the node runs the cgroup hierarchy that was asked for" {
	declare -A type=([v1]=tmpfs [v2]=cgroup2fs)
	[[ $(as_root stat -fc %T /sys/fs/cgroup) == "${type[$SLURM_GUARD_CGROUP]}" ]]
}

@test "users log in by password and by keyboard-interactive" {
	long_case
	[[ $(login_by password bob id -un) == bob ]]
	[[ $(login_by keyboard-interactive bob id -un) == bob ]]
}

@test "users ssh between nodes as themselves and as nobody else" {
	long_case
	[[ $(as_user bob ssh "node$SLURM_GUARD_NODES" hostname) == "node$SLURM_GUARD_NODES" ]]
	run as_user bob ssh -o BatchMode=yes alice@node1 true
	[[ $output == *'Permission denied'* ]]
}

@test "a job runs on every node until the queue is cleared" {
	long_case
	id=$(start_job alice -N "$SLURM_GUARD_NODES")
	[[ $(as_root "squeue -hj $id -o '%u %T %D'") == "alice RUNNING $SLURM_GUARD_NODES" ]]
	clear_queue
	[[ -z $(as_root squeue -h) ]]
}
