#!/usr/bin/env bats
# The views of sq on one unchanging cluster, beside sinfo and squeue.

load sq

setup_file() {
	cat >/etc/slurm/gres.conf <<-EOF
		NodeName=node1 Name=gpu Type=a File=/dev/nvidia[0-2]
		NodeName=node1 Name=gpu Type=b File=/dev/nvidia3
	EOF
	/src/scripts/cluster/light start JobSubmitPlugins= FirstJobId=12345678 \
		'NodeName=node1 Port=7001 CPUs=8 RealMemory=16000 MemSpecLimit=1000 Gres=gpu:a:3,gpu:b:1' \
		'NodeName=node[2-5] Port=[7002-7005] CoresPerSocket=4 ThreadsPerCore=2 RealMemory=8000' \
		'PartitionName=main Nodes=node[1-4] Default=YES MaxTime=2-0' \
		'PartitionName=gpu Nodes=node1 PriorityTier=2' \
		'PartitionName=secret Nodes=node5 Hidden=YES'
	submit alice -J train -p gpu -c 2 --gres=gpu:a:2 --mem=4000 -t 0
	await_state "$(submit bob -J mesh -w node3 -c 4 -t 801)" RUNNING
	scontrol update NodeName=node3 State=DRAIN Reason='bad fan'
	scontrol update NodeName=node4 State=DOWN Reason='no power'
	await_reason "$(submit alice -J sweep -w node2 -a 1-20%2 -c 2 -t 30)" JobArrayTaskLimit
	await_plan "$(submit carol -J wide -w node2 -c 8 -t 60)"
	submit alice -J $'a\e[31m"b\\\n\xc2\x9b\xff' -H -t 5
	submit alice -J 一个很长很长很长很长很长很长很长很长的作业名 -H -t 800
	as bob sbatch -H -D /tmp -t 5 : -t 5 <<<'#!/bin/sh'
	submit alice -J urgent -p gpu --gres=gpu:4 -t 0
}

teardown_file() {
	/src/scripts/cluster/light stop
	rm /etc/slurm/gres.conf
}

cores='(.cores | "\(.used)/\(.idle)/\(.other)/\(.total)")'

@test "partitions equal sinfo" {
	same "$(as alice sinfo -h -o '%R %a %C %D %N')" "$(field \
		".partitions[] | [.partition, .state, $cores, .nodes, .node_list] | join(\" \")")"
	same 'main* up 10/10/12/32 2/4 4 node[1-4]' "$(sq -p main | tail -n 1 | tr -s ' ')"
	same secret "$(field '.partitions[].partition' -p secret)"
}

@test "nodes equal sinfo, whatever their state" {
	same "$(sinfo -hN -p main -o '%N %T %C %m %E' | tr -d -)" "$(field \
		".nodes[] | [.node, .state, $cores, .memory_mb, .reason // \"none\"] | join(\" \")" \
		-w 'node[1-4]' | tr -d -)"
	same '[["main","gpu"],11000,{"used":2,"total":4}]' \
		"$(field '.nodes[] | [.partitions, .free_memory_mb, .gpus]' -w node1)"
	same '["node5",["secret"]]' "$(field '.nodes[] | [.node, .partitions]' --nodes=node5)"
}

@test "-w shows healthy nodes and counts the others" {
	same '["node1","node2",2]' "$(field '[.nodes[].node, .left_out]' -w)"
	same '["node1",0]' "$(field '[.nodes[].node, .left_out]' -wp gpu)"
	[[ $(sq -wp main | tail -n 1) == '2 nodes are left out'* ]]
}

@test "running jobs equal squeue, arrays included" {
	export SLURM_TIME_FORMAT=%s
	same "$(squeue -h -u alice -t R -o '%i %u %P %j %C %N %e' | sed '/train/s/ [^ ]*$//' | sort)" \
		"$(field '.running[] | [.id, .user, .partitions[], .name, .cores, .nodes,
			.expected_end // empty] | join(" ")' -u | sort)"
	same '[48060,48060]' \
		"$(field '.running[] | [.limit_seconds, .elapsed_seconds + .remaining_seconds]' -u bob)"
	same "$(field '.running[].id' -u bob)" "$(field '.running[].id' --user="$(id -u bob)")"
	same '["train",2]' "$(field '.running[] | [.name, .gpus]' -up gpu)"
}

@test "pending jobs equal squeue, in the scheduler's order" {
	same "$(squeue -h -t PD -o '%i %u %P %C %r' | sort)" \
		"$(field '.pending[] | [.id, .user, .partitions[], .cores, .reason] | join(" ")' -a | sort)"
	same "$(squeue -hr -t PD -o %i | wc -l)" "$(field '[.pending[].tasks] | add' -a)"
	same '["urgent","sweep","wide"]' "$(field '[.pending[:3][].name]' -a)"
	same urgent "$(field '.pending[].name' -ap gpu)"
	same "$(SLURM_TIME_FORMAT=%s squeue -h -n wide -o %S)" \
		"$(field '.pending[].expected_start' -u carol)"
}

@test "-u asks the controller for one user's jobs only" {
	sdiag --reset
	sq -u alice
	sdiag | grep -w REQUEST_JOB_USER_INFO
	run -1 grep -E 'REQUEST_JOB_INFO .*count:[1-9]' <(sdiag)
}

@test "no estimate is not good news, and a job without a limit gets a hint" {
	as alice sq -u | grep -E ' no estimate +- +JobHeldUser$'
	as alice sq -u | grep -A 1 -x 'Backfill hint' | grep 'has no time limit'
	run -1 grep hint <(as carol sq -u)
}

@test "control characters never reach the output" {
	local id
	id=$(field '.pending[] | select(.name | startswith("a?")) | .id' -u)
	same 'a?[31m"b\???' "$(field ".pending[] | select(.id == \"$id\") | .name" -a)"
	for view in '-u alice' -a "--why $id"; do
		on_terminal 200 "NO_COLOR=1 sq $view" | grep -F 'a?[31m"b\???'
	done
}

@test "colour and bars are for terminals, and NO_COLOR keeps the bars" {
	[[ $(on_terminal 120 sq) == *$'\e['*█* ]]
	[[ $(on_terminal 120 'TERM=dumb sq') != *$'\e'* ]]
	[[ $(on_terminal 120 'NO_COLOR=1 sq') == *█* && $(on_terminal 120 'NO_COLOR=1 sq') != *$'\e'* ]]
	[[ $(sq) != *$'\e'* && $(sq) != *█* ]]
}

@test "every view fits 80 and 60 columns in both languages" {
	for language in C.UTF-8 zh_CN.UTF-8 C; do
		for view in '' -w '-w node3' '-u alice' -a; do
			for columns in 80 60; do
				width=$(on_terminal $columns "NO_COLOR=1 LANG=$language sq $view" | wc -L)
				echo "$language '$view' in $columns columns: $width"
				((width > (columns == 80 ? 50 : 40) && width <= columns))
			done
		done
		width=$(LANG=$language sq -h | wc -L)
		((width > 50 && width <= 80))
	done
}

@test "a narrow terminal keeps the numbers of jobs whole, and whose they are in the queue" {
	same "$(field '.running[].id' -u)" \
		"$(on_terminal 60 'NO_COLOR=1 sq -u alice' | sed '/^$/q' | grep -o '^[0-9][^ ]*')"
	on_terminal 60 'NO_COLOR=1 sq -ap gpu' | grep -w alice
}

@test "names stay readable in a UTF-8 locale that is not installed" {
	on_terminal 200 'LANG=xx_XX.UTF-8 sq -a' | grep -F 一个很长
	same "$(sq -a | grep 一个)" "$(LANG=xx_XX.UTF-8 sq -a | grep 一个)"
}

@test "Chinese has its headings, aligned, and the same JSON keys" {
	export LANG=zh_CN.UTF-8
	same '分区资源 分区 状态 核(已用/空闲/其他/总) GPU 节点 节点列表' "$(sq | head -n 2 | xargs)"
	sq -w | grep -E '^节点 +分区 +状态 +核.* 负载 +内存\(MB\) +空闲内存\(MB\) +原因$'
	sq -u alice | grep -E '核数 .*已运行 +剩余 +预计结束'
	sq -a | grep -E '时限 +预计开始 +还需等待 +原因'
	same '运行中作业 待调度作业 回填提示' "$(sq -u alice | grep -x '....\|.....' | xargs)"
	sq -a | grep 13小时20分
	# Without their last column, all rows are equally wide.
	same 1 "$(sq -a | sed '1d; s/[^ ]*$//' | while IFS= read -r row; do wc -L <<<"$row"; done |
		sort -u | wc -l)"
	same "$(LANG=C sq --json)" "$(sq --json)"
}

@test "bad input gives one line and a failure" {
	for view in '' -w -u -a --fit; do
		refuses 1 "no partition is named 'x?'" $view -p $'main,x\e'
	done
	refuses 1 "no node is named 'node9'" -w node9
	refuses 1 "no node is named 'node6'" -w 'node[5-9]'
	refuses 1 "'node[' is not a node or a list such as node[01-04,09]" -w 'node['
	refuses 1 "no user is named 'nobody2'" -u nobody2
	refuses 1 "no user is named 'peter'" -upeter
	refuses 2 '-p needs a value' -wp
	refuses 1 'there is no job 999; sacct knows those that have ended' --why 999
	refuses 1 "'1x' is not a job id such as 123, 123_4 or 123+1" --why 1x
	refuses 2 'choose only one of -w, -u, -a, --fit and --why' -w -a
	refuses 2 "unknown option '-z'; see --help" -z
	refuses 2 "unknown option '--zz'; see --help" --zz
	refuses 2 "unknown option '--all=1'; see --help" --all=1
	refuses 2 "unknown option '-?'; see --help" -中
	refuses 2 '--why needs a value' --why
	refuses 2 "unexpected argument 'main'; see --help" main
	run -1 bash -c 'sq >/dev/full'
}

@test "the help, the manual and the completion know every option, and the examples run" {
	local options example
	options=$(grep -oP '^\t\{ "\K[a-z]+(?=", \w+_argument)' /src/tools/sq/main.c | sed 's/^/--/' | sort)
	same "$options" "$(sq -h | grep -oP '^  (-., |    )\K--\w+' | sort)"
	same "$options" "$(tr -d '\134' </src/man/slurm-sq.1 | grep -oP -- '--[a-z]+' | sort -u)"
	same "$options" "$(grep -oP -- '^\|[^|]*\K--[a-z]+' /src/docs/sq.md | sort -u)"
	# shellcheck source=completion/slurm-sq
	. /usr/share/bash-completion/completions/sq
	_slurm_sq sq -- sq
	same "$options" "$(printf '%s\n' "${COMPREPLY[@]}" | sort)"
	_slurm_sq sq g -wp
	same gpu "${COMPREPLY[*]}"
	same "$(sq -h | grep -oP '^  \Ksq .*?(?=  )')" "$(tr -d '\134' </src/man/slurm-sq.1 |
		sed -n "s/(aq/'/g; /^sq /p")"
	while read -r example; do eval "${example/1234/12345678}"; done < <(sq -h | grep -oP '^  \Ksq .*?(?=  )')
	[[ $(slurm-sq --version) == 'slurm-sq (slurm-guard) '[0-9]* ]]
}
