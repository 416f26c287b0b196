#!/usr/bin/env bats
# sguard verify's dealings with Slurm, on nodes that confine nothing and have no sshd.

setup_file() {
	echo 'PartitionName=main,brief,strict DefaultTime=60' >/etc/slurm/job_submit_backfill.conf
	mapfile -t accounting < <(scripts/cluster/accounting start)
	scripts/cluster/light start "${accounting[@]}" AccountingStorageEnforce=limits \
		'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000 Gres=gpu:2' \
		'PartitionName=closed Nodes=ALL State=DOWN' \
		'PartitionName=main Nodes=ALL Default=YES MaxTime=1-0' \
		'PartitionName=bare Nodes=ALL MaxTime=1-0' \
		'PartitionName=brief Nodes=ALL MaxTime=2' \
		'PartitionName=strict Nodes=ALL DefaultTime=0'
	chmod 666 /dev/nvidia*
	sacctmgr -Qi add qos walled MaxWall=45
	sacctmgr -Qi add account staff,lab,capped
	sacctmgr -Qi add user alice account=staff qos=normal,walled defaultqos=normal
	sacctmgr -Qi add user alice account=lab
	sacctmgr -Qi add user alice account=capped MaxWall=40
}

teardown_file() {
	scripts/cluster/light stop
	scripts/cluster/accounting stop
	rm /etc/slurm/job_submit_backfill.conf
}

setup() {
	# shellcheck source=scripts/lib.sh
	. scripts/lib.sh
}

teardown() {
	scancel --user alice --quiet
	scancel --user root --quiet
	wait_for 60 queue_is ''
}

queue_is() { [[ $(squeue -h -u alice -o '%T %l') == "$1" ]]; }

verify() { run sguard verify --json --user alice "$@" node1; }

# proof NAME: its result and detail.
proof() { jq -rn --arg name "$1" 'input.proofs[] | select(.proof == $name) | "\(.result) \(.detail)"' <<<"$output"; }

fill_node() { sbatch -Q --exclusive -o /dev/null -D / --wrap 'sleep 600'; }

@test "what is not confined fails, what cannot be tried is skipped, and no job is left" {
	SBATCH_TIMELIMIT=7 SQUEUE_STATES=F SINFO_PARTITION=closed verify
	((status == 1))
	[[ $(proof time) == 'passed an untimed job in main got 01:00:00' ]]
	[[ $(proof memory) == 'failed a process filled 512M in a 256M job' ]]
	[[ $(proof gpu-other) == 'failed a 1-GPU job can open 16 of 16 GPUs' ]]
	[[ $(proof ssh-job) == 'skipped cannot log in: ssh: '* && $(proof ssh-end) == skipped* ]]
	wait_for 60 queue_is ''
}

@test "a default cut down to MaxTime passes, and so does a ban on untimed jobs" {
	verify --partition brief
	[[ $(proof time) == 'passed an untimed job in brief got 00:02:00' && $status == 1 ]]
	verify -p strict
	[[ $(proof time) == 'passed an untimed job in strict is refused' ]]
}

@test "the MaxWall of a QOS or an association is no default" {
	verify -p bare -A staff --qos walled
	[[ $(proof time) == 'failed an untimed job in bare got no default, only MaxWall, 00:45:00' ]]
	verify -p bare -A capped
	[[ $(proof time) == 'failed an untimed job in bare got no default, only MaxWall, 00:40:00' ]]
}

@test "a GPU that only its file's mode keeps shut proves no isolation" {
	chmod 600 /dev/nvidia*
	chmod 666 /dev/nvidia9
	verify
	chmod 666 /dev/nvidia*
	[[ $(proof gpu-own) == skipped* && $(proof gpu-other) == skipped* ]]
}

@test "a user verifies as themselves, with the job's account and reservation" {
	scontrol create reservation=test nodes=node1 users=alice start=now duration=30
	run setpriv --reuid alice --regid alice --init-groups \
		sguard verify --reservation test -A lab node1
	scontrol delete reservation=test || wait_for 60 scontrol delete reservation=test
	[[ $status == 1 && ${lines[-1]} == 'node1, as alice: '* ]]
	[[ $(squeue -h -t all -A lab -o %j | uniq -c) =~ ^\ *2\ sguard-verify-[^\ ]*$ ]]
}

@test "on a full node it gives up in time, and passes nothing that needed the job" {
	fill_node
	verify --wait 1
	[[ $status == 2 && $output == *'sguard: the job did not run on node1 (waited up to 1 s; see --wait): srun: '* ]]
	[[ $(proof cpus) == 'skipped the job did not run' ]]
	queue_is ''
}

@test "a signal removes the job, even SIGKILL" {
	fill_node
	for signal in INT TERM HUP KILL; do
		env --default-signal sguard verify -u alice --wait 600 node1 >"$BATS_TEST_TMPDIR/out" 3>&- &
		pid=$!
		wait_for 60 queue_is 'PENDING 5:00'
		kill -s "$signal" "$pid"
		wait "$pid" || status=$?
		[[ $(kill -l "$status") == "$signal" && ! -s $BATS_TEST_TMPDIR/out ]]
		[[ $signal != KILL ]] || wait_for 60 queue_is ''
		queue_is ''
	done
}

@test "a signal during the login ends the running job and the ssh client" {
	install -m 755 /dev/stdin /usr/local/bin/ssh <<<$'#!/bin/sh\nexec sleep 987'
	sguard verify -u alice node1 3>&- &
	pid=$!
	wait_for 60 pgrep -fx 'sleep 987'
	rm /usr/local/bin/ssh
	queue_is 'RUNNING 5:00'
	kill "$pid"
	wait "$pid" || status=$?
	[[ $(kill -l "$status") == TERM && -z $(pgrep -fx 'sleep 987') ]]
	wait_for 60 queue_is ''
}

@test "the manual's demand for every proof is not met here" {
	example=$(grep -F '| jq -e' docs/verify.md)
	run sh -c "$example"
	[[ $status == 1 && $output == false ]]
}

@test "bad usage is refused with its cause" {
	refused() {
		run sguard "${@:2}"
		echo "$output"
		[[ $status == 2 && $output == *"$1"* ]]
	}
	refused 'name an ordinary user with --user' verify node1
	refused "there is no user 'zed?[2J'" verify -u $'zed\e[2J' node1
	refused 'head is not a node' verify -u alice
	refused 'node9 is not a node' verify -u alice node9
	refused 'partition nope has no node node1' verify -u alice -p nope node1
	refused 'name one node' verify -u alice 'node[1-2]'
	refused '--wait takes from 1 to 86400' verify -u alice --wait soon
	refused '--user needs a value' verify --user
	refused "unknown option '--frob'" verify --frob
	refused 'only at this machine' strays node1
	refused "there is no user 'zed'" strays -u zed
	refused 'cannot find the memory cgroups' strays
	run setpriv --reuid bob sguard verify -u alice node1
	[[ $status == 2 && $output == *'only root can verify as another user' ]]
}
