# shellcheck shell=bash disable=SC2119,SC2120,SC2154,SC2016 # bats sets output and status; nodes expand the rest
# Shared by the login tests. SLURM_GUARD_PEER runs them on pam_slurm_adopt instead of our module:
# "stock" adds it to the stock stack, and "advised" also removes pam_systemd, as its manual says.

# shellcheck source=tests/cluster/guest/helpers.bash
. "$(dirname "${BASH_SOURCE[0]}")/helpers.bash"

ours() { [[ -z ${SLURM_GUARD_PEER-} ]]; }

only_ours() { ours || skip 'no such feature'; }

# said TEXT: our module's wording is in $output. The peer is judged only by what it does.
said() { ! ours || [[ $output == *"$1"* ]]; }

pam_lines() {
	if ours; then
		cat "$top/conf/pam.d-sshd"
	else
		echo 'account required pam_slurm_adopt.so service=*'
	fi
}

guard_service() { pam_lines | as_root "cat /stock/pam.d/$1 - >/etc/pam.d/$1"; }

# The full run proves that one binary serves every release, by using the oldest system's.
install_oldest_module() {
	"$top/scripts/cluster/sandbox" 22.05 true
	on_every_node copy_oldest_module
}

copy_oldest_module() {
	as_root 'install /dev/stdin /usr/lib/x86_64-linux-gnu/security/pam_slurm_cgroup.so' \
		<"$(find "$top/_build/22.05/stage" -name pam_slurm_cgroup.so)"
}

logins_begin() {
	clear_queue
	[[ ${SLURM_GUARD_FULL-} != 1 ]] || ! ours || install_oldest_module
	on_every_node guard_service sshd
	[[ ${SLURM_GUARD_PEER-} != advised ]] ||
		on_every_node as_root sed -i /pam_systemd/d /etc/pam.d/common-session
	settings
	stop_managers
}

logins_end() {
	on_every_node as_root 'cp -a /stock/pam.d /etc && rm -f /etc/security/slurm_cgroup.conf'
	clear_queue
	restore_conf
	stop_managers
}

stop_managers() { as_root 'loginctl disable-linger alice bob; systemctl stop user@{0,1000,1001}'; }

# settings [LINE]...: with a Timeout that allows for emulation.
settings() { on_every_node write_settings Timeout=30 "$@"; }

write_settings() { printf '%s\n' "$@" | put /etc/security/slurm_cgroup.conf 600; }

# cgroup_of ID: the job's extern step, as it appears in /proc/PID/cgroup.
cgroup_of() {
	as_root "grep -E '^0::.*extern|:cpuset:' /proc/$(stepd_of "$1")/cgroup" |
		sed 's/.*://; s|/slurm$|/user|'
}

stepd_of() { as_root "pgrep -f '^slurmstepd: .$1.extern.$'"; }

# is_in_job ID: $output, a copy of /proc/PID/cgroup, is inside that job's extern step.
is_in_job() {
	local step
	step=$(cgroup_of "$1")
	[[ $step ]] && grep -qE "^(0:|[0-9]+:cpuset):$step" <<<"$output"
}

# lands_in ID [USER]
lands_in() {
	run login "${2:-alice}" 'cat /proc/self/cgroup; echo "id=$SLURM_JOB_ID."'
	is_in_job "$1" && [[ $output == *"id=$1."* ]]
}

# is_refused USER REASON
is_refused() {
	run login "$1" echo admitted
	((status != 0)) && [[ $output != *admitted* ]] && said "$2"
}

logged() { await 30 "journalctl -n 300 | grep -qF -e ${1@Q}"; }

# compile SOURCE TARGET [OPTION]...: builds a test program and puts it on the node.
compile() {
	"$top/scripts/cluster/sandbox" "$SLURM_GUARD_RELEASE" \
		gcc -O2 -D_GNU_SOURCE -o "/build/${2##*/}" "$1" "${@:3}" -lpam
	put "$2" 755 <"$top/_build/$SLURM_GUARD_RELEASE/${2##*/}"
}
