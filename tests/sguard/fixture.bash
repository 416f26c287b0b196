# shellcheck shell=bash
# A copied tree of a faultless GPU node that is also the controller, and ways to spoil it.
# The node has two sockets of two cores with two threads, 16,000 MB and a GPU on each socket.
set -euo pipefail
sguard=${top_builddir:?}/sguard
conf=${top_srcdir:?}/conf
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
failures=0

# shellcheck disable=SC2034 # for the tests
{
	slurm=etc/slurm/slurm.conf cgroup=etc/slurm/cgroup.conf gres=etc/slurm/gres.conf
	policy=etc/slurm/job_submit_backfill.conf settings=etc/security/slurm_cgroup.conf
	pam=etc/pam.d/sshd sshd=etc/ssh/sshd_config plugins=usr/lib64/slurm
	units=usr/lib/systemd/system
}

# put FILE [LINE]...: writes a file, and the folders above it.
put() {
	[[ -d ${1%/*} ]] || mkdir -p "${1%/*}"
	printf '%s\n' "${@:2}" >"$1"
}

add() { printf '%s\n' "${@:2}" >>"$1"; }

# swap FILE OLD NEW: replaces text, which must be there.
swap() {
	local text
	text=$(<"$1")
	[[ $text == *"$2"* ]] || { echo "fixture: no '$2' in $1" && exit 99; }
	printf '%s\n' "${text/"$2"/"$3"}" >"$1"
}

# set_key FILE KEY=VALUE...: in place of that key's lines. "KEY=" only removes them.
set_key() {
	local pair
	for pair in "${@:2}"; do
		sed -i "/^${pair%%=*}=/d" "$1"
		[[ $pair == *= ]] || add "$1" "$pair"
	done
}

# plugin NAME X.Y.Z: a shared object that claims to be built for that Slurm.
plugin() {
	local major minor micro
	IFS=. read -r major minor micro <<<"$2"
	echo "const unsigned plugin_version = $((major << 16 | 10#$minor << 8 | micro));" |
		${CC:-cc} -shared -fPIC -xc - -o "$plugins/$1.so"
}

make_hardware() {
	local cpu dir gpu bus
	put sys/devices/system/cpu/online 0-7
	for cpu in {0..7}; do
		dir=sys/devices/system/cpu/cpu$cpu/topology
		put "$dir/physical_package_id" $((cpu % 4 / 2))
		put "$dir/core_id" $((cpu % 2))
		put "$dir/thread_siblings" "$(printf %x $((0x11 << cpu % 4)))"
		put "$dir/core_siblings" "$(printf %x $((0x33 << cpu % 4 / 2 * 2)))"
	done
	put proc/meminfo 'MemTotal:       16384000 kB' 'SwapTotal:       1048576 kB'
	put dev/null
	for gpu in 0 1; do
		bus=0000:$((gpu + 1))0:00.0
		put dev/nvidia$gpu
		put "proc/driver/nvidia/gpus/$bus/information" $'Model: \t\t NVIDIA A100-SXM4-80GB' \
			$'Device Minor: \t '$gpu
		put "sys/bus/pci/devices/$bus/local_cpulist" \
			$((2 * gpu))-$((2 * gpu + 1)),$((2 * gpu + 4))-$((2 * gpu + 5))
	done
	put dev/nvidiactl
	put sys/fs/cgroup/cgroup.controllers 'cpuset cpu io memory pids'
}

# Debian's stack, cut down to the lines that matter.
make_login() {
	put $pam '@include common-auth' 'account required pam_nologin.so' '@include common-account' \
		'session [success=ok ignore=ignore module_unknown=ignore default=bad] pam_selinux.so close' \
		'@include common-session' 'session required pam_limits.so # limits'
	put etc/pam.d/common-auth 'auth [success=1 default=ignore] pam_unix.so' \
		'auth requisite pam_deny.so' 'auth required pam_permit.so'
	put etc/pam.d/common-account 'account [success=1 new_authtok_reqd=done default=ignore] pam_unix.so' \
		'account requisite pam_deny.so' 'account required pam_permit.so'
	put etc/pam.d/common-session 'session required pam_unix.so' '-session optional pam_systemd.so'
	put $sshd 'Include sshd_config.d/*.conf' 'KbdInteractiveAuthentication no' 'UsePAM yes'
	put etc/group root:x:0: sudo:x:27:ann
	put usr/lib64/security/pam_deny.so
	put usr/lib64/security/pam_slurm_cgroup.so
	put $units/user@.service '[Service]'
	put $units/user@.service.d/50-slurm-guard.conf '[Service]'
}

make_good_tree() {
	mkdir -p "$work/good"/{etc/slurm,"$plugins"}
	cd "$work/good"
	put etc/hostname node1.example.org
	make_hardware
	make_login
	cat "$conf/pam.d-sshd" >>$pam
	cat "$conf/slurm.conf" >$slurm
	cat "$conf/cgroup.conf" >$cgroup
	cat "$conf/job_submit_backfill.conf" >$policy
	set_key $slurm SlurmctldHost=node1 \
		'NodeName=node[1-2] Sockets=2 CoresPerSocket=2 ThreadsPerCore=2 RealMemory=15000 Gres=gpu:a100:2'
	put $gres 'Name=gpu Type=a100 File=/dev/nvidia0 Cores=0-1' 'Name=gpu Type=a100 File=/dev/nvidia1 Cores=2-3'
	installed=$("$sguard" check --root . | sed -n '$s/.* //p') || true
	plugin auth_none "$installed"
	plugin job_submit_backfill "$installed"
	touch "$plugins"/{auth_munge,cgroup_v{1,2},job_submit_lua,jobacct_gather_cgroup,proctrack_{cgroup,linuxproc}}.so \
		"$plugins"/{accounting_storage_slurmdbd,sched_{backfill,builtin},select_{cons_tres,linear},task_{affinity,cgroup}}.so
}

# Goes into a new copy of the good tree.
fresh() {
	cd "$work"
	rm -rf tree out
	cp -a good tree
	cd tree
}

# run COMMAND...: sets output and status.
run() {
	status=0
	output=$("$@" 2>&1) || status=$?
}

flunk() {
	printf 'FAIL at %s:%s: %s\n%s\n\n' "${BASH_SOURCE[-1]##*/}" "${BASH_LINENO[-2]}" "$1" "$output"
	failures=$((failures + 1))
}

# shows TEXT: the last output has this text.
shows() { [[ $output == *"$1"* ]] || flunk "no '$1' in the output"; }
lacks() { [[ $output != *"$1"* ]] || flunk "'$1' is in the output"; }
exits() { ((status == $1)) || flunk "exit status $status, not $1"; }

# finds 'NAME...' [OPTION]...: check reports these findings, in this order, and no others.
finds() {
	local names
	run "$sguard" check --root . "${@:2}"
	names=$(sed -En 's/^\/[^ ]*: (error|warning): //p' <<<"$output" | xargs)
	[[ $names == "$1" ]] || flunk "found '$names', not '$1'"
	if [[ $1 ]]; then exits 1; else exits 0; fi
}

finish() { ((failures == 0)); }

make_good_tree
