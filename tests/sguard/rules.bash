# shellcheck shell=bash
# For tests of check's rules. Each case starts from the good tree.
# shellcheck source=tests/sguard/fixture.bash
. "${top_srcdir:?}/tests/sguard/fixture.bash"
options=()

spoil() {
	fresh
	options=()
	eval "$1"
}

# trips 'NAME...' COMMANDS: after COMMANDS, exactly these are found.
trips() {
	spoil "$2"
	finds "$1" "${options[@]}"
}

# spares NAME COMMANDS: COMMANDS come close to that mistake, and nothing is found.
spares() {
	spoil "$2"
	finds '' "${options[@]}"
}

# release X.Y: judges the case for that Slurm.
release() { options+=(--slurm-version "$1"); }

# besides NAME,...: the case has these findings too.
besides() { options+=(--ignore "$1"); }

# bus UNIT/PROPERTY=VALUE...: a system bus in the tree, for one connection.
bus() {
	mkdir -p run/dbus
	"${top_builddir:?}/tests/sguard/mock_systemd" run/dbus/system_bus_socket "$@"
}
