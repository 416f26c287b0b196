#!/usr/bin/env bats
# Defaults on every route, and the requests that naive defaults break.
# shellcheck disable=SC2030,SC2031 # each test sets its own job
# shellcheck disable=SC2016 # job scripts expand their own variables

# shellcheck source=tests/cluster/light/submit.bash
. "$BATS_TEST_DIRNAME/submit.bash"

setup_file() {
	printf '%s\n' 'NodeName=gpu1 Name=gpu Type=a100 File=/dev/nvidia[0-1]' >/etc/slurm/gres.conf
	cluster 'PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=1500
		PartitionName=own DefaultTime=15 DefMemPerCPU=700
		PartitionName=gpu DefMemPerGPU=6G
		PartitionName=share DefMemPerCPU=auto
		PartitionName=free AllowUnlimited=yes' \
		ScronParameters=enable \
		'NodeName=node[1-2] Port=[7001-7002] CPUs=8 RealMemory=16000' \
		'NodeName=thin1 Port=7003 CPUs=8 RealMemory=5000 MemSpecLimit=1000' \
		'NodeName=gpu1 Port=7004 CPUs=8 RealMemory=16000 Gres=gpu:a100:2' \
		'NodeName=head NodeHostname=localhost Port=7005 CPUs=8 RealMemory=16000' \
		'PartitionName=submitting Nodes=head' \
		'PartitionName=long Nodes=node[1-2] Default=YES' \
		'PartitionName=short Nodes=node[1-2],gpu1 MaxTime=30' \
		'PartitionName=slurms Nodes=node1 DefaultTime=20 DefMemPerCPU=300' \
		'PartitionName=own Nodes=node1 DefaultTime=20 DefMemPerCPU=300' \
		'PartitionName=banned Nodes=node1 DefaultTime=0' \
		'PartitionName=mixed Nodes=node1,thin1' \
		'PartitionName=share Nodes=node[1-2]' \
		'PartitionName=free Nodes=node1' \
		'PartitionName=percpu Nodes=node1 MaxMemPerCPU=1000' \
		'PartitionName=pernode Nodes=node1 MaxMemPerNode=4000' \
		'PartitionName=gpu Nodes=gpu1' \
		'PartitionName=slurmgpu Nodes=gpu1 DefMemPerGPU=5000' \
		'PartitionName=closed Nodes=node1 State=INACTIVE Alternate=short'
}

teardown_file() { stop_cluster; }
teardown() { empty_queue; }

@test "sbatch gets the defaults, one line about them and one in the log" {
	before=$(logged applied)
	gets 'TimeLimit=01:00:00 MinMemoryCPU=1500M'
	[[ ${#lines[@]} == 2 ]]
	says 'applied --time=01:00:00 --mem-per-cpu=1500M in partition long'
	(($(logged applied) == before + 1))
}

@test "srun and salloc get the defaults" {
	for command in srun salloc; do
		run -0 as alice "$command" sh -c 'squeue -hj $SLURM_JOB_ID -o "limits %l %m"'
		says "$command: applied --time=01:00:00 --mem-per-cpu=1500M"
		says 'limits 1:00:00 1500M'
	done
}

@test "arrays and --test-only get the defaults" {
	gets 'TimeLimit=01:00:00 MinMemoryCPU=1500M' --array=1-3
	run -0 as alice sbatch --test-only --wrap true
	says 'applied --time=01:00:00'
	run ! as alice sbatch --test-only -p short -t 45 --wrap true
	says 'allows 00:30:00'
}

@test "scrontab gets the defaults" {
	command -v scrontab || skip "this Debian package of Slurm leaves scrontab out"
	printf '%s\n' '#SCRON -D /tmp -J one' '@yearly true' '#SCRON -D /tmp -J two -p short' \
		'@yearly true' >/tmp/scrontab
	as alice scrontab /tmp/scrontab
	run squeue -h -n one,two -S j -o '%j %l %m'
	as alice scrontab -r
	[[ $output == $'one 1:00:00 1500M\ntwo 30:00 1500M' ]]
}

@test "an explicit request is never altered" {
	gets 'TimeLimit=02:00:00 MinMemoryNode=900M' -t 120 --mem=900
	says_nothing
	gets 'TimeLimit=01:00:00 MinMemoryCPU=100M' --mem-per-cpu=100
	says 'applied --time=01:00:00 in'
}

@test "a partition's own line wins, then Slurm's default, then the DEFAULT line" {
	gets 'TimeLimit=00:15:00 MinMemoryCPU=700M' -p own
	gets 'TimeLimit=00:20:00 MinMemoryCPU=300M' -p slurms
	says_nothing
}

@test "the default time is fitted to the live MaxTime, and to an Alternate's" {
	gets TimeLimit=00:30:00 -p short
	scontrol update PartitionName=short MaxTime=25
	gets TimeLimit=00:25:00 -p short
	scontrol update PartitionName=short MaxTime=30
	gets 'Partition=short TimeLimit=00:30:00' -p closed
}

@test "--time-min raises the default, and --deadline lowers it" {
	gets 'TimeLimit=02:00:00 TimeMin=02:00:00' --time-min=120
	runs --deadline=now+30minutes
	has TimeMin=N/A
	[[ $(squeue -hj "$job" -t all -o %l) == 2[67]:00 ]]
}

@test "a reservation brings its own partition" {
	scontrol create reservation=r start=now duration=600 users=alice partition=own nodes=node1
	gets 'Partition=own TimeLimit=00:15:00' --reservation=r
	empty_queue
	scontrol delete reservation=r
}

@test "several partitions give the longest default, and the lost one is named" {
	for list in short,long long,short; do
		gets TimeLimit=01:00:00 -p "$list"
		says 'cannot use partition short, which allows 00:30:00'
	done
}

@test "a job that has lost its first partition starts in the other" {
	run -0 as alice srun -p short,long sh -c 'squeue -hj $SLURM_JOB_ID -o "in %P for %l"'
	says 'in long for 1:00:00'
}

@test "no partition is lost if the job may need it" {
	runs -p long,short --gres=gpu:1
	has Partition=short TimeLimit=00:30:00
	gets TimeLimit=00:30:00 -p long,short -w gpu1
}

@test "DefaultTime=0 still bans untimed jobs" {
	refused 'time limit is invalid' -p banned
	gets TimeLimit=00:05:00 -p banned -t 5
}

@test "the components of a heterogeneous job end together" {
	runs -p long : -p short
	has TimeLimit=00:30:00
	run -0 as alice salloc -p long : -p short sh -c 'squeue -hj $SLURM_JOB_ID -o "limit %l"'
	[[ $(grep -c '^limit 30:00$' <<<"$output") == 2 ]]
	gets TimeLimit=03:00:00 -p long : -p long -t 180
}

@test "steps run in a heterogeneous job that states memory for one component only" {
	script='srun true : true && srun --het-group=1 true && srun --het-group=0 true'
	runs --mem=500 : -p short
	runs -p long : -p short --mem=500
	runs -p long : -p gpu --gres=gpu:1 -c8
	run -0 as alice salloc -p long : -p short --mem=500 sh -c "$script"
	says 'those before it get --time=00:30:00 and no --mem-per-cpu'
}

@test "a time above MaxTime is refused with the limit and a partition that fits" {
	refused 'partition short allows 00:30:00 and the job asks for 00:45:00' -p short -t 45
	says '--time=00:30:00'
	says '--partition=long'
	runs -p short -t 45 --time-min=10
	runs -p short,long -t 45
}

@test "-t 0 is refused unless the policy allows it" {
	refused 'no job of unlimited time' -t 0
	gets TimeLimit=UNLIMITED -p free -t 0
}

@test "a GPU job gets memory per GPU, and its steps run" {
	script='srun true && srun --gres=none true && srun -n2 --exact true'
	runs -p gpu --gres=gpu:1 -n2
	says '--mem-per-gpu=6G'
	scontrol show job "$job" | grep -E 'TRES=cpu=2,mem=6G,'
	gets MinMemoryCPU=1500M -p gpu
}

@test "--mem-per-gpu and Slurm's DefMemPerGPU are left alone" {
	runs -p gpu --gpus=1 --mem-per-gpu=3000
	scontrol show job "$job" | grep -E 'TRES=cpu=1,mem=3000M,'
	runs -p slurmgpu --gpus=1
	scontrol show job "$job" | grep -E 'TRES=cpu=1,mem=5000M,'
}

@test "memory is bounded by the smallest share of a node" {
	gets MinMemoryCPU=2000M -p share
	runs -p mixed -w thin1 -c8
	has MinMemoryCPU=500M
}

@test "--exclusive gets the whole node's memory, as from Slurm" {
	runs -p mixed -w node1 --exclusive
	scontrol show job "$job" | grep -E 'TRES=cpu=8,mem=16000M,'
}

@test "memory is bounded by MaxMemPerCPU and MaxMemPerNode" {
	runs -p percpu
	has MinMemoryCPU=1000M NumCPUs=1
	runs -p pernode -c4
	has MinMemoryCPU=1000M NumCPUs=4
}

@test "parallel steps run side by side" {
	rm -f /tmp/step.*
	meet='touch /tmp/step.$0; until [ -e /tmp/step.$1 ]; do sleep 0.1; done'
	script="srun --exact -n1 sh -c '$meet' a b & srun --exact -n1 sh -c '$meet' b a; wait" runs -N1 -n2
}

@test "steps run in a job submitted from inside another" {
	SLURM_MEM_PER_NODE=100 runs
	SLURM_MEM_PER_CPU=9000 runs -p gpu --gpus=1
}

@test "steps run in an salloc from inside another job" {
	script='salloc -p long srun true' runs -p submitting --mem=100
	grep 'gets Slurm.s own default' "/tmp/$job.out"
	run -0 as alice salloc -w node1 --mem=100 salloc -w node2 srun true
	run -0 as alice salloc -t 5 salloc -p gpu --gpus=1 -c8 srun -c8 true
	says 'applied --time=01:00:00 --mem-per-cpu=1500M in partition gpu'
}

@test "a job elsewhere, or another user's, costs an salloc no default" {
	script='sleep 60' batch -w node1 --mem=100
	script='sleep 60' user=bob batch -p submitting --mem=100
	both_run() { [[ $(squeue -ht running | wc -l) == 2 ]]; }
	wait_for 60 both_run
	run -0 as alice salloc srun true
	says --mem-per-cpu=1500M
}

@test "--mem=0 is kept, with advice unless the node is the job's anyway" {
	gets MinMemoryNode=0 -t 5 --mem=0
	says 'waits for an empty node'
	gets MinMemoryNode=0 -t 5 --mem=0 --exclusive
	says_nothing
}

@test "--parsable prints the job id alone" {
	run -0 as alice sbatch --hold --parsable --mem=0 --wrap true
	[[ $output =~ ^[0-9]+$ ]]
	run -0 as alice sbatch --hold <<<$'#!/bin/sh\n\n#SBATCH --parsable\ntrue'
	[[ $output =~ ^[0-9]+$ ]]
	job=$output
	has TimeLimit=01:00:00
}

@test "more than any node has is refused with a request that would work" {
	refused 'has 16000M of memory and the job needs 20G on one node; use --mem=16000M' --mem=20G
	refused 'use --mem-per-cpu=4000M' -c4 --mem-per-cpu=5000
	refused 'has 8 CPUs and the job needs 9' -c9
	refused 'there is no GPU of type A100; the types are a100' -p gpu --gres=gpu:A100:1
	refused 'more than 2 such GPUs' -p gpu --gres=gpu:3
	refused 'partition long has no GPUs; it fits as it is with --partition=gpu' --gpus=1
	runs -n9
}

@test "an owner cannot lift the time limit; an operator can" {
	held
	update_refused 'no job of unlimited time' TimeLimit=UNLIMITED
	as alice scontrol update "JobId=$job" TimeLimit=10
	scontrol update "JobId=$job" TimeLimit=UNLIMITED
	has TimeLimit=UNLIMITED
}

@test "a move to another partition is judged with the job's record" {
	held
	update_refused 'TimeLimit=00:30:00 or less' Partition=short
	as alice scontrol update "JobId=$job" Partition=short TimeLimit=30
	has Partition=short TimeLimit=00:30:00
}

@test "without memory as a consumable resource there is no memory default" {
	cluster 'PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=1500' SelectTypeParameters=CR_Core \
		'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000'
	gets 'TimeLimit=01:00:00 MinMemoryNode=0'
}
