#!/bin/bash
# sguard report on saved histories, from the file to the figures.
set -euo pipefail
sguard=${top_builddir:?}/sguard
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# gives FILTER VALUE ARGUMENT...: the report's JSON has this value.
gives() {
	local found
	found=$("$sguard" report --json "${@:3}" | jq -c "$1")
	[[ $found == "$2" ]] || { echo "line ${BASH_LINENO[0]}: $1 is $found, not $2" && false; }
}

# job RUN CPUS LIMIT: a trace's line for a job that started at once and completed.
job() { echo "1 0 0 $1 $2 -1 -1 $2 $3 -1 1 1 1 -1 -1 -1 -1 -1"; }

size='.replays[0] | [.cpus, .size_from]'
killed='.replays[0].candidates[0].ended_for_time'

# MaxNodes is the size only if a node can be a CPU.
{ echo '; MaxNodes: 8' && job 60 8 60 && job 60 4 60; } >nodes.swf
gives "$size" '[8,"trace"]' nodes.swf
job 60 16 60 >>nodes.swf
gives "$size" '[28,"peak"]' nodes.swf

gzip nodes.swf
gives .jobs 3 nodes.swf.gz
head -c -4 nodes.swf.gz >cut.swf.gz
[[ $("$sguard" report cut.swf.gz 2>&1) == *'gzip failed'* ]]

# The current policy ends no job that it let complete.
{ echo '; MaxRuntime: 3600' && job 4000 1 -1; } >stated.swf
gives "$killed" 0 stated.swf
{ for _ in {1..10}; do job 60 1 3600; done && job 4000 1 -1; } >guessed.swf
gives "$killed" 0 guessed.swf

printf '%s\n' 'JobID|Partition|State|Submit|Elapsed|Timelimit|NCPUS' \
	'1|p|COMPLETED|1700000000|05:00:00|UNLIMITED|1' >saved
printf '%s\n' 'NodeName=n CPUs=4' 'PartitionName=p Nodes=n DefaultTime=60' >slurm.conf
gives "[$killed, .policy_lines]" '[0,[]]' --slurm-conf slurm.conf saved

# Only a file with no states has its timeouts inferred.
printf '%s\n' 'JobID|Submit|Elapsed|Timelimit|NCPUS' '2|1700000000|01:00:00|01:00:00|1' >stateless
gives '.states | [.completed, .timeout]' '[1,1]' - < <(cat stateless saved)
