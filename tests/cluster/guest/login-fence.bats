#!/usr/bin/env bats
# shellcheck disable=SC2016 # the node expands these
# systemd's user manager as a way out of the job, and who keeps the stock one.

# shellcheck source=tests/cluster/guest/login.bash
. "$BATS_TEST_DIRNAME/login.bash"

setup_file() {
	logins_begin
	job=$(start_job alice -c 1 -w node1)
	export job
}

teardown_file() { logins_end; }

teardown() {
	guard_service sshd
	settings
	stop_managers
}

# Prints the CPUs of each command that the user manager starts, and tries to move the shell there.
ESCAPE='export XDG_RUNTIME_DIR=/run/user/$UID
	systemd-run -q --user --scope nproc 2>/dev/null
	systemd-run -q --user --pipe nproc 2>/dev/null
	busctl call org.freedesktop.systemd1 /org/freedesktop/systemd1 org.freedesktop.systemd1.Manager \
		AttachProcessesToUnit ssau user@$UID.service "" 1 $$ 2>/dev/null; true'

has_stock_manager() { [[ $(login "$1" systemd-run -q --user --scope nproc) == 4 ]]; }

@test "/run/user/UID works, and goes after logout" {
	as_root rm /etc/security/slurm_cgroup.conf
	run login alice 'echo kept >$XDG_RUNTIME_DIR/file; sleep 3; cat /run/user/1000/file'
	[[ $output == kept ]]
	[[ ${SLURM_GUARD_FULL-} != 1 ]] || await 60 test ! -e /run/user/1000
}

@test "systemd-run --user and lingering give no way out" {
	as_root 'rm /etc/security/slurm_cgroup.conf; loginctl enable-linger alice'
	await 60 test -d /run/user/1000
	run login alice "$ESCAPE; nproc"
	[[ $output == 1 ]]
}

@test "a manager that predates the fence is restarted, even if it resists" {
	only_ours
	module_off
	as_root loginctl enable-linger alice
	login alice "systemd-run -q --user sh -c 'trap \"\" TERM; exec sleep 5432'"
	await 30 'pgrep -fx "sleep 5432"'
	module_on
	run login alice "$ESCAPE; touch \$XDG_RUNTIME_DIR/file && nproc"
	[[ $output == 1 ]]
	logged "restarted user@1000.service behind the fence"
	as_root '! pgrep -fx "sleep 5432"'
}

@test "exempt users and log mode keep the stock manager" {
	only_ours
	settings ExemptUsers=bob
	has_stock_manager bob
	[[ ${SLURM_GUARD_FULL-} != 1 ]] || await 60 test ! -e /run/user/1001
	settings Mode=log
	has_stock_manager alice
	logged "user alice: would be confined: job $job"
	logged "uid 1000 is not exempt, and would get no systemd user manager"
}

@test "a missing fence program leaves root its manager, and an unloaded fence admits nobody" {
	only_ours
	long_case
	local program=/usr/libexec/slurm-guard/user-manager
	local drop_in=/usr/lib/systemd/system/user@.service.d/50-slurm-guard.conf
	as_root mv $program /root
	run has_stock_manager root
	as_root mv /root/user-manager $program
	((status == 0))

	as_root "mv $drop_in /root && systemctl daemon-reload"
	run is_refused alice ""
	as_root "mv /root/${drop_in##*/} $drop_in && systemctl daemon-reload"
	((status == 0))
	logged "an admin must run 'systemctl daemon-reload'"
}
