#!/usr/bin/env bats
# QOS and association limits, from a real slurmdbd.

# shellcheck source=tests/cluster/light/submit.bash
. "$BATS_TEST_DIRNAME/submit.bash"

start_with() {
	local lines
	mapfile -t lines </tmp/accounting.lines
	cluster 'PartitionName=DEFAULT DefaultTime=60 DefMemPerCPU=1500
		PartitionName=gpu RequireGPU=yes ExemptAccounts=Staff ExemptQOS=scavenger
		PartitionName=billed DefMemPerCPU=1500
		Route=staffs,tiny,few,main' "${lines[@]}" "$@"
}

partitions=(
	'PartitionName=main Nodes=ALL Default=YES'
	'PartitionName=short Nodes=ALL MaxTime=30'
	'PartitionName=capped Nodes=ALL QOS=brief'
	'PartitionName=tiny Nodes=ALL QOS=tiny AllowQOS=scavenger'
	'PartitionName=staffs Nodes=ALL AllowAccounts=staff'
	'PartitionName=few Nodes=ALL QOS=few AllowQOS=lean'
	'PartitionName=gpu Nodes=ALL'
	'PartitionName=billed Nodes=ALL DefMemPerCPU=500 TRESBillingWeights=CPU=1,Mem=1G'
	'PartitionName=whole Nodes=ALL TRESBillingWeights=CPU=1,Mem=1G'
)

setup_file() {
	/src/scripts/cluster/accounting start >/tmp/accounting.lines
	LIGHT_SLURMD=no start_with
	xargs -L 1 sacctmgr -i add >/dev/null <<-EOF
		qos brief MaxWall=20
		qos strict MaxWall=25 Flags=DenyOnLimit
		qos roomy MaxWall=50 Flags=OverPartQOS,PartitionTimeLimit
		qos lean MaxTRESPerJob=mem=4000
		qos large MinTRESPerJob=mem=8000
		qos budget MaxTRESMinsPerJob=cpu=100
		qos tiny MaxTRESPerJob=cpu=2
		qos cheap MaxTRESPerJob=billing=7
		qos dear MinTRESPerJob=billing=10
		qos metered MaxTRESMinsPerJob=billing=70
		qos pooled GrpTRES=mem=4000
		qos scavenger
		qos few MaxSubmitJobsPerUser=4
		account lab,staff QOS=normal,brief,strict,roomy,lean,large,budget,cheap,dear,metered,pooled,scavenger
		user alice account=lab
		user bob account=lab MaxWall=40 MaxTRES=mem=2000
		user bob account=staff
	EOF
	start_with "${partitions[@]}" AccountingStorageEnforce=limits,qos
}

teardown_file() {
	stop_cluster
	/src/scripts/cluster/accounting stop
}

teardown() { empty_queue; }

@test "a QOS without a cap leaves the default as it is" {
	gets 'TimeLimit=01:00:00 MinMemoryCPU=1500M'
}

@test "the cap of a QOS, a partition's QOS or an association lowers the default" {
	runs --qos=brief
	has TimeLimit=00:20:00
	gets TimeLimit=00:25:00 --qos=strict
	gets TimeLimit=00:20:00 -p capped,main
	gets TimeLimit=00:20:00 -p capped --qos=strict
	user=bob runs -A lab -c2
	has TimeLimit=00:40:00 MinMemoryCPU=1000M
}

@test "a QOS that outranks the others raises the cap" {
	gets TimeLimit=00:50:00 -p capped --qos=roomy
	user=bob gets TimeLimit=00:50:00 -A lab --qos=roomy
}

@test "a QOS flag lets a job exceed MaxTime" {
	refused 'allows 00:30:00' -p short -t 45
	runs -p short -t 45 --qos=roomy
}

@test "a job starts within its QOS's bounds on memory and CPU minutes" {
	runs --qos=lean -c8
	has MinMemoryCPU=500M
	runs --qos=large
	gets TimeLimit=01:00:00 --qos=budget
	runs --qos=budget -c4
	has TimeLimit=00:25:00
}

@test "a job starts within its QOS's bounds on billing" {
	gets MinMemoryCPU=1500M -p billed --qos=cheap
	runs -p billed --qos=cheap -c4
	has MinMemoryCPU=500M
	runs -p billed --qos=metered -c4 -t 10
	runs -p whole --qos=dear
}

@test "the components of a heterogeneous job together stay within a cap on memory" {
	runs -p billed --qos=pooled -c2 : -p billed --qos=pooled -c2
}

@test "a list of QOS gets the tightest cap" {
	[[ $SLURM_GUARD_RELEASE != 22.05 ]] || skip "a job can list several QOS from Slurm 24.11"
	gets TimeLimit=00:20:00 --qos=strict,brief
}

@test "accounts and QOS can be exempt, until the job leaves them" {
	refused 'add --gpus=1' -p gpu
	user=bob held -p gpu -A staff
	says_nothing
	held -p gpu --qos=scavenger
	update_refused 'add --gpus=1' QOS=normal
}

@test "routing heeds AllowAccounts, AllowQOS and a partition's QOS" {
	gets Partition=main
	user=bob gets Partition=staffs -A staff
	gets Partition=tiny --qos=scavenger -c2
	gets Partition=main --qos=scavenger -c3
}

@test "routing passes over a partition that would reject one job more" {
	gets Partition=main --qos=lean --array=1-5
	gets Partition=main --qos=lean '--array=[1-5]'
	gets Partition=few --qos=lean --array=1-5:4,9%2
	gets Partition=few --qos=lean
	gets Partition=main --qos=lean
}

@test "a user unknown to accounting is Slurm's call" {
	user=carol refused 'Invalid account'
	start_with "${partitions[@]}"
	user=carol gets TimeLimit=01:00:00 -p main
	user=carol refused 'add --gpus=1' -p gpu -A staff
	gets TimeLimit=01:00:00 --qos=brief -p main
	run ! grep 'error: job_submit' "$controller_log"
}
