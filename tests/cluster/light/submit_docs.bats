#!/usr/bin/env bats
# The examples of the policy's documents, taken from those documents.
# shellcheck disable=SC2016 # backquotes are Markdown

# shellcheck source=tests/cluster/light/submit.bash
. "$BATS_TEST_DIRNAME/submit.bash"

site=(
	'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000'
	'NodeName=main1 Port=7002 CPUs=8 RealMemory=250000'
	'NodeName=big1 Port=7003 CPUs=8 RealMemory=1000000'
	'NodeName=gpu1 Port=7004 CPUs=64 RealMemory=204800 Gres=gpu:2'
	'PartitionName=long Nodes=node1 Default=YES'
	'PartitionName=short Nodes=node1 MaxTime=30'
	'PartitionName=debug Nodes=node1 MaxTime=60'
	'PartitionName=main Nodes=main1'
	'PartitionName=bigmem Nodes=big1'
	'PartitionName=gpu Nodes=gpu1'
	'PartitionName=gpu-long Nodes=gpu1'
)

setup_file() {
	printf '#!/bin/sh\n#SBATCH --hold\ntrue\n' >/tmp/job.sh
	cluster '' "${site[@]}"
}

teardown_file() {
	stop_cluster
	rm -f /etc/slurm/job_submit.lua /tmp/job.sh
}

teardown() { empty_queue; }

# is_true TRANSCRIPT: its command prints its other lines first.
is_true() {
	local command=${1%%$'\n'*}
	run as alice sh -c "${command#\$ }"
	[[ $1 == *$'\n'* && $output == "${1#*$'\n'}"$'\n'* ]] || die "$command printed: $output"
}

# step WORDS: what "Changing over" quotes that starts with those words.
step() { sed -n '/^## Changing over/,$p' /src/docs/from-lua.md | grep -m 1 -oP "\`\\K$1[^\`]*"; }

routes_by_size() {
	gets Partition=main
	gets Partition=main --mem=250000
	gets Partition=bigmem --mem=250001
	gets Partition=gpu --gres=gpu:1
	gets Partition=long -p long
}

@test "the first policy gives the notice that is shown" {
	policy "$(example docs/policy.md DefaultTime=1-00)"
	is_true "$(example docs/policy.md 'sbatch -p debug')"
	gets 'TimeLimit=1-00:00:00 MinMemoryCPU=2000M'
	refused 'add --gpus=1' -p gpu
	gets TimeLimit=04:00:00 -p gpu --gpus=1
	says --mem-per-gpu=60G
}

@test "a time above MaxTime gives the refusal that is shown" {
	is_true "$(example docs/policy.md 'sbatch -p short')"
	((status != 0))
}

@test "the keys for the whole site" {
	policy "$(example docs/policy.md HelpLine)"
	gets Partition=long -t 90
	says 'would apply --partition=main'
	held -p short -t 45
	says $'\nsbatch: Help: https://hpc.example.org/docs'
	user=root held
	says_nothing
}

@test "the manual page's policy" {
	policy "$(sed -n '/^\.EX/,/^\.EE/ { /^\./!p }' /src/man/job_submit_backfill.conf.5)"
	gets 'Partition=main TimeLimit=1-00:00:00 MinMemoryCPU=31250M'
	gets TimeLimit=00:15:00 -p debug
	gets Partition=gpu --gpus=1
	says --mem-per-gpu=60G
}

@test "the policy that replaces the routing script" {
	policy "$(example docs/from-lua.md Route=)"
	routes_by_size
	gets Partition=gpu --gpus=1
	gets Partition=gpu -n1 --gpus-per-task=1
}

@test "the policy for a GPU partition" {
	policy "$(example docs/from-lua.md MaxCPUsPerGPU)"
	for partition in gpu gpu-long; do
		refused 'add --gpus=1' -p "$partition" -t 5
		refused 'allows 16 CPUs per GPU' -p "$partition" -t 5 --gpus=1 -c17
		refused 'allows 120G of memory per GPU' -p "$partition" -t 5 --gpus=1 --mem=121G
		held -p "$partition" -t 5 --gpus=1 -c16
		says --mem-per-gpu=100G
	done
	gets TimeLimit=04:00:00 -p gpu --gpus=1 --exclusive
	run ! as alice salloc -p gpu --gpus=1 -t 8:01:00 true
	says 'may run for 08:00:00'
	refused 'needs a time limit' -p gpu-long --gpus=1
	refused 'does not allow --exclusive' -p gpu-long -t 5 --gpus=1 --exclusive
	held -p gpu-long -A staff
	says_nothing
}

@test "changing over: the policy warns behind the routing script, and then enforces" {
	cat >/etc/slurm/job_submit.lua <<-EOF
		function slurm_job_submit(job_desc)
			$(example docs/from-lua.md job_desc.partition)
			slurm.log_user("from Lua")
			return slurm.SUCCESS
		end
		function slurm_job_modify() return slurm.SUCCESS end
	EOF
	rules=$(example docs/from-lua.md MaxCPUsPerGPU)
	cluster "$(step Mode=)"$'\n'"$rules" "${site[@]}" "$(step JobSubmitPlugins=)"
	routes_by_size
	gets 'Partition=gpu TimeLimit=UNLIMITED' --gres=gpu:1
	says $'from Lua\nsbatch: would apply --time=04:00:00'
	held --gres=gpu:1 -c17
	(($(logged ": $(step 'would a') --time") == 2 && $(logged ": $(step 'would r'): ") == 1))

	policy "$rules"
	gets 'Partition=gpu TimeLimit=04:00:00' --gres=gpu:1
	refused 'allows 16 CPUs per GPU' --gres=gpu:1 -c17
}
