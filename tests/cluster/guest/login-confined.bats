#!/usr/bin/env bats
# shellcheck disable=SC2016 # the node expands these
# One job with 1 CPU, 1 GPU and 200 MB, and every way of logging in to it.

# shellcheck source=tests/cluster/guest/login.bash
. "$BATS_TEST_DIRNAME/login.bash"

setup_file() {
	logins_begin
	job=$(start_job alice -c 1 -w node1 --gres=gpu:1)
	export job
}

teardown_file() { logins_end; }

teardown() { settings; }

@test "a key login has only the job's CPU and GPU, with nothing added to its output" {
	as_root rm /etc/security/slurm_cgroup.conf
	run login alice 'exec 2>&1; nproc; echo $SLURM_JOB_ID
		for n in 0 1; do head -c0 /dev/nvidia$n; done'
	[[ $output == $'1\n'"$job"$'\n'"head: cannot open '/dev/nvidia1'"*"not permitted" ]]
	! ours || logged "user alice: confined: job $job, with 1 CPU and 200M of memory"
}

@test "a password login is confined" {
	run login_by password alice cat /proc/self/cgroup
	is_in_job "$job"
}

@test "a keyboard-interactive login is confined" {
	run login_by keyboard-interactive alice cat /proc/self/cgroup
	is_in_job "$job"
}

@test "scp and sftp are confined and print nothing" {
	cd "$BATS_TEST_TMPDIR"
	run scp -F "$SLURM_GUARD_SSH" alice@node1:/proc/self/cgroup by-scp
	[[ $status == 0 && -z $output ]]
	run sftp -q -F "$SLURM_GUARD_SSH" alice@node1:/proc/self/cgroup by-sftp
	[[ $status == 0 && -z $output ]]
	output=$(<by-scp) is_in_job "$job"
	output=$(<by-sftp) is_in_job "$job"
}

@test "a user without a job is told why, by each way of logging in" {
	settings 'HelpLine="请联系 help desk"'
	is_refused bob "you have no job running on node1; start one with salloc or sbatch."
	said "请联系 help desk"
	for method in password keyboard-interactive; do
		run login_by "$method" bob echo admitted
		[[ $status != 0 && $output != *admitted* ]]
		said "you have no job running on node1"
	done
}

@test "a login stays confined when systemd reloads and changes its controllers" {
	long_case
	login alice 'touch ready; until [ -e go ]; do sleep 0.2; done; rm ready go
		cat /proc/self/cgroup' >"$BATS_TEST_TMPDIR/cgroup" 3>&- &
	await 60 test -e /home/alice/ready
	as_root 'systemctl set-property --runtime user-1000.slice MemoryMax=3G DeviceAllow=/dev/null &&
		systemctl daemon-reload && touch /home/alice/go'
	wait $!
	as_root systemctl revert user-1000.slice
	output=$(<"$BATS_TEST_TMPDIR/cgroup")
	is_in_job "$job"
	[[ $output != *:memory:/user.slice* && $output != *:devices:/user.slice* ]]
}

@test "logins are confined while slurmctld and slurmd are down" {
	as_root systemctl stop slurmctld slurmd
	run login alice cat /proc/self/cgroup
	restart_slurm
	is_in_job "$job"
}

@test "cron and at jobs are confined by the same lines" {
	long_case
	guard_service cron
	guard_service atd
	as_user alice 'echo "* * * * * cat /proc/self/cgroup >by-cron" | crontab -'
	as_user bob 'echo "* * * * * touch by-cron" | crontab -'
	as_user alice 'echo "cat /proc/self/cgroup >by-at" | at now'
	await 150 'test -s /home/alice/by-cron -a -s /home/alice/by-at' || true
	sleep 3
	as_root 'crontab -ru alice; crontab -ru bob; test ! -e /home/bob/by-cron'
	for file in by-cron by-at; do
		run as_root "cat /home/alice/$file && rm /home/alice/$file"
		is_in_job "$job"
	done
}

@test "exempt users and root log in without a job; broken settings leave only root" {
	only_ours
	settings ExemptGroups=bob
	[[ $(login bob nproc) == 4 ]]
	settings ExemptUser=bob
	is_refused alice "settings are broken"
	logged "slurm_cgroup.conf:2: unknown key 'ExemptUser'; did you mean ExemptUsers?"
	[[ $(login root nproc) == 4 ]]
}

@test "CPU time used over ssh is in the extern step's accounting" {
	long_case
	cpu_seconds() {
		as_root sstat -nPj "$job.extern" -o TRESUsageInTot |
			sed -E 's/.*cpu=..:(..):(..).*/10#\1 * 60 + 10#\2/'
	}
	has_grown() { (($(cpu_seconds) >= before + 3)); }
	local before grown=
	before=$(($(cpu_seconds)))
	login alice 'ulimit -t 4; (while :; do :; done); until rm go; do sleep 1; done' &>/dev/null 3>&- &
	wait_for 60 has_grown && grown=yes
	as_user alice touch go
	wait $!
	[[ $grown ]]
}

@test "a memory hog is killed" {
	run login alice 'exec 2>&1
		dd if=/dev/zero of=/dev/null bs=100M count=1 2>/dev/null; echo small $?
		dd if=/dev/zero of=/dev/null bs=400M count=1 2>/dev/null; echo large $?'
	[[ $output == *"small 0"*"large 137" ]]
}

@test "a detached process and an ssh -N end with the job" {
	login alice 'setsid -f sleep 4321 >/dev/null 2>&1'
	run as_root 'cat /proc/$(pgrep -fx "sleep 4321")/cgroup'
	is_in_job "$job" || { as_root 'kill $(pgrep -fx "sleep 4321")' && false; }
	timeout 120 ssh -F "$SLURM_GUARD_SSH" -N -o PermitLocalCommand=yes \
		-o "LocalCommand=touch $BATS_TEST_TMPDIR/up" alice@node1 3>&- &
	wait_for 60 test -e "$BATS_TEST_TMPDIR/up"
	await 60 'pgrep -u alice sshd'
	clear_queue
	local ended=0
	wait $! || ended=$?
	((ended == 255))
	await 30 '! pgrep -fx "sleep 4321"'
}
