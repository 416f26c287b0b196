# shellcheck shell=bash
# What the cluster tests of sq share.

bats_require_minimum_version 1.5.0
# shellcheck source=scripts/lib.sh
. /src/scripts/lib.sh

sq_cluster() {
	rm -f /etc/slurm/gres.conf
	/src/scripts/cluster/light start JobSubmitPlugins= "$@"
}

as() { setpriv --reuid "$1" --regid "$1" --init-groups "${@:2}"; }

# submit USER OPTION...: prints the id of a job that runs until it is ended, or runs its --wrap.
submit() {
	as "$1" sbatch --parsable -D /tmp -o /dev/null --mem=100 --wrap 'exec sleep infinity' "${@:2}"
}

job_has() { [[ $(squeue -h -t all -j "$1" -o "$2" | head -n 1) == "$3" ]]; }
await_state() { wait_for 60 job_has "$1" %T "$2"; }
await_reason() { wait_for 60 job_has "$1" %r "$2"; }

is_planned() { ! job_has "$1" %Y '(null)'; }
await_plan() { wait_for 60 is_planned "$1"; }

queue_is_empty() { [[ -z $(squeue -ah) ]]; }
queue_clear() {
	squeue -ah -o %F | xargs -r scancel
	wait_for 90 queue_is_empty
}

# same EXPECTED ACTUAL, which must not be empty.
same() { [[ $1 ]] && diff <(echo "$1") <(echo "$2"); }

# field FILTER ARGUMENT...: part of the JSON that sq prints for alice.
field() { as alice sq --json "${@:2}" | jq -rc "$1"; }

# on_terminal COLUMNS COMMAND: what the command, a line for the shell, prints on a terminal.
on_terminal() {
	python3 -c 'import pty, sys; pty.spawn(["sh", "-c", sys.argv[1]])' \
		"export TERM=xterm; stty cols $1; $2" </dev/null | tr -d '\r'
}

# refuses STATUS MESSAGE ARGUMENT...: sq prints that one line, and nothing else.
refuses() {
	local text status=0
	text=$(as alice sq "${@:3}" 2>&1) || status=$?
	same "$1 sq: $2" "$status $text"
}
