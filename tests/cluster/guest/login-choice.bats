#!/usr/bin/env bats
# shellcheck disable=SC2016 # the node expands these
# Which job a login gets, with jobs of every kind and in every state.

# shellcheck source=tests/cluster/guest/login.bash
. "$BATS_TEST_DIRNAME/login.bash"

setup_file() {
	logins_begin
	# Runs whatever is written to ~/orders, from inside the job.
	oldest=$(as_user alice "mkfifo orders; sbatch --parsable -o /dev/null -t 30 --mem 200M -w node1" \
		"--wrap 'while :; do sh orders; done'")
	await_job "$oldest"
	widest=$(start_job alice -c 2 -w node1)
	newest=$(start_job alice -c 1 -w node1)
	export oldest widest newest
}

teardown_file() {
	as_root rm /home/alice/orders
	logins_end
}

teardown() {
	settings
	as_root 'rm -f /home/alice/.ssh/slurm-job; kill -CONT $(pgrep slurmstepd) 2>/dev/null || true'
}

@test "the job with most CPUs is chosen, and an interactive login is told so" {
	only_ours
	run login alice -tt <<<'echo "id=$SLURM_JOB_ID."; exit'
	[[ $output == *"id=$widest."* ]]
	said "This login is in Slurm job $widest, with 2 CPUs and 200M of memory."
	said "> ~/.ssh/slurm-job"
}

@test "the newest job is chosen by setting" {
	long_case
	settings Choose=newest
	lands_in "$newest"
}

@test "the job in ~/.ssh/slurm-job is chosen, unless only root can read that" {
	only_ours
	echo "$newest" | put /home/alice/.ssh/slurm-job
	lands_in "$newest"
	as_root chmod 600 /home/alice/.ssh/slurm-job
	lands_in "$widest"
}

@test "ssh from inside a job lands in that job" {
	echo "$newest" | put /home/alice/.ssh/slurm-job
	as_user alice "echo 'ssh node1 cat /proc/self/cgroup >seen.new; mv seen.new seen' >orders"
	await 90 test -e /home/alice/seen
	run as_root 'cat /home/alice/seen && rm /home/alice/seen'
	is_in_job "$oldest"
}

@test "a stopped slurmstepd keeps nobody out of a job that answers" {
	as_root kill -STOP "$(stepd_of "$widest")"
	run timeout 40 ssh -F "$SLURM_GUARD_SSH" alice@node1 cat /proc/self/cgroup
	is_in_job "$newest"
}

@test "a suspended job is passed over, or refused with the reason" {
	as_root scontrol suspend "$widest,$newest"
	await 60 '(($(grep -rlxE "1|FROZEN" /sys/fs/cgroup --include=cgroup.freeze \
		--include=freezer.state | grep -cE "extern(/user)?/[a-z.]+$") == 2))'
	run timeout 40 ssh -F "$SLURM_GUARD_SSH" alice@node1 cat /proc/self/cgroup
	is_in_job "$oldest" || { as_root scontrol resume "$widest,$newest" && false; }
	as_root scancel "$oldest"
	await 60 "! pgrep -f '^slurmstepd: .$oldest.extern'"
	run timeout 40 ssh -F "$SLURM_GUARD_SSH" alice@node1 true
	as_root scontrol resume "$widest,$newest"
	((status == 255))
	said "is suspended"
}

@test "an salloc and an array task are entered" {
	clear_queue
	as_user alice salloc --no-shell -t 5 --mem 100M -w node1
	lands_in "$(as_root squeue -ho %A)"
	clear_queue
	start_job alice --array=7 -w node1
	lands_in "$(as_root squeue -ho %A)"
}

@test "each part of a heterogeneous job is entered" {
	needs_two_nodes
	clear_queue
	as_user alice salloc --no-shell -t 5 --mem 100M -w node1 : -t 5 --mem 100M -w node2
	lands_in "$(as_root squeue -hw node1 -o %A)"
	node=2 lands_in "$(as_root squeue -hw node2 -o %A)"
}

@test "a crashed slurmstepd keeps nobody out of a job that answers" {
	long_case
	clear_queue
	local crashed good orphans
	crashed=$(start_job alice -c 2 -w node1)
	good=$(start_job alice -c 1 -w node1)
	orphans=$(as_root "pgrep -P $(stepd_of "$crashed") || true")
	as_root kill -KILL "$(stepd_of "$crashed")" "$orphans"
	lands_in "$good"
	as_root rm "/var/spool/slurmd/node1_$crashed.4294967292"
}
