#!/usr/bin/env bats
# conf/cluster on a real controller with slurmdbd, and the job scripts of conf/jobs on it.
# shellcheck disable=SC2030,SC2031 # each test has a job of its own

bats_require_minimum_version 1.5.0
# shellcheck source=scripts/lib.sh
. /src/scripts/lib.sh
jobs=/src/conf/jobs

# The template whole, but for what needs cgroups. Four nodes have a slurmd, whose lines are split
# from the rest to give them ports.
template_lines() {
	grep -Ev '^(#|$|SlurmctldHost|SlurmdSpoolDir|Proctrack|TaskPlugin|JobAcctGather|PrologFlags)' \
		/src/conf/cluster/slurm.conf | sed -E '
		s/^SchedulerParameters=/&batch_sched_delay=0,sched_interval=1,/
		s/^NodeName=node\[01-16\](.*)/NodeName=node[01-02] Port=[7001-7002]\1\nNodeName=node[03-16]\1/
		s/^NodeName=gpu\[01-04\](.*)/NodeName=gpu[01-02] Port=[7003-7004]\1\nNodeName=gpu[03-04]\1/'
}

setup_file() {
	local lines
	cp /src/conf/cluster/{gres,topology,job_submit_backfill}.conf /etc/slurm
	/src/scripts/cluster/accounting start >/dev/null
	mapfile -t lines < <(template_lines)
	/src/scripts/cluster/light start "${lines[@]}"
	sacctmgr -i add account lab
	sacctmgr -i add user alice account=lab
	scontrol update 'NodeName=node[03-16],gpu[03-04]' State=DOWN Reason=absent
	wait_for 60 submit --test-only --wrap true
	# shellcheck disable=SC2016 # for the stand-in
	printf '#!/bin/sh\necho "$SLURMD_NODENAME $CUDA_VISIBLE_DEVICES $*"\n' |
		install /dev/stdin /usr/local/bin/torchrun
}

teardown_file() {
	/src/scripts/cluster/light stop
	/src/scripts/cluster/accounting stop
	rm -f /etc/slurm/{gres,topology,job_submit_backfill}.conf /usr/local/bin/torchrun
}

submit() { setpriv --reuid alice --regid alice --init-groups sbatch -D /tmp "$@" 3>&-; }
has_ended() { [[ -z $(squeue -hj "$1") ]]; }

# runs SCRIPT ARGUMENT...: sets job, and output to the job's own, sorted.
runs() {
	job=$(submit --parsable -o /tmp/%j.out "$jobs/$1.sbatch" "${@:2}")
	wait_for 60 has_ended "$job"
	output=$(sort "/tmp/$job.out")
	echo "$output"
	scontrol show job "$job" | grep JobState=COMPLETED
}

@test "the controller takes the partitions, fair share, GPUs and switches" {
	[[ $(sinfo -h -o %R | xargs) == 'debug short long largemem gpu' ]]
	scontrol show config | grep '^AccountingStorageTRES.*gres/gpu'
	sshare -nP -u alice -o User | grep -x alice
	scontrol show topology | grep 'SwitchName=spine.*Switches=leaf\[1-3\]'
	[[ $(sinfo -hN -n gpu01 -o '%T %G') == 'idle gpu:a100:4(S:0-1)' ]]
	held=$(submit --parsable --hold -p debug --wrap true)
	[[ $(squeue -hj "$held" -o %l) == 15:00 ]]
	scancel "$held"
	run -1 submit -p gpu --wrap true
}

@test "every job script passes sbatch --test-only" {
	for script in "$jobs"/*; do
		run -0 submit --test-only "$script" true
		[[ $output == *' to start at '* ]]
		grep -F "\`${script##*/}\`" /src/docs/templates.md
	done
}

@test "the manual's mistakes in --gres get the manual's messages" {
	run -1 submit -p gpu --gres=gpus:1 --wrap true
	grep -F "\`${lines[-1]##*: }\`" /src/docs/gpu.md
	command=$(quoted docs/gpu.md 'sbatch --gres')
	run -1 submit -p gpu "${command#sbatch }" --wrap true
	echo "$output"
	grep -F "\`${lines[-1]##*: }\`" /src/docs/gpu.md
	bash -c "$(quoted docs/gpu.md 'sinfo -o')" | grep '^gpu gpu:a100:4'
	submit -p gpu --test-only "$(quoted docs/gpu.md --gres=gpu:1)" --wrap true
}

@test "the manual's sbatch line runs from a user's own folder" {
	local folder=/tmp/simulation
	install -d -o alice $folder
	# shellcheck disable=SC2016 # for the stand-in
	printf '#!/bin/sh\necho "$1" >result\n' | install /dev/stdin $folder/simulate
	setpriv --reuid alice --regid alice --init-groups env -C $folder \
		bash -c "$(grep '^sbatch ' /src/docs/templates.md)" 3>&-
	wait_for 60 grep -qsx input.dat $folder/result
}

@test "the CPU, MPI and GPU scripts start their program" {
	runs backfill printenv OMP_NUM_THREADS
	[[ $output == 4 ]]
	runs mpi printenv SLURM_MEM_BIND_TYPE
	[[ $(grep -c local <<<"$output") == 32 ]]
	runs gpu printenv CUDA_VISIBLE_DEVICES
	[[ $output == [0-3] ]]
	runs gpu-ranks printenv SLURM_PROCID
	[[ $(grep -x '[0-9]' <<<"$output" | xargs) == '0 1 2 3' ]]
}

@test "each torchrun launcher sees all of its GPUs and the job's own port" {
	runs torchrun train.py
	[[ $output == gpu0?\ ?,?\ *"--nproc_per_node=2 "*"--master_port=$((20000 + job)) train.py" ]]
	runs torchrun-nodes train.py
	local tail="0,1,2,3 --nnodes=2 --nproc_per_node=4 --rdzv_backend=c10d --rdzv_id=$job"
	tail+=" --rdzv_endpoint=head:$((20000 + job)) train.py"
	[[ $output == "gpu01 $tail"$'\n'"gpu02 $tail" ]]
}

@test "the checkpoint script lets its program save, and requeues" {
	# shellcheck disable=SC2016 # for the job
	job=$(submit --parsable -o /tmp/%j.out "$jobs/checkpoint.sbatch" bash -c \
		'trap "sleep 1; echo saved; exit 0" USR1; echo started; while :; do sleep 0.1; done')
	wait_for 60 grep -qs started "/tmp/$job.out"
	scancel --batch --signal USR1 "$job"
	wait_for 60 bash -c "scontrol show job $job | grep -q Restarts=1"
	grep -x saved "/tmp/$job.out"
	scancel "$job"
	runs checkpoint true
	scontrol show job "$job" | grep Restarts=0
}
