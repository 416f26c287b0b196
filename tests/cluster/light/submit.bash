# shellcheck shell=bash
# shellcheck disable=SC2154 # bats sets output and status
# What the submit*.bats files share.

bats_require_minimum_version 1.5.0
# shellcheck source=scripts/lib.sh
. /src/scripts/lib.sh

policy_file=/etc/slurm/job_submit_backfill.conf
controller_log=/var/log/slurm/slurmctld.log

as() {
	local user=$1
	shift
	setpriv --reuid "$user" --regid "$user" --init-groups env -C /tmp "$@" 3>&-
}

# cluster POLICY [LINE]...
cluster() {
	printf '%s\n' "$1" >"$policy_file"
	shift
	/src/scripts/cluster/light start "$@"
}

stop_cluster() {
	/src/scripts/cluster/light stop
	rm -f "$policy_file" /etc/slurm/gres.conf
}

logged() { grep -c "job_submit/backfill: .*$1" "$controller_log" || true; }
logged_more_than() { (($(logged "$1") > $2)); }

# policy LINE...: replaces the policy and waits for the controller to load it.
policy() {
	local loads
	loads=$(logged loaded)
	printf '%s\n' "$@" >"$policy_file"
	wait_for 30 logged_more_than loaded "$loads"
}

queue_is_empty() { [[ -z $(squeue -ha) ]]; }

empty_queue() {
	squeue -hao %A | xargs -r scancel
	wait_for 60 queue_is_empty
}

# batch OPTION...: submits $script as $user, and sets job, output and status.
batch() {
	run as "${user:-alice}" sbatch -o /tmp/%j.out "$@" --wrap "${script:-true}"
	echo "$output"
	job=$(sed -n 's/^Submitted batch job //p' <<<"$output")
}

held() {
	batch --hold "$@"
	[[ $job ]]
}

# has FIELD=VALUE...: of the last job, in every component or task.
has() {
	local pair found
	for pair; do
		found=$(scontrol -o show job "$job" | tr ' ' '\n' | grep "^${pair%%=*}=" | sort -u)
		[[ $found == "$pair" ]] || die "expected $pair, found: $found"
	done
}

# gets 'FIELD=VALUE...' OPTION...: a job with these options is accepted with these fields.
gets() {
	local fields
	read -ra fields <<<"$1"
	shift
	held "$@"
	has "${fields[@]}"
}

says() { [[ $output == *"$1"* ]] || die "expected '$1' in: $output"; }
says_nothing() { [[ $output == "Submitted batch job $job" ]] || die "expected no notice: $output"; }

# refused WORDS OPTION...
refused() {
	local words=$1
	shift
	batch --hold "$@"
	((status != 0)) || die "accepted: $*"
	says "$words"
}

is_over() { ! scontrol -o show job "$job" | grep -qE 'JobState=(PENDING|RUNNING|CO[A-Z]*ING)'; }

# runs OPTION...: the job starts and its script, by default one step, succeeds.
runs() {
	script=${script:-srun true} batch "$@"
	[[ $job ]]
	wait_for 60 is_over || die "not over: $(scontrol show job "$job" && tail "/tmp/$job.out" "$controller_log")"
	cat "/tmp/$job.out" || true
	has JobState=COMPLETED
}

# Before 23.02 the controller cannot tell scontrol why an update was refused; its log can.
update_refused() {
	local words=$1
	shift
	run ! as alice scontrol update "JobId=$job" "$@"
	[[ $SLURM_GUARD_RELEASE == 22.05 ]] || says "$words"
	grep -q "update of job $job: refused: .*$words" "$controller_log"
}
