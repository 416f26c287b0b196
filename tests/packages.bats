#!/usr/bin/env bats
# What tests/packages built, in its throwaway system. The tests run in order.
bats_require_minimum_version 1.5.0

# shellcheck source=scripts/lib.sh
. /src/scripts/lib.sh

debs=/packages/tarball
pam_line='account required pam_slurm_cgroup.so'

field() { dpkg-deb -f "$debs/$1"_*.deb "$2"; }
settings() { find /etc/pam.d /etc/security /etc/slurm /etc/systemd -type f -exec md5sum {} + -o -print; }
installed() { [[ $(dpkg-query -Wf '${db:Status-Status}' "$1") == installed ]]; }

@test "lintian finds nothing in either build" {
	run -0 setpriv --reuid alice --regid alice --init-groups env HOME=/home/alice \
		lintian --fail-on error,warning /packages/{tarball,clone}/*.changes
	[[ -z $output ]]
}

@test "the tarball and the clone give the same files, under the project's version" {
	local package version
	version=$(sed -n 's/^AC_INIT.*\[\(.*\)\])$/\1/p' /src/configure.ac)
	for package in slurm-guard-plugin libpam-slurm-cgroup slurm-guard-tools; do
		[[ $(field $package Version) == "$version" ]]
		diff <(dpkg-deb --fsys-tarfile $debs/"$package"_*.deb | tar -t) \
			<(dpkg-deb --fsys-tarfile /packages/clone/"$package"_*.deb | tar -t)
	done
	[[ $(rpm -qp --qf '%{VERSION}' /packages/rpm/*/pam_slurm_cgroup-[0-9]*.rpm) == "$version" ]]
}

@test "the plugin is pinned to its slurmctld, and the module needs no Slurm" {
	[[ $(field slurm-guard-plugin Depends) == *"slurmctld (= $(dpkg-query -Wf '${Version}' slurmctld))"* ]]
	[[ $(field libpam-slurm-cgroup Depends) == *libpam0g* ]]
	[[ $(field libpam-slurm-cgroup Depends) != *slurm* ]]
}

@test "installing switches nothing on and leaves the name sq free" {
	local before
	before=$(settings)
	env -C $debs/slurm-guard bash -ec "$(example docs/packages.md 'apt-get install')"
	[[ $(settings) == "$before" ]]
	sguard --version
	slurm-sq --version
	run ! grep '/sq\(\.1\.gz\)\?$' <(dpkg -L slurm-guard-tools)
	[[ -f /usr/lib/systemd/system/slurm-guard-fence@.service ]]
}

@test "every program is hardened" {
	local file programs
	mapfile -t programs < <(dpkg -L slurm-guard-plugin libpam-slurm-cgroup slurm-guard-tools |
		grep '\.so$\|/bin/.\|/user-manager$')
	((${#programs[@]} == 5))
	for file in "${programs[@]}"; do
		run -0 readelf -W --file-header --program-headers --dynamic --dyn-syms "$file"
		[[ $output == *'DYN ('* && $output == *GNU_RELRO* && $output == *BIND_NOW* ]]
		[[ $output == *__stack_chk_fail* && $output == *printf_chk* ]]
	done
}

@test "apt upgrades neither slurmctld alone, nor by removing a plugin that is in use" {
	local newer=$BATS_TEST_TMPDIR/slurmctld
	mkdir -p "$newer/DEBIAN"
	printf 'Package: slurmctld\nVersion: 99\nArchitecture: all\nMaintainer: none\nDescription: x\n' \
		>"$newer/DEBIAN/control"
	dpkg-deb -b "$newer"
	echo 'JobSubmitPlugins=lua,backfill # ours' >/etc/slurm/slurm.conf
	run ! apt-get -y install "$newer.deb"
	[[ $output == *'slurmctld would not start'*/etc/slurm/slurm.conf* ]]
	installed slurm-guard-plugin
	[[ $(dpkg-query -Wf '${Version}' slurmctld) != 99 ]]
	printf '%s\n' '#JobSubmitPlugins=backfill' SchedulerType=sched/backfill >/etc/slurm/slurm.conf
	dpkg -r slurm-guard-plugin
}

@test "the module can be upgraded but not removed while a PAM file names it" {
	echo "$pam_line" >>/etc/pam.d/sshd
	run ! dpkg -r libpam-slurm-cgroup
	[[ $output == *'refuse every login'*/etc/pam.d/sshd* ]]
	installed libpam-slurm-cgroup
	dpkg -i $debs/libpam-slurm-cgroup_*.deb
	sed -i '$s/^/# /' /etc/pam.d/sshd
	dpkg -P libpam-slurm-cgroup slurm-guard-tools
	[[ ! -e /usr/libexec/slurm-guard && ! -e /usr/share/slurm-guard ]]
}

@test "the RPMs are split, pinned and guarded in the same way" {
	local before
	run -0 rpm -qp --requires /packages/rpm/*/slurm-guard-plugin-[0-9]*.rpm
	[[ $output == *slurm-slurmctld*' = 2'* ]]
	run -0 rpm -qp --requires /packages/rpm/*/pam_slurm_cgroup-[0-9]*.rpm
	[[ $output == *libpam* && $output != *libslurm* && $output != *slurm-* ]]

	before=$(settings)
	rpm -i --nodeps /packages/rpm/*/*.rpm
	[[ $(settings) == "$before" ]]
	sq --version
	rpm -ql slurm-guard-plugin | grep -q conf/job_submit_backfill.conf
	echo "$pam_line" >>/etc/pam.d/sshd
	echo JobSubmitPlugins=backfill >/etc/slurm/slurm.conf
	run ! rpm -e pam_slurm_cgroup
	[[ $output == *'refuse every login'*/etc/pam.d/sshd* ]]
	run ! rpm -e slurm-guard-plugin
	[[ $output == *'slurmctld would not start'* ]]
	sed -i '$d' /etc/pam.d/sshd /etc/slurm/slurm.conf
	rpm -e pam_slurm_cgroup slurm-guard-plugin slurm-guard-tools
}

@test "the README's commands install the kit, and it cannot be uninstalled while in use" {
	local before
	before=$(settings)
	[[ $(example README.md autoreconf) == "$(example docs/install.md autoreconf)" ]]
	cd /packages/fresh
	setpriv --reuid alice --regid alice --init-groups env HOME=/home/alice \
		bash -ec "$(example README.md autoreconf)"
	[[ $(settings) == "$before" ]]
	sq --version
	echo "$pam_line" >>/etc/pam.d/sshd
	run ! make -C _build uninstall
	[[ $output == *'refuse every login'*/etc/pam.d/sshd* ]]
	ls /usr/lib/*/security/pam_slurm_cgroup.so /usr/libexec/slurm-guard/user-manager
	sed -i '$d' /etc/pam.d/sshd
	make -C _build uninstall
	[[ -z $(find /usr/{bin,lib,libexec,share} ! -type d \
		\( -path '*slurm-guard*' -o -name '*sguard*' -o -name '*slurm?cgroup*' -o -name 'slurm-sq*' \
		-o -name 'job_submit_backfill*' \)) ]]
}
