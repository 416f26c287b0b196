#!/usr/bin/env bats
# sguard verify against real limits: it passes when they hold, and names the one that does not.

load helpers

setup_file() { clear_queue; }

setup() {
	module_settings
	module_on
	# logind keeps the last test's manager, or its fence, for ten seconds after logout.
	as_root systemctl stop user@1000.service
}

teardown() {
	clear_queue
	as_root '[[ -e /tmp/init ]]' || return 0
	forget_cluster
	as_root rm -rf /tmp/init /etc/cron.allow /etc/at.allow
	restore_conf
}

# slurmctld will not start on the state of a cluster with another name.
forget_cluster() {
	on_every_node as_root systemctl stop slurmd slurmctld
	as_root 'rm -rf /var/spool/slurmctld/*'
}

teardown_file() {
	module_off
	restore_conf
}

# verify STATUS [ARG]...: leaves the JSON in $output.
verify() {
	run as_root sguard verify --json --user alice "${@:2}"
	echo "$output"
	[[ $status == "$1" && -z $(as_root squeue -ht pending,running) ]] &&
		await 60 '! squeue -h | grep -q .'
}

# results: the proofs that did not pass, as "proof:result" words.
results() {
	jq -r '[.proofs[] | select(.result != "passed") | "\(.proof):\(.result)"] | join(" ")' <<<"$output"
}

# only_fail PROOF...
only_fail() { verify 1 && [[ $(results) == "${*/%/:failed}" ]]; }

check_says() {
	run as_root sguard check
	echo "$output"
	((status == 1))
	for cause; do [[ $output == *"$cause"* ]] || return; done
}

# switch_off KEY...: in the configuration that the node booted with.
switch_off() {
	local key
	on_every_node as_root 'cp /stock/slurm/*.conf /etc/slurm'
	for key; do
		edit_conf '*.conf' "s/^($key)=yes/\\1=no/; /^$key=backfill/d"
	done
	restart_slurm
}

@test "a node set up from sguard init alone passes every proof and check" {
	module_off
	forget_cluster
	as_root 'rm /etc/slurm/*.conf /etc/security/slurm_cgroup.conf'
	as_root 'sguard init /tmp/init && cp -r /tmp/init/etc / && guest-restart-slurm'
	# Emulation is slow.
	as_root 'echo Timeout=30 >>/etc/security/slurm_cgroup.conf'
	verify 0
	[[ -z $(results) && $(jq '.proofs | length' <<<"$output") == 8 ]]
	[[ $output == *'systemd manager is fenced'* ]]
	as_root sguard check
	example=$(grep -F '| jq -e' "$BATS_TEST_DIRNAME/../../../docs/verify.md")
	[[ $(eval "as_root $example") == true ]]
}

@test "the module switched off fails exactly the ssh proofs" {
	long_case
	restore_conf
	module_off
	only_fail ssh-job ssh-manager ssh-end
	check_says login-unguarded
}

@test "a stock stack with pam_slurm_adopt is reported as leaking" {
	restore_conf
	adopt_on
	verify 1
	# On cgroup v1 logind takes the login's memory and devices, but the job's end still finds it.
	declare -A expected=([v1]='' [v2]=' ssh-end:failed')
	[[ $(results) == "ssh-job:failed ssh-manager:failed${expected[$SLURM_GUARD_CGROUP]}" ]]
	[[ $output == *'the login leaks out of the job, to /user.slice/'* ]]
	check_says pam_systemd
}

@test "the module without its fence fails only the user manager's proof" {
	long_case
	restore_conf
	module_settings UserManager=stock
	only_fail ssh-manager
}

@test "a manager that is merely down is skipped, and a masked one passes" {
	long_case
	restore_conf
	module_settings UserManager=stock
	as_root "sed -i /pam_systemd/s/^/#/ /etc/pam.d/common-session"
	run as_root sguard verify --json --user alice
	down=$(results)
	as_root systemctl mask --runtime user@1000.service
	run as_root sguard verify --json --user alice
	as_root systemctl unmask --runtime user@1000.service
	as_root "sed -i /pam_systemd/s/^#// /etc/pam.d/common-session"
	[[ $down == ssh-manager:skipped && -z $(results) && $output == *'manager is masked'* ]]
}

@test "a stack that turns everyone away fails, and an exempt user is skipped" {
	long_case
	restore_conf
	module_settings ExemptUsers=alice
	verify 0
	[[ $(results) == 'ssh-job:skipped ssh-manager:skipped ssh-end:skipped' ]]
	[[ $output == *'ExemptUsers exempts alice'* ]]

	module_settings NoSuchKey=1
	verify 1
	[[ $(results) == 'ssh-job:failed ssh-manager:skipped ssh-end:skipped' ]]
}

@test "a login that joins the user's bigger job proves nothing, and that job is left alone" {
	long_case
	restore_conf
	id=$(start_job alice -c 2)
	run as_user alice sguard verify --json
	[[ $status == 0 && $(results) == 'ssh-job:skipped ssh-manager:skipped ssh-end:skipped' ]]
	[[ $(as_root "squeue -ht pending,running -o '%i %T'") == "$id RUNNING" ]]
}

@test "another node is verified from this one" {
	needs_two_nodes
	restore_conf
	verify 0 node2
	[[ -z $(results) ]]
	node=2 as_root cp /stock/pam.d/sshd /etc/pam.d
	verify 1 node2
}

@test "with Slurm's four switches off together, their four proofs fail" {
	switch_off JobSubmitPlugins ConstrainCores 'Constrain(RAM|Swap)Space' ConstrainDevices
	only_fail time cpus memory gpu-other
	check_says JobSubmitPlugins ConstrainCores ConstrainRAMSpace ConstrainDevices
}

@test "ConstrainCores off fails only the CPU proof" {
	long_case
	switch_off ConstrainCores
	only_fail cpus
	check_says ConstrainCores
}

@test "ConstrainRAMSpace off, with ConstrainSwapSpace, fails only the memory proof" {
	long_case
	# Slurm applies a limit on memory plus swap to memory too, so alone it opens nothing.
	switch_off ConstrainRAMSpace
	verify 0
	switch_off ConstrainRAMSpace ConstrainSwapSpace
	only_fail memory
	check_says ConstrainRAMSpace
}

@test "ConstrainDevices off fails only the other GPU's proof" {
	long_case
	switch_off ConstrainDevices
	only_fail gpu-other
	check_says ConstrainDevices
}

@test "the plugin off fails only the time proof" {
	long_case
	switch_off JobSubmitPlugins
	only_fail time
	check_says JobSubmitPlugins
}

@test "a site that kills the whole step on an overrun passes" {
	long_case
	[[ $SLURM_GUARD_RELEASE != 22.05 ]] || skip 'OOMKillStep came later'
	switch_off
	as_root 'echo TaskPluginParam=OOMKillStep >>/etc/slurm/slurm.conf'
	restart_slurm
	verify 0
	[[ -z $(results) ]]
}
