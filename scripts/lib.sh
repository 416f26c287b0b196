# shellcheck shell=bash
# What every script needs: where things are, progress lines, root and packages.

top=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${SLURM_GUARD_CACHE:-/var/cache/slurm-guard}
export top cache

say() { printf '==> %s\n' "$*" >&2; }

die() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
	exit 1
}

# become_root ARG...: runs this script again through sudo.
become_root() {
	((EUID == 0)) || exec sudo SLURM_GUARD_CACHE="$cache" SLURM_GUARD_FULL="${SLURM_GUARD_FULL-}" \
		"$0" "$@"
}

# need PACKAGE...: installs those that are missing.
need() {
	local package missing=() sudo=()
	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0
	((EUID == 0)) || sudo=(sudo)
	say "Installing ${missing[*]}"
	"${sudo[@]}" apt-get -qq update
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null
}

# debian_suite RELEASE: the Debian suite that ships this Slurm release.
debian_suite() {
	case $1 in
	22.05) echo bookworm ;;
	24.11) echo trixie ;;
	26.05) echo forky ;;
	*) die "no test cluster for Slurm '$1'; choose 22.05, 24.11 or 26.05" ;;
	esac
}

# wait_for SECONDS COMMAND...: repeats COMMAND until it succeeds or time is up.
wait_for() {
	local deadline=$((SECONDS + $1))
	shift
	until "$@"; do
		((SECONDS <= deadline)) || return 1
		sleep 0.1
	done
}

# bootstrap: makes ./configure, or refreshes it, as the owner of the checkout.
bootstrap() {
	[[ ! -e $top/config.status ]] ||
		die "this builds in _build, which needs a clean tree: run 'make distclean' in $top"
	need autoconf automake libtool pkgconf make
	local newer owner=()
	((EUID != 0)) || owner=(setpriv --reuid "$(stat -c %u "$top")" --regid "$(stat -c %g "$top")"
		--clear-groups)
	if [[ -e $top/Makefile.in ]]; then
		newer=$(find "$top" -name _build -prune -o -newer "$top/Makefile.in" \
			\( -name '*.am' -o -name 'sg_*.m4' -o -name configure.ac \) -print -quit)
		[[ $newer ]] || return 0
	fi
	say "Generating configure"
	(cd "$top" && quietly "${owner[@]}" autoreconf -fi)
}

# quietly COMMAND...: shows the output only if COMMAND fails.
quietly() {
	local output
	output=$("$@" 2>&1) && return
	printf '%s\n' "$output" >&2
	return 1
}

# build NAME [CONFIGURE-OPTION]...: builds on this machine in _build/NAME.
build() {
	local dir=$top/_build/$1
	shift
	bootstrap
	"$top/scripts/slurm-source" "$top/_build/slurm-source"
	mkdir -p "$dir"
	[[ -e $dir/Makefile ]] || (cd "$dir" && quietly "$top/configure" --prefix=/usr --sysconfdir=/etc \
		--with-slurm-source="$top/_build/slurm-source" "$@")
	make -s -C "$dir" -j"$(nproc)" V=0 >/dev/null
}

# override LINE... <FILE: prints FILE with the LINEs in place of its lines that start with the same
# keys. "Key=" alone only removes.
override() {
	local line keys=
	for line; do keys+="|${line%%=*}"; done
	grep -viE "^(-$keys)=" || true
	for line; do [[ $line == *= ]] || printf '%s\n' "$line"; done
}

# example PAGE TEXT: the first fenced block of that page of the manual which holds TEXT.
example() {
	awk -v text="$2" '
		/^ *```/ {
			if (inside && index(block, text)) { printf "%s", block; found = 1; exit }
			inside = !inside; indent = index($0, "`"); block = ""; next
		}
		{ block = block substr($0, indent) "\n" }
		END { exit !found }' "$top/$1" || die "$1 has no example with '$2'"
}

# quoted PAGE TEXT: the first span of code in that page's prose which holds TEXT.
# shellcheck disable=SC2016 # Markdown
quoted() { grep -o '`[^`]*`' "$top/$1" | tr -d '`' | grep -F -m 1 -e "$2"; }

# overlay DIR RELEASE: mounts a throwaway copy of that release's system at DIR/root, with this
# checkout at /src. For a process with mounts and pids of its own.
overlay() {
	local root=$1/root
	mount -t tmpfs -o mode=755 sandbox "$1"
	mkdir "$1"/{upper,work,root}
	mount -t overlay sandbox "$root" -o "lowerdir=$cache/$2/root,upperdir=$1/upper,workdir=$1/work"
	mount --mkdir --bind -o ro "$top" "$root/src"
	mount -t proc proc "$root/proc"
	mount -t sysfs -o ro sysfs "$root/sys"
	mount -t devpts -o newinstance,ptmxmode=666 devpts "$root/dev/pts"
	mount -t tmpfs shm "$root/dev/shm"
}
