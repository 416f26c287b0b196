#!/usr/bin/env bats
# sguard strays on real cgroups.

load helpers

setup_file() {
	clear_queue
	restore_conf
}

end_users_processes() {
	as_root systemctl stop "'user-1*.slice'" "'stray*.service'"
	await 60 '! pkill -KILL -U alice,bob,carol'
}

setup() {
	module_settings
	module_off
	end_users_processes
}

teardown() {
	clear_queue
	module_off
	end_users_processes
}

# listed [OPTION]...: one "USER COMMAND" line for each stray.
listed() { as_root sguard strays --json "$@" | jq -r '.strays[] | "\(.user) \(.command)"'; }

# leave USER SECONDS: a login that leaves a sleep behind.
leave() { login "$1" "setsid sleep $2 </dev/null &>/dev/null &"; }

# await_only USER COMMAND: until the user's logins have left nothing but that and a manager.
await_only() { await 60 "pgrep -U $1 -fx '$2' >/dev/null && ! pgrep -U $1 sshd >/dev/null"; }

@test "what a stock login leaves is listed with its cgroup and usage; jobs and managers are not" {
	start_job alice
	run as_root sguard strays
	[[ $status == 0 && -z $output ]]

	leave bob 901
	await_only bob 'sleep 901'
	run as_root sguard strays
	echo "$output"
	[[ $status == 1 && ${#lines[@]} == 2 ]]
	[[ ${lines[0]} =~ ^USER\ +PID\ +AGE\ +CPU\ +MEMORY\ CGROUP\ +COMMAND$ ]]
	[[ ${lines[1]} =~ ^bob\ .*\ /user.slice/user-1001.slice/session-[0-9]+.scope\ sleep\ 901$ ]]
	as_root sguard strays --json | jq -e --argjson pid "$(as_root pgrep -fx "'sleep 901'")" \
		'.strays[0] | .pid == $pid and .uid == 1001 and .age_seconds < 600 and
			.memory_bytes > 0 and .cgroup_memory_bytes > 0'

	module_settings ExemptUsers=bob
	[[ -z $(listed) && -z $(listed --user alice) ]]
	[[ $(listed --all) == 'bob sleep 901' && $(listed --user bob) == 'bob sleep 901' ]]
}

@test "a confined login is no stray" {
	module_on
	start_job alice
	[[ $(login alice 'sguard strays; echo $?') == 0 ]]
}

@test "a login that pam_slurm_adopt loses to logind is listed" {
	long_case
	adopt_on
	start_job alice
	leave alice 902
	await_only alice 'sleep 902'
	[[ $(listed) == 'alice sleep 902' ]]
}

@test "a cgroup that a user named like Slurm's hides nothing" {
	long_case
	[[ $SLURM_GUARD_CGROUP == v2 ]] || skip 'users make cgroups only on v2'
	leave bob 903
	await_only bob 'sleep 903'
	fake=/sys/fs/cgroup/user.slice/user-1001.slice/user@1001.service/slurmstepd.scope/job_1
	as_user bob mkdir -p "$fake/step_0/slurm" "$fake/step_0/user/threads"
	as_user bob "echo threaded >$fake/step_0/user/threads/cgroup.type"
	as_root "pgrep -fx 'sleep 903' >$fake/step_0/slurm/cgroup.procs"
	[[ $(listed) == 'bob sleep 903' ]]
}

@test "a job is no stray when nothing limits or counts its memory" {
	long_case
	edit_conf cgroup.conf 's/^(Constrain(RAM|Swap)Space)=yes/\1=no/'
	edit_conf slurm.conf '/^JobAcctGatherType/d; s/ MemSpecLimit=[0-9]+//'
	restart_slurm
	start_job alice
	run as_root sguard strays
	clear_queue
	restore_conf
	[[ $status == 0 && -z $output ]]
}

@test "a service's command stays text, and a uid with no account is shown as a number" {
	# shellcheck disable=SC2016 # for the shell in the service
	put /tmp/stray 755 <<<'#!/bin/bash
		exec -a "$(printf "a\033[2J\"\n\377")" sleep 904'
	as_root systemd-run -q --unit stray setpriv --reuid 4242 /tmp/stray
	await 60 "pgrep -xU 4242 sleep >/dev/null"
	[[ $(listed) == '4242 a?[2J"?? 904' ]]
}

@test "a system account's processes are listed only when it is named" {
	as_root systemd-run -q --unit stray-daemon setpriv --reuid daemon sleep 905
	await 60 "pgrep -xU daemon sleep >/dev/null"
	[[ -z $(listed --all) && $(listed --user daemon) == *'daemon sleep 905'* ]]
}
