# shellcheck shell=bash
# Shared by the tests that run against scripts/cluster/guest, and by scripts/demo.
# As with ssh, a COMMAND's words are joined and read by a shell on the node.
# Prefix a call with node=2 to act on the second node.

# shellcheck source=scripts/lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/../../../scripts/lib.sh"
: "${SLURM_GUARD_SSH:?run this through scripts/cluster/guest}"

guest_ssh() { ssh -F "$SLURM_GUARD_SSH" "$@"; }

# as_root COMMAND...: through the sshd that has no PAM. Quick, as it reuses one connection.
as_root() { guest_ssh "root${node:-1}" "$@"; }

# on_every_node FUNCTION ARG...
on_every_node() {
	local node
	for ((node = 1; node <= SLURM_GUARD_NODES; node++)); do
		"$@" || return
	done
}

# as_user USER COMMAND...: as that user but with no login, as if from a login node.
as_user() {
	local command=${*:2}
	as_root "cd ~$1 && HOME=~$1 USER=$1 LOGNAME=$1" \
		"setpriv --reuid $1 --regid $1 --init-groups bash -c ${command@Q}"
}

# login USER [SSH_OPTION]... COMMAND...: a real login by key, through the stock sshd and PAM.
login() { guest_ssh -o BatchMode=yes "$1@node${node:-1}" "${@:2}"; }

# login_by password|keyboard-interactive USER COMMAND...
login_by() {
	SSH_ASKPASS=${SLURM_GUARD_SSH%/*}/askpass SSH_ASKPASS_REQUIRE=force guest_ssh \
		-o "PreferredAuthentications=$1" -o NumberOfPasswordPrompts=1 \
		"$2@node${node:-1}" "${@:3}"
}

# put FILE [MODE]: writes standard input to a file on the node.
put() { as_root "mkdir -p '${1%/*}' && cat >'$1' && chmod ${2:-644} '$1'"; }

# await SECONDS COMMAND...: repeats COMMAND as root on the node until it succeeds.
await() {
	as_root "until ${*:2}; do ((SECONDS < $1)) || exit 1; sleep 0.2; done" || {
		echo "still false after $1 s: ${*:2}" >&2
		return 1
	}
}

# submit USER [SBATCH_OPTION]...: queues a job that only sleeps, and prints its id.
submit() { as_user "$1" sbatch --parsable -o /dev/null "${@:2}" "--wrap 'exec sleep infinity'"; }

# await_job ID: until the job's script runs, which is after its extern step is up.
await_job() {
	await 120 "[[ \$(squeue -hj $1 -o %T) == RUNNING ]]" || return
	local node
	node=$(as_root squeue -hj "$1" -o %B | sed -n '1s/^node//p')
	await 120 "grep -qszxE 'SLURM_(ARRAY_)?JOB_ID=$1' /proc/[0-9]*/environ"
}

# start_job USER [SBATCH_OPTION]...: submits, waits until the job runs and prints its id.
# Unless the options say otherwise it gets 30 minutes and 200 MB.
start_job() {
	local id memory=(--mem 200M)
	[[ $* != *--mem* ]] || memory=()
	id=$(submit "$1" -t 30 "${memory[@]}" "${@:2}") && await_job "$id" && echo "$id"
}

# clear_queue: cancels every job and waits until all are gone.
clear_queue() {
	# shellcheck disable=SC2016 # expanded on the node
	await 120 'jobs=$(squeue -ho %F) && { [[ -z $jobs ]] || { scancel -Q $jobs; false; }; }'
}

module_off() { on_every_node as_root cp /stock/pam.d/sshd /etc/pam.d/sshd; }

append_pam_lines() { as_root 'cat /stock/pam.d/sshd - >/etc/pam.d/sshd' <"$top/conf/pam.d-sshd"; }

module_on() { on_every_node append_pam_lines; }

# module_settings [LINE]...: the whole of slurm_cgroup.conf. The Timeout allows for emulation.
module_settings() {
	on_every_node as_root "printf '%s\\n' Timeout=30 ${*@Q} >/etc/security/slurm_cgroup.conf"
}

# The stock stack with SchedMD's own module, as its manual says to add it.
adopt_on() {
	module_off
	on_every_node as_root 'echo "account required pam_slurm_adopt.so" >>/etc/pam.d/sshd'
}

# edit_conf FILE SED_SCRIPT: edits a file of /etc/slurm on every node.
edit_conf() { on_every_node as_root sed -Ei "${2@Q}" "/etc/slurm/$1"; }

restart_slurm() { on_every_node as_root guest-restart-slurm; }

# restore_conf: puts /etc/slurm back as it was at boot, restarting Slurm if it had changed.
restore_conf() {
	on_every_node as_root diff -rq /stock/slurm /etc/slurm >/dev/null && return
	on_every_node as_root 'rm -r /etc/slurm && cp -a /stock/slurm /etc' && restart_slurm
}

needs_two_nodes() { ((SLURM_GUARD_NODES == 2)) || skip 'needs --nodes 2'; }

long_case() { [[ ${SLURM_GUARD_FULL:-} == 1 ]] || skip 'long; set SLURM_GUARD_FULL=1'; }
