#!/usr/bin/env bats
# Site rules, and running the policy file on a live controller.

# shellcheck source=tests/cluster/light/submit.bash
. "$BATS_TEST_DIRNAME/submit.bash"

site=(
	'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000'
	'NodeName=big1 Port=7002 CPUs=8 RealMemory=64000'
	'NodeName=gpu1 Port=7003 CPUs=8 RealMemory=16000 Gres=gpu:a100:2'
	'PartitionName=debug Nodes=node1 MaxTime=30'
	'PartitionName=main Nodes=node1 Default=YES'
	'PartitionName=bobs Nodes=big1 AllowGroups=bob'
	'PartitionName=big Nodes=big1'
	'PartitionName=gpu Nodes=gpu1'
	'PartitionName=whole Nodes=gpu1 OverSubscribe=EXCLUSIVE'
	'PartitionName=pernode Nodes=gpu1 DefMemPerNode=12000'
)

setup_file() {
	echo 'NodeName=gpu1 Name=gpu Type=a100 File=/dev/nvidia[0-1]' >/etc/slurm/gres.conf
	cluster '' "${site[@]}"
}

teardown_file() { stop_cluster; }
teardown() { empty_queue; }

@test "GPU rules: one is required, and CPUs and memory are capped for each" {
	policy 'PartitionName=gpu RequireGPU=yes MaxCPUsPerGPU=2 MaxMemPerGPU=4G'
	refused 'add --gpus=1' -p gpu
	refused 'add --gpus=1' -p main,gpu
	refused 'at most 2 CPUs, or for 2 GPUs' -p gpu --gpus=1 -c3
	refused 'use --mem-per-gpu=4G' -p gpu --gres=gpu:1 --mem=5G
	refused 'use --mem-per-gpu=4G' -p gpu --gres=gpu:1 --mem=0
	held -p gpu --gpus-per-task=1 -n2 -c2 --mem=8G
	held -p gpu --gres=gpu:1
	says '--mem-per-gpu=4G'
	update_refused 'add --gpus=1' Gres=gpu:0
	update_refused 'use --mem-per-gpu=4G' MinMemoryNode=9000
}

@test "the GPU caps count what Slurm would give" {
	policy 'PartitionName=gpu MaxCPUsPerGPU=2 MaxMemPerGPU=4G'
	refused 'add --mem-per-gpu=4G' -p gpu,whole --gpus=1
	refused 'use --mem-per-gpu=4G' -p gpu --gpus=1 --core-spec=1 --mem=0
	held -p gpu --gpus=1 --overcommit --mincpus=4
	held -p gpu --gpus=1 --ntasks-per-node=1 --mincpus=4
	held -p gpu --sockets-per-node=2 --gpus-per-socket=1 -c4
	as alice scontrol update "JobId=$job" MinMemoryNode=8000
	held -p gpu --gres=gpu:2 --mincpus=4
	update_refused 'asks for 4 CPUs' Gres=gpu:1 CPUsPerTask=2
	held -p gpu --gres=gpu:2 --mem=8G
	update_refused 'asks for 8G' Gres=gpu:1 MemPerTres=gres:gpu:1024
}

@test "Slurm's own default does not escape MaxMemPerGPU" {
	policy 'PartitionName=pernode MaxMemPerGPU=4G'
	for list in pernode pernode,gpu; do
		runs -p "$list" --gpus=1
		scontrol show job "$job" | grep -E 'TRES=cpu=1,mem=4G,'
	done
	refused 'give --mem to every component' -p pernode --gpus=1 : -p main
	held -p gpu --gpus=1
	update_refused 'add MinMemoryNode=4096' Partition=pernode
	as alice scontrol update "JobId=$job" Partition=pernode MinMemoryNode=4096
}

@test "a job that names no partition goes to the first that fits and admits it" {
	policy Route=debug,gpu,main,bobs,big 'PartitionName=gpu RequireGPU=yes'
	gets Partition=debug -t 10
	says 'applied --partition=debug'
	gets Partition=main -t 90
	gets Partition=big --mem=32G
	user=bob gets Partition=bobs --mem=32G
	gets Partition=main -t 10 -p main
	gets Partition=main -t 10 -w node1
	runs --gres=gpu:a100:2
	has Partition=gpu
}

@test "routing passes over drained nodes, keeps components at home, and has the site's mode" {
	policy Route=big,main 'PartitionName=DEFAULT DefaultTime=60' 'PartitionName=big Mode=warn'
	gets 'Partition=big TimeLimit=UNLIMITED'
	says 'applied --partition=big and would apply --time=01:00:00'
	gets Partition=main -n1 : -n1
	scontrol update NodeName=big1 State=drain Reason=test
	held
	scontrol update NodeName=big1 State=undrain
	has Partition=main
}

@test "interactive time is capped" {
	policy 'PartitionName=DEFAULT DefaultTime=600 MaxInteractiveTime=60'
	run ! as alice salloc -t 61 true
	says 'use --time=01:00:00 or less, or submit it with sbatch'
	run -0 as alice srun true
	says '--time=01:00:00'
	gets TimeLimit=10:00:00
	gets TimeLimit=02:00:00 -t 120 : -t 120
}

@test "a time can be required, and -t 0, --mem=0 and --exclusive refused, with a help line" {
	policy 'HelpLine="请联系 help@example.org"' \
		'PartitionName=main RequireTime=yes AllowMemZero=no AllowExclusive=no'
	refused 'needs a time limit'
	says '请联系 help@example.org'
	refused 'unlimited time' -t 0
	refused 'does not allow --mem=0' -t 5 --mem=0
	refused 'does not allow --exclusive' -t 5 --exclusive
	held -t 5 --exclusive=user
	held -p big -t 0 --mem=0 --exclusive
}

@test "an exempt user's job is left as it is" {
	policy ExemptUsers=bob,nobody-here 'PartitionName=DEFAULT DefaultTime=60 RequireGPU=yes'
	(($(logged "there is no user 'nobody-here'") == 1))
	refused 'add --gpus=1'
	user=bob gets TimeLimit=UNLIMITED
	says_nothing
}

@test "warn mode changes and refuses nothing, and says what it would have done" {
	policy Mode=warn Route=debug 'PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=auto' \
		'PartitionName=gpu RequireGPU=yes'
	gets 'Partition=main TimeLimit=UNLIMITED MinMemoryNode=0'
	says 'would apply --partition=debug --time=00:30:00 --mem-per-cpu=2000M'
	gets TimeLimit=UNLIMITED -p main : -p big
	held -p gpu
	says 'would refuse: partition gpu is for jobs that use a GPU'
	(($(logged 'would refuse') == 1))
}

@test "notices can be switched off, and refusals of the impossible too" {
	policy Notices=no 'PartitionName=DEFAULT DefaultTime=60' 'PartitionName=debug RefuseImpossible=no'
	gets TimeLimit=01:00:00 --mem=0
	says_nothing
	refused 'unlimited time' -t 0
	gets TimeLimit=00:45:00 -p debug -t 45
}

@test "a job older than the policy is judged only by what an update changes" {
	policy ''
	held -p gpu -t 0
	old=$job
	gets TimeLimit=UNLIMITED -p big
	policy 'PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=auto' 'PartitionName=gpu RequireGPU=yes'
	as alice scontrol update "JobId=$job" Partition=main
	has Partition=main TimeLimit=01:00:00
	job=$old
	as alice scontrol update "JobId=$job" Comment=older
	as alice scontrol release "$job"
	wait_for 60 is_over
	has JobState=COMPLETED
}

@test "a file as Windows saves it, with an Include that is edited later" {
	echo 'PartitionName=big DefaultTime=5' >/etc/slurm/more.conf
	policy $'\xef\xbb\xbf# 默认\r' $'partitionname=default\tDEFAULTTIME = 1-2 defmempercpu=1gb\r' \
		$'Include more.conf\r'
	gets 'TimeLimit=1-02:00:00 MinMemoryCPU=1G'
	loads=$(logged loaded)
	echo 'PartitionName=big DefaultTime=6' >/etc/slurm/more.conf
	wait_for 30 logged_more_than loaded "$loads"
	gets TimeLimit=00:06:00 -p big
}

reconfigured() { (($(grep -cE 'Running as primary|reconfigure_controller: completed' "$controller_log") > $1)); }

@test "a broken edit is logged and the last good policy stays, even through a reconfigure" {
	policy 'PartitionName=DEFAULT DefaultTime=40'
	printf '\nPartitionName=DEFAULT DefaultTme=50\n' >"$policy_file"
	wait_for 30 logged_more_than "conf:2: unknown key 'DefaultTme'; did you mean DefaultTime" 0
	gets TimeLimit=00:40:00
	scontrol reconfigure
	wait_for 30 reconfigured 1
	gets TimeLimit=00:40:00
	scontrol shutdown
}

@test "with a policy that was never good, or none, the controller runs and invents no limit" {
	cluster 'DefaultTime=oops' "${site[@]}"
	(($(logged 'conf:1: DefaultTime.*no policy applies') == 1))
	gets 'TimeLimit=UNLIMITED MinMemoryNode=0'
	says_nothing
	policy 'PartitionName=DEFAULT DefaultTime=40'
	rm "$policy_file"
	wait_for 30 logged_more_than 'there is no /etc' 0
	gets 'TimeLimit=UNLIMITED MinMemoryNode=0'
}

@test "the lines of a Lua script listed first are kept" {
	cat >/etc/slurm/job_submit.lua <<-'EOF'
		function slurm_job_submit(job) slurm.log_user("from Lua") return slurm.SUCCESS end
		function slurm_job_modify(job) return slurm.SUCCESS end
	EOF
	cluster "$(cat /src/conf/job_submit_backfill.conf)" "${site[@]}" JobSubmitPlugins=lua,backfill
	gets 'TimeLimit=1-00:00:00 MinMemoryCPU=2000M'
	says $'from Lua\nsbatch: applied'
	rm /etc/slurm/job_submit.lua
}
