#!/usr/bin/env bats
# What sq says when it cannot know: PrivateData, an idle scheduler, a controller that is down.

load sq

teardown() { /src/scripts/cluster/light stop; }

@test "private jobs make other users and the plan unknown, not empty" {
	sq_cluster PrivateData=jobs 'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000 Gres=gpu:2'
	await_state "$(submit bob -c 4 -t 60)" RUNNING
	wide=$(submit bob -c 8 -t 60)
	job=$(submit alice -t 600)
	await_plan "$job"
	same '[null,null]' "$(field '[.running, .pending]' -u bob)"
	as alice sq -u bob | grep '^Unknown: .*PrivateData'
	same "[true,\"$job\"]" "$(field '[.others_hidden, .pending[].id]' -a)"
	same '[true,4,null]' "$(field '[.plan_hidden, (.shapes[] | .cores_per_node, .limit_seconds)]' --fit)"
	as alice sq --fit | grep -E ' unknown +-p main'
	same '[true,null,null]' "$(field '[.plan_hidden, .to_start, .jobs_ahead]' --why "$job")"
	refuses 1 "job $wide is unknown: there is none, or it is private (PrivateData)" --why "$wide"
	same "$wide" "$(sq --why "$job" --json | jq -r '.blocked_by[].id')"
}

@test "private nodes are unknown, not idle" {
	LIGHT_SLURMD=no sq_cluster PrivateData=nodes
	same '{"used":null,"idle":null,"other":null,"total":16}' "$(field '.partitions[].cores')"
	as alice sq | grep -E '^main\* +up +unknown'
	for view in -w '-w node1' --fit; do
		# shellcheck disable=SC2086 # an option and its value
		as alice sq $view | grep '^Unknown'
	done
}

@test "private partitions are unknown, and jobs still show" {
	LIGHT_SLURMD=no sq_cluster PrivateData=partitions
	job=$(submit alice -H)
	same null "$(field .partitions)"
	same null "$(field '.nodes[].partitions' -w node1)"
	as alice sq -w node1 | grep -E '^node1 +unknown +[a-z]'
	same "$job" "$(field '.pending[].id' -u)"
}

@test "a job that the scheduler has not reached is not examined" {
	sq_cluster SchedulerParameters=defer,batch_sched_delay=600,bf_interval=600,sched_interval=600
	same unexamined "$(field .verdict --why "$(submit alice -t 5)")"
	same 1 "$(field .unplanned_jobs --fit)"
}

@test "a controller that is down gives one line" {
	LIGHT_SLURMD=no sq_cluster MessageTimeout=1
	/src/scripts/cluster/light stop
	for view in '' -u --fit; do
		run -1 sq $view
		[[ $output == 'sq: no answer from the Slurm controller: '* && ${#lines[@]} == 1 ]]
	done
}

@test "a SLURM_CONF that is not there gives one line" {
	run -1 env SLURM_CONF=/no/such.conf sq
	same "sq: cannot read '/no/such.conf', which SLURM_CONF names: No such file or directory" "$output"
}
