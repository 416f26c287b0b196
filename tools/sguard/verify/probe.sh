# shellcheck shell=sh
# What "sguard verify" tries on the node. It is built into sguard and sent to sh, so the node needs
# no part of the kit. Each function prints facts on one line; judge.c draws the conclusions.

PATH=/usr/bin:/bin:$PATH
export LC_ALL=C
unset OMP_NUM_THREADS OMP_THREAD_LIMIT

probe_job() { echo "${SLURM_JOB_ID:-0} ${SLURM_CPUS_ON_NODE:-0} ${SLURM_GPUS_ON_NODE:-0}"; }

# [PID]: its lines of /proc/PID/cgroup.
probe_cgroups() { tr '\n' ' ' <"/proc/${1:-self}/cgroup"; }

# The CPUs that a process gets when it asks for all, and how many there are.
probe_cpus() {
	echo "$(taskset -c "$(cat /sys/devices/system/cpu/online)" nproc)" \
		"$(getconf _NPROCESSORS_ONLN)"
}

# The MaxWall of the job's association, its QOS and its partition's QOS, in minutes, or "unknown".
probe_walls() {
	qos=$SLURM_JOB_QOS
	for word in $(scontrol show partition "$SLURM_JOB_PARTITION"); do
		case $word in QoS=*) qos=$qos,${word#*=} ;; esac
	done
	limits=$(scontrol show assoc_mgr flags=assoc,qos users="$(id -un)" \
		accounts="$SLURM_JOB_ACCOUNT" qos="$qos") || printf unknown
	for word in $limits; do
		case $word in MaxWallPJ=[0-9]*) printf ' %s ' "${word#*=}" ;; esac
	done
}

# How many GPU device files open, how many the device cgroup denies, and how many there are.
probe_gpus() {
	set -- /dev/nvidia[0-9]*
	[ -e "$1" ] || set -- /dev/dri/renderD*
	[ -e "$1" ] || set --
	opened=0 denied=0
	for device; do
		case $( (: <>"$device") 2>&1) in
		'') opened=$((opened + 1)) ;;
		*'Operation not permitted'*) denied=$((denied + 1)) ;;
		esac
	done
	echo "$opened $denied $#"
}

# MEGABYTES: the exit status of a process that fills that much memory.
probe_memory() {
	dd if=/dev/zero of=/dev/null bs="$1M" count=1 iflag=fullblock status=none
	echo $?
}

# What keeps the user's manager down. One that merely is not running starts when the user lingers.
manager_barrier() {
	case $(systemctl show --property=LoadState,ActiveState,DropInPaths "user@$(id -u).service") in
	*ActiveState=active* | *ActiveState=*ing*) echo unreachable ;;
	*LoadState=masked*) echo masked ;;
	*/50-slurm-guard.conf*) [ -e "/run/slurm-guard/$(id -u)/fenced" ] && echo fenced || echo down ;;
	*) echo down ;;
	esac
}

# The cgroups of a process that the user's systemd manager starts, or why there is none.
probe_manager() {
	command -v systemd-run >/dev/null || {
		echo absent
		return
	}
	export XDG_RUNTIME_DIR="${XDG_RUNTIME_DIR:-/run/user/$(id -u)}"
	unit=sguard-verify-$$.service
	timeout 20 systemd-run --user --quiet --collect --unit="$unit" sleep 30 2>/dev/null
	case $? in
	0)
		pid=$(systemctl --user show --property=MainPID --value "$unit")
		probe_cgroups "${pid:-0}"
		systemctl --user --no-block stop "$unit"
		;;
	124) echo silent ;;
	125 | 126 | 127) echo unrunnable ;;
	*) manager_barrier ;;
	esac
}
