#!/usr/bin/env bats
# The advice of sq under the limits of accounts and QOS.

load sq

setup_file() {
	local lines
	mapfile -t lines < <(/src/scripts/cluster/accounting start)
	sq_cluster "${lines[@]}" AccountingStorageEnforce=limits,qos \
		'PartitionName=main Nodes=ALL Default=YES' 'PartitionName=other Nodes=ALL AllowAccounts=x'
	sacctmgr -i add account faculty GrpTRES=mem=5000
	sacctmgr -i add account lab parent=faculty
	sacctmgr -i modify qos normal set MaxWall=120 MaxTRESPerUser=cpu=6
	sacctmgr -i add user alice,bob account=lab
	sacctmgr -i add qos high
	sacctmgr -i add account guests
	sacctmgr -i add user alice account=guests qos=normal,high
	# 26.05 refuses a partition whose QOS does not exist yet.
	wait_for 60 scontrol create PartitionName=special Nodes=ALL AllowAccounts=guests AllowQos=high
	wait_for 60 submit alice --test-only -p special -A guests -q high
	wait_for 60 submit bob --test-only
	wait_for 60 submit alice --test-only
	submit bob --mem=2000 -t 60
	await_state "$(submit alice -c 2 --mem=1000 -t 60)" RUNNING
}

teardown_file() {
	/src/scripts/cluster/light stop
	/src/scripts/cluster/accounting stop
}

finishes() { await_state "$1" COMPLETED; }

@test "--fit offers what the QOS and the accounts above leave, and it starts" {
	same '[1,4,2000,7200]' "$(field \
		'.shapes[0] | [.nodes, .cores_per_node, .memory_mb_per_node, .limit_seconds]' --fit)"
	same '["other"]' "$(field .closed --fit)"
	[[ $(field '.shapes[0].sbatch' --fit -p special) == '-p special -A guests -q high -N '* ]]
	field '.shapes[].sbatch' --fit | while read -ra options; do
		finishes "$(submit alice "${options[@]}" --wrap true)"
	done
}

@test "--why gets a job under each limit" {
	while read -r reason option change; do
		job=$(submit alice -t 10 "$option" --wrap true)
		await_reason "$job" "$reason"
		same "over_limit scontrol update JobId=$job $change" \
			"$(field '"\(.verdict) \(.to_start)"' --why "$job")"
		as alice bash -c "$(field .to_start --why "$job")"
		finishes "$job"
		as alice sacct -j "$job" -o Elapsed,MaxRSS
	done <<-EOF
		QOSMaxWallDurationPerJobLimit --time=300 TimeLimit=02:00:00
		QOSMaxCpuPerUserLimit -c5 CPUsPerTask=4 MinCPUsNode=4 NumCPUs=4
		AssocGrpMemLimit --mem=3000 MinMemoryNode=2000
	EOF
}

@test "private usage makes the limits of accounts unknown" {
	same false "$(field .accounts_hidden --fit)"
	echo PrivateData=usage >>/etc/slurm/slurm.conf
	scontrol reconfigure
	wait_for 60 eval 'as alice sq --fit | grep "accounts are unknown"'
}
