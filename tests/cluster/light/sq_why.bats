#!/usr/bin/env bats
# Each verdict of sq --why, and that the command which it prints does what it says.

load sq

setup_file() {
	sq_cluster 'NodeName=node[1-2] Port=[7001-7002] CPUs=8 RealMemory=16000 Gres=gpu:2' \
		'PartitionName=main Nodes=ALL Default=YES MaxTime=1-0'
	submit bob -w node1 -c 8 -t 120
	await_state "$(submit bob -w node2 -c 4 --mem=8000 -t 180)" RUNNING
	WIDE=$(submit carol -N 2 -c 8 -t 60)
	export WIDE
	await_plan "$WIDE"
}

teardown_file() { /src/scripts/cluster/light stop; }

alice_is_done() { [[ -z $(squeue -h -u alice) ]]; }

teardown() {
	scancel -u alice
	wait_for 90 alice_is_done
}

why() { field "$1" --why "$2"; }

# follow KEY JOB: runs the command that sq proposes, as a shell would.
follow() { as alice bash -c "$(why ".$1 // \"false\"" "$2")"; }

@test "a blocked job names the job ahead, and starts with the shorter limit" {
	job=$(submit alice -c 4 -t 600)
	await_plan "$job"
	same "[\"blocked\",\"$WIDE\",\"carol\",1]" \
		"$(why '[.verdict, .blocked_by[].id, .blocked_by[].user, .jobs_ahead]' "$job")"
	as alice sq --why "$job" | grep 'keeps its place, but must then make do with 2h 5.m'
	follow to_start "$job"
	await_state "$job" RUNNING
}

@test "after a change of cores, memory or nodes, srun in the job still works" {
	for options in '-c 6' '--mem=12000' '--mem=0' '-N 2 -c 2' '-c 4 --gpus=2 --mem=9000'; do
		# shellcheck disable=SC2086 # several options
		job=$(submit alice $options -t 10 --wrap 'srun true')
		same no_resources "$(why .verdict "$job")"
		follow to_start "$job"
		await_state "$job" COMPLETED
	done
}

@test "fewer tasks are proposed only where srun then starts fewer" {
	job=$(submit alice -n 6 -t 10 --wrap 'srun true')
	same '["cores"]' "$(why .short_of "$job")"
	if [[ $SLURM_GUARD_RELEASE == 22.05 ]]; then
		same null "$(why .to_start "$job")"
	else
		follow to_start "$job"
		await_state "$job" COMPLETED
	fi
}

@test "a change to an array leaves its running tasks alone" {
	job=$(submit alice -a 1-3 -c 2 -t 600)
	await_plan "$job"
	scontrol update "JobId=${job}_1" TimeLimit=170
	await_state "${job}_1" RUNNING
	scontrol update "JobId=${job}_1" TimeLimit=179
	[[ $(why .to_start "${job}_3") == "scontrol update JobId=${job}_3 "* ]]
	follow to_start "$job"
	await_state "${job}_2" RUNNING
	job_has "${job}_3" %l 10:00:00
	job_has "${job}_1" %l 2:59:00
	same not_waiting "$(why .verdict "${job}_1")"
}

@test "advice about some tasks of an array touches no others" {
	job=$(submit alice -a 1-9 -t 5 --hold)
	same "[\"${job}_[4-5,9]\",\"scontrol release '${job}_[4-5,9]'\"]" \
		"$(why '[.id, .to_queue]' "${job}_[4-5,9-20%2]")"
	same "[\"${job}_3\",\"scontrol release ${job}_3\"]" "$(why '[.id, .to_queue]' "${job}_3")"
	refuses 1 "there is no job ${job}_[10-20]; sacct knows those that have ended" --why "${job}_[10-20]"
	follow to_queue "${job}_[4-5]"
	await_state "${job}_4" RUNNING
	same 7 "$(squeue -hr -j "$job" -o %r | grep -c JobHeldUser)"
}

@test "a heterogeneous job waits for its last component" {
	job=$(as alice sbatch --parsable -D /tmp -t 5 --mem=100 : -t 5 --mem=100 -c 8 -w node1 <<<'#!/bin/sh')
	await_plan "$job+1"
	same "$job+1" "$(why .id "$job")"
	same '[true,true]' "$(field "[.pending[] | select(.id | startswith(\"$job+\")) | .wait_seconds > 600]" -u)"
	as alice sq --why "$job+0" | grep "only together with the other components of job $job"
	run -1 grep 'in use' <(as alice sq --why "$job+0")
}

@test "fewer nodes give a job no number of tasks that it did not state" {
	# shellcheck disable=SC2016 # for the job
	job=$(submit alice -a 1-2 -N 2 -t 10 --wrap 'test -z "$SLURM_NTASKS" && srun true')
	follow to_start "$job"
	await_state "${job}_1" COMPLETED
}

@test "the commands for arrays with a stride or a throttle are accepted" {
	job=$(submit alice -a 0-100:25 -t 5 --hold --wrap true)
	follow to_queue "$job"
	await_state "${job}_100" COMPLETED
	job=$(submit alice -a 1-3%1 -t 5)
	await_state "${job}_1" RUNNING
	scontrol update "JobId=${job}_2" Comment=split
	await_reason "${job}_2" JobArrayTaskLimit
	follow to_queue "$job"
	await_state "${job}_3" RUNNING
}

@test "a job that shares with no other user waits for their nodes" {
	same '["no_resources",null]' \
		"$(why '[.verdict, .to_start]' "$(submit alice --exclusive=user -t 5)")"
}

@test "held, dependent and postponed jobs get the command that frees them" {
	for option in --hold "--dependency=afterok:$WIDE" --begin=now+1hour; do
		job=$(submit alice "$option" -t 5)
		wait_for 60 eval "! job_has $job %r None"
		same held "$(why .verdict "$job")"
		follow to_queue "$job"
		await_state "$job" RUNNING
	done
}

@test "a job over its partition's limit is told the limit" {
	job=$(submit alice -t 2-0)
	await_reason "$job" PartitionTimeLimit
	same "[\"over_limit\",\"scontrol update JobId=$job TimeLimit=1-00:00:00\"]" \
		"$(why '[.verdict, .to_queue]' "$job")"
	as alice sq --why "$job" | grep -x 'The most that it may ask for in main is 1d.'
	follow to_start "$job"
	await_state "$job" RUNNING
}

@test "impossible jobs are called so" {
	job=$(submit alice -c 8 -t 5)
	scontrol update "JobId=$job" MinMemoryNode=20000
	same impossible "$(why .verdict "$job")"
	failing=$(submit alice -t 5 --wrap false)
	job=$(submit alice -t 5 "--dependency=afterok:$failing")
	await_reason "$job" DependencyNeverSatisfied
	same impossible "$(why .verdict "$job")"
}

@test "a reservation blocks others, and --fit offers it to its users" {
	scontrol create reservation Reservation=course Users=alice Nodes=node2 StartTime=now+1hour \
		Duration=30 Flags=ignore_jobs
	job=$(submit alice -t 90)
	same '["blocked","course"]' "$(why '[.verdict, .reservation]' "$job")"
	scancel "$job"
	scontrol update Reservation=course StartTime=now Duration=30
	same '[]' "$(as bob sq --fit --json | jq -c .shapes)"
	read -ra options < <(field '.shapes[0].sbatch' --fit)
	[[ ${options[*]} == '-p main --reservation=course -N 1 -c 4 --mem=8000M --gres=gpu:2 -t 00:2'* ]]
	await_state "$(submit alice "${options[@]}")" RUNNING
}

@test "a job waits for its own reservation" {
	scontrol create reservation Reservation=later Users=alice Nodes=node2 StartTime=now+2days \
		Duration=30
	job=$(submit alice -t 5 --reservation=later)
	await_reason "$job" Reservation
	same held "$(why .verdict "$job")"
}
