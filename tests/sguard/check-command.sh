#!/bin/bash
# check's options, output and exit codes, and that no rule lacks its tests or its manual.
# shellcheck disable=SC2016 # the cases are expanded when they run
# shellcheck source=tests/sguard/rules.bash
. "${top_srcdir:?}/tests/sguard/rules.bash"

spares nothing ':'
shows "0 errors and 0 warnings for Slurm $installed"

two='set_key $cgroup ConstrainCores=no AllowedRAMSpace=90'
trips 'cores-unconstrained ram-share-low' "$two"
shows '1 error and 1 warning'
finds cores-unconstrained --errors-only
finds ram-share-low --ignore cores-unconstrained
finds '' --ignore cores-unconstrained,backfill-off --ignore ram-share-low
run "$sguard" check --root . --json
exits 1
shows '"name": "cores-unconstrained"'
shows '"file": "/etc/slurm/cgroup.conf"'
shows "\"line\": $(grep -n ^ConstrainCores "$cgroup" | cut -d: -f1),"
shows '"write": "ConstrainCores=yes"'
shows '"severity": "skipped"'

# Where slurm.conf is.
trips cores-unconstrained 'set_key $cgroup ConstrainCores=; mkdir -p run/slurm; mv etc/slurm run/slurm/conf'
shows /run/slurm/conf/cgroup.conf
spares nothing 'mv etc/slurm etc/site; options=(--slurm-conf /etc/site/slurm.conf)'
spares nothing 'mv etc/slurm etc/site; ln -s /etc/site etc/slurm'
fresh
mv ../tree '../tr[e]e {a,b}'
finds '' --root '../tr[e]e {a,b}'
lacks 'Not checked (hardware)'

# One mistake on many lines does not bury the rest, and text from files stays text.
spoil 'add $slurm NodeName=x{1..25}'
run "$sguard" check --root .
shows '... and 15 more of real-memory-unset'
shows '25 errors'
spoil "add \$slurm \$'NodeName=a\\e[2Jb'"
run "$sguard" check --root .
lacks $'\e'

refuses() {
	run "$sguard" check "${@:2}"
	exits 2
	shows "$1"
}
fresh
refuses "no finding is named 'typo'" --root . --ignore typo
refuses "unknown option '--bogus'" --bogus
refuses '--root needs a value' --root
refuses 'takes no argument' "$slurm"
refuses 'cannot use nowhere as the root' --root nowhere
refuses 'slurm.conf: No such file' --root dev
refuses "has no node 'node3'" --root . --node node3
refuses "'latest' is no Slurm version" --root . --slurm-version latest
add "$slurm" NodeName=x{1..20}'n[1-60000]'
refuses 'more than 1000000 nodes' --root .

# Without a temporary folder the other rules still run, and with one nothing is left in it.
fresh
TMPDIR=$work/none finds ''
shows 'Not checked (keys): cannot create'
mkdir "$work/tmp"
TMPDIR=$work/tmp finds ''
rmdir "$work/tmp" || flunk 'files were left behind'

# bf-queue-too-long needs a controller: tests/unit/test_check.c has its cases.
cases=$(cat "$top_srcdir"/tests/sguard/check-*.sh)
output=
for name in $("$sguard" check --list | awk 'NR > 1 { print $2 }'); do
	grep -q "^| \`$name\` " "$top_srcdir/docs/check.md" || flunk "docs/check.md lacks $name"
	grep -qF -- "${name//-/\\-}" "$top_srcdir/man/sguard-check.8" || flunk "the man page lacks $name"
	[[ $name != bf-queue-too-long ]] || continue
	grep -Eq "^trips ('[a-z -]*)?$name" <<<"$cases" || flunk "nothing trips $name"
	grep -q "^spares $name " <<<"$cases" || flunk "$name has no near miss"
done

# What another user may not read is not invalid.
fresh
put "$settings" Mode=enforce
put etc/slurm/more.conf KillWait=9
add "$slurm" 'Include more.conf'
chmod 0 "$policy" "$settings" etc/slurm/more.conf etc/pam.d/common-session
cp "$sguard" "$work/sguard"
chmod 755 "$work"
user=()
((EUID != 0)) || user=(setpriv --reuid 65534 --regid 65534 --clear-groups)
run "${user[@]}" "$work/sguard" check --root .
exits 0
for gap in policy settings include login; do shows "Not checked ($gap)"; done

run "$sguard" --help
shows '-V, --version'
version=$("$sguard" --version)

# Each command is completed, and so is each of its options, which its man page explains.
# shellcheck source=completion/sguard
. "$top_srcdir/completion/sguard"
completes() {
	COMP_WORDS=("$sguard" "$@") COMP_CWORD=$#
	_sguard "$sguard" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}" || true
	output=" ${COMPREPLY[*]} "
}
for command in $("$sguard" --help | awk '/^  [a-z]/ { print $1 }'); do
	run "$sguard" "$command" --json --version
	exits 0
	shows "$version"
	completes "${command:0:2}"
	shows " $command "
	completes "$command" --
	shows ' --json '
	shows ' --version '
	[[ -e $top_srcdir/man/sguard-$command.8 ]] || continue
	output=$(sed 's/\\-/-/g' "$top_srcdir/man/sguard"{,"-$command"}.8)
	for option in "${COMPREPLY[@]}"; do shows "$option"; done
done
completes check --ignore backfill-off,cron
shows ' backfill-off,cron-escape '
completes init et
shows ' etc '

# The example in the manual is what the command prints.
spoil 'put $cgroup Constrain{Cores,RAMSpace,SwapSpace}=yes ConstrainDevices=no'
run "$sguard" check --root .
shows "$(grep -A 2 -m 1 '^/etc/slurm/cgroup.conf:' "$top_srcdir/docs/check.md")"

finish
