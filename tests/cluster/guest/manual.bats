#!/usr/bin/env bats
# shellcheck disable=SC2016 # the node expands these
# An admin who follows the manual, with each command taken from its page.

# shellcheck source=tests/cluster/guest/login.bash
. "$BATS_TEST_DIRNAME/login.bash"

follow() { example "$@" | as_root bash -e; }

setup() {
	only_ours
	logins_end
}

teardown_file() {
	as_root 'gpasswd -d carol sudo; rm -f /etc/cron.d/system'
	logins_end
}

@test "the README's steps switch both halves on, and off again" {
	long_case
	as_root 'rm /etc/slurm/job_submit_backfill.conf; gpasswd -a carol sudo'
	follow README.md 'cp -n'
	restart_slurm
	run follow README.md ExemptGroups
	[[ $status == 0 && $output == *' 0 failed, 0 skipped'* ]]
	is_refused bob 'you have no job running'
	[[ $(login carol nproc) == 4 ]]

	as_root 'sed -i /pam_slurm_cgroup/d /etc/pam.d/*'
	edit_conf slurm.conf /^JobSubmitPlugins/d
	restart_slurm
	[[ $(login bob systemd-run -q --user --scope nproc) == 4 ]]
	[[ $(as_user bob sbatch --test-only -t 0 --wrap true 2>&1) == *'to start at'* ]]
}

@test "a roll-out in log mode refuses nobody, and the log shows whom it would" {
	local job
	example docs/install.md Mode=log | put /etc/security/slurm_cgroup.conf
	follow docs/install.md pam.d-sshd
	[[ $(login bob nproc) == 4 ]]
	await 30 "$(quoted docs/install.md journalctl) | grep -q 'user bob: would be refused: you'"

	as_root 'loginctl enable-linger bob; systemctl start user@1001'
	as_root 'sed -i s/Mode=log/Timeout=30/ /etc/security/slurm_cgroup.conf'
	as_root "$(quoted docs/install.md 'restart user@' | sed s/UID/1001/)"
	as_root '! systemctl is-active user@1001'
	is_refused bob 'you have no job running'
	logged "$(example docs/logins.md 'user bob' | grep bob)"

	job=$(start_job alice -w node1)
	as_root "$(quoted docs/troubleshooting.md 'ps -C')" | grep "$job.extern"
	as_root ls "/var/spool/slurmd/$(quoted docs/troubleshooting.md NODE_ | sed "s/NODE_JOB/node1_$job/")"
}

@test "moving over from pam_slurm_adopt keeps running jobs open to their owners" {
	long_case
	local job
	adopt_on
	job=$(start_job alice -w node1)
	settings
	as_root sed -i /pam_slurm_adopt/d /etc/pam.d/sshd
	follow docs/install.md pam.d-sshd
	lands_in "$job"
}

@test "su to oneself leaves the job, unless its stack has the two lines" {
	local job password
	job=$(start_job alice -w node1)
	password=$(<"${SLURM_GUARD_SSH%/*}/password")
	module_on
	settings
	[[ $(login alice su alice -c nproc <<<"$password" 2>/dev/null) == 4 ]]
	guard_service su
	run login alice "su alice -c 'cat /proc/self/cgroup'" <<<"$password"
	output=${output#Password: }
	is_in_job "$job"
}

@test "with the manual's exemption, system accounts keep their cron entries" {
	long_case
	settings "$(example docs/logins.md ExemptUIDsBelow)"
	guard_service cron
	echo '* * * * * munge touch /tmp/by-munge' | put /etc/cron.d/system
	await 150 test -e /tmp/by-munge
}
