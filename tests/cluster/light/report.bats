#!/usr/bin/env bats
# sguard report on the history of a real controller and slurmdbd.
bats_require_minimum_version 1.5.0

policy=/etc/slurm/job_submit_backfill.conf

submit() {
	local user=$1
	shift
	setpriv --reuid "$user" --regid "$user" --init-groups sbatch -Q -D /tmp -o /dev/null "$@"
}

history() { sacct --allusers --duplicates --starttime now-1hours --parsable2 "$@"; }
count() { history --noheader --format JobID "$@" | wc -l; }
states() { history --allocations --noheader --format State | cut -d ' ' -f 1 | sort | uniq -c | xargs; }
has_states() { [[ $(states) == "$1" ]]; }
is_pending() { [[ $(squeue -h -j "$1" -o %T) == PENDING ]]; }
steps_have_ended() { [[ $(history --format State | grep -c RUNNING) == 0 ]]; }

eventually() {
	local deadline=$((SECONDS + 60))
	until "$@"; do
		((SECONDS < deadline)) || return 1
		sleep 0.3
	done
}

setup_file() {
	local lines doomed
	rm -f "$policy"
	mapfile -t lines < <(scripts/cluster/accounting start)
	scripts/cluster/light start "${lines[@]}" JobAcctGatherType=jobacct_gather/linux \
		JobAcctGatherFrequency=1 \
		'PartitionName=main Nodes=ALL Default=YES MaxTime=2-0' \
		'PartitionName=short Nodes=node1 MaxTime=60 DefaultTime=10 DefMemPerCPU=500' \
		'PartitionName=stopped Nodes=node1 State=DOWN' 'PartitionName=paused Nodes=node1 State=DOWN'
	submit bob -J doomed -t 5 --mem 100 -c 2 --gres gpu:2 --wrap 'sleep 600'
	submit alice -p short --array 1-3 --wrap true
	submit alice -t 5 --mem 300 -J 'a|b' --comment 'c|d' --wrap "true | srun -t 3 python3 -c \
'import time; held = b\"x\" * (100 << 20); time.sleep(2.5)'"
	submit alice --wrap false
	submit carol -t 1 --mem 50 --wrap true : -t 1 --mem 50
	submit carol -p stopped,paused --wrap true
	eventually has_states '6 COMPLETED 1 FAILED 1 PENDING 1 RUNNING' || { states && false; }
	doomed=$(squeue -h -n doomed -o %i)
	scontrol requeue "$doomed"
	eventually is_pending "$doomed"
	# Instead of in two minutes. slurmd refuses a launch in the second in which the last run ended.
	eventually scontrol update job="$doomed" StartTime=now+2
	eventually has_states '6 COMPLETED 1 FAILED 1 PENDING 1 REQUEUED 1 RUNNING' || { states && false; }
	scancel --name doomed
	eventually has_states '1 CANCELLED 6 COMPLETED 1 FAILED 1 PENDING 1 REQUEUED' || { states && false; }
	eventually steps_have_ended
}

teardown_file() {
	scripts/cluster/light stop
	scripts/cluster/accounting stop
	rm -f "$policy"
}

is() {
	local found
	found=$(jq -c "$1" <<<"$output")
	[[ $found == "$2" ]] || { echo "$1 is $found, not $2" && false; }
}

seconds() { awk -F '|' '{ sum += $1 } END { print sum + 0 }'; }

@test "the counts and CPU time equal sacct's" {
	run -0 --separate-stderr sguard report --json
	is .jobs "$(count --allocations)"
	is '.jobs + .steps' "$(count)"
	is '.states | [.cancelled, .completed, .failed, .unfinished, .other]' '[1,6,1,1,1]'
	is '.partitions[] | select(.name == "short") | .jobs' 3
	is '[.partitions[].cpu_hours] | add * 3600 | round' "$(history -Xn --format CPUTimeRAW | seconds)"
	is '[.partitions[].gpu_hours] | add * 3600 / 2 | round' \
		"$(history -Xn --name doomed --format ElapsedRaw | seconds)"
}

@test "slurm.conf tells which jobs ran under a default, and which partitions share nodes" {
	run -0 --separate-stderr sguard report --json --since now-1hours --until now
	is '.partitions | sort_by(.name) | map(select(.ran > 0) | .time | .default_jobs + .no_limit_jobs)' '[1,3]'
	is '.partitions | sort_by(.name) | map(select(.ran > 0) | .memory.default_jobs)' '[1,3]'
	is '.replays | map([.cpus, .size_from, (.partitions | length)])' '[[16,"slurm.conf",3]]'
}

@test "the memory that a step used is set against the job's request" {
	history --name 'a|b' --format JobID,Submit,Elapsed,Timelimit,NCPUS,ReqMem,MaxRSS >"$BATS_TEST_TMPDIR/few"
	run -0 --separate-stderr sguard report --json "$BATS_TEST_TMPDIR/few"
	is '.partitions[0].memory.median_share_used | . > 0.33 and . < 0.5' true
}

@test "a saved file gives the same report, whatever its columns' order and line ends" {
	local live saved=$BATS_TEST_TMPDIR/saved
	live=$(sguard report --json | jq -c '[.jobs, .steps, .states, .replays]')
	history --format TRESUsageInTot,MaxRSS,JobName,AllocTRES,TimelimitRaw,End,Start,Eligible,Submit,State,Partition,User,NNodes,JobID |
		sed 's/$/\r/' | iconv -t UTF-16 >"$saved"
	run -0 --separate-stderr sguard report --json --slurm-conf /etc/slurm/slurm.conf - <"$saved"
	is '[.jobs, .steps, .states, .replays]' "$live"
}

@test "every column, epoch seconds and joined files give the same report too" {
	local live saved=$BATS_TEST_TMPDIR/saved
	live=$(sguard report --json | jq -c '[.jobs, .steps, .states, .replays]')
	history --format ALL >"$saved.all"
	SLURM_TIME_FORMAT=%s history --format ALL >"$saved.epoch"
	grep -Eq '\|[0-9]{10}\|COMPLETED\|' "$saved.epoch"
	cat "$saved.all" "$saved.all" >"$saved.joined"
	for file in "$saved".*; do
		run -0 sguard report --json --slurm-conf /etc/slurm/slurm.conf "$file"
		is '[.jobs, .steps, .states, .replays]' "$live"
	done
}

@test "the manual's examples run" {
	cd "$BATS_TEST_TMPDIR"
	echo 'PartitionName=DEFAULT DefaultTime=4:00:00' >new.conf
	# shellcheck disable=SC2016 # a Markdown fence
	run -0 bash -e < <(sed -n '/^```sh/,/^```/ { /^```/!p }' /src/docs/report.md
		sed -n '/^\.EX/,/^\.EE/ { /^\./!p }' /src/man/sguard-report.8 | sed 's/\\-/-/g')
	[[ $output == *'A model, not a forecast'*'your own'* ]]
}

@test "a malformed row is named, left out and shown in the exit code" {
	run -1 --separate-stderr sguard report --json - < <(history -X --format JobID,Submit,Elapsed,Timelimit,NCPUS | sed '3s/|/,/')
	# shellcheck disable=SC2154 # run sets it
	[[ $stderr == 'sguard: standard input:3: 4 fields where the header has 5'* ]]
	is '[.jobs, .malformed_rows]' '[9,1]'
}

@test "sacct's refusal and an empty period are errors" {
	run -2 sguard report --since yesterday-ish
	[[ $output == *'sacct failed'* ]]
	run -2 sguard report --since 2001-01-01 --until 2001-01-02
	[[ $output == 'sguard: sacct has no jobs from 2001-01-01 to 2001-01-02' ]]
}

gets() {
	local job
	job=$(sbatch --parsable --hold -D /tmp --wrap true)
	[[ $(squeue -h -j "$job" -o '%l %m') == "$1" ]]
}

@test "the lines that it prints load in the plugin unchanged" {
	local day time=1700000000 saved=$BATS_TEST_TMPDIR/saved
	{
		echo 'JobID|Partition|State|Submit|Elapsed|Timelimit|NCPUS|NNodes|ReqMem|MaxRSS'
		for day in {10..29}; do
			((time += 86400))
			echo "${day}1|main|COMPLETED|$time|05:00:00|05:00:00|8|2|20000M|"
			echo "${day}2|main|COMPLETED|$time|01:00:00|01:00:00|16|2|1G|"
			for job in {3..6}; do
				echo "$day$job|main|COMPLETED|$time|00:20:00|2-00:00:00|1|1|16000M|900M"
			done
		done
	} >"$saved"
	sguard report --slurm-conf /etc/slurm/slurm.conf "$saved" | grep ^PartitionName >"$policy.new"
	[[ $(<"$policy.new") == 'PartitionName=main DefaultTime=00:30:00 DefMemPerCPU=auto' ]]
	run -0 sguard report --slurm-conf /etc/slurm/slurm.conf --try "$policy.new" "$saved"
	[[ $output == *'Your own policy beats the current one in main.'* ]]
	mv "$policy.new" "$policy"
	eventually gets '30:00 2000M'
}

@test "a policy on trial that wins alone is not told that nothing does" {
	cd "$BATS_TEST_TMPDIR"
	printf '%s\n' 'JobID|Partition|State|Submit|Elapsed|Timelimit|NCPUS|ReqMem' \
		{1..8}'|short|COMPLETED|1700000000|00:05:00|00:05:00|1|16000M' >saved
	echo 'PartitionName=short DefMemPerCPU=1G' >new.conf
	sed '/^PartitionName=short/ s/ DefMemPerCPU=500//' /etc/slurm/slurm.conf >slurm.conf
	run -0 sguard report --slurm-conf slurm.conf --try new.conf saved
	[[ $output == *'Your own policy beats the current one in short.'* && $output != *'No candidate'* ]]
}
