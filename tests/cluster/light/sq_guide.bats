#!/usr/bin/env bats
# The user guides show real output: each command in them runs here, on the cluster they describe.

load sq

guide_cluster() {
	echo 'NodeName=gpu1 Name=gpu File=/dev/nvidia[0-3]' >/etc/slurm/gres.conf
	/src/scripts/cluster/light start JobSubmitPlugins= FirstJobId=101 \
		'NodeName=node[1-2] Port=[7001-7002] CPUs=32 RealMemory=131072' \
		'NodeName=gpu1 Port=7003 CPUs=16 RealMemory=65536 Gres=gpu:4' \
		'PartitionName=main Nodes=node[1-2] Default=YES MaxTime=2-0' \
		'PartitionName=gpu Nodes=gpu1 MaxTime=1-0'
	submit bob -J mesh -w node1 -c 32 --mem=64G -t 4:00:00
	submit bob -J solve -w node2 -c 20 --mem=80G -t 6:00:00
	await_state "$(submit alice -J train -p gpu -c 8 --gres=gpu:3 --mem=32G -t 8:00:00)" RUNNING
	submit carol -J climate -N 2 -c 32 --mem=100G -t 12:00:00
	await_plan "$(submit alice -J align -c 8 --mem=16G)"
}

teardown() {
	/src/scripts/cluster/light stop
	rm /etc/slurm/gres.conf
}

# shellcheck disable=SC2016 # the fences of Markdown
shown() { sed -n '/^```console/,/^```$/ { /^```/!p }' "$1"; }

replay() {
	local command
	shown "$1" | sed -n 's/^\$ //p' | while read -r command; do
		echo "\$ $command"
		as alice bash -c "$command" </dev/null
		[[ $command != scontrol* ]] || await_state 105 RUNNING
	done
}

# Clocks, dates, durations and the load differ from run to run, and with them the padding.
timeless() { sed -E 's/[0-9]+([-:][0-9]+)+|[0-9]+([dhms]\b|天|小时|分|秒)|[0-9]+\.[0-9]+| //g'; }

guide_is_true() {
	guide_cluster
	replay "$1" | tee "$BATS_TEST_TMPDIR/seen"
	same "$(shown "$1" | timeless)" "$(timeless <"$BATS_TEST_TMPDIR/seen")"
}

@test "the English guide shows what sq prints" {
	guide_is_true /src/docs/backfill.md
}

@test "the Chinese guide shows what sq prints" {
	LANG=zh_CN.UTF-8 guide_is_true /src/docs/backfill.zh_CN.md
}
