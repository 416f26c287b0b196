# rpmbuild -tb --define 'slurm_source DIR' slurm-guard-VERSION.tar.gz
# DIR is the unpacked source of the installed Slurm. This has not been run on RHEL.
%{!?slurm_source:%global slurm_source /usr/src/slurm}
%{!?slurm_version:%global slurm_version %(rpm -q --quiet slurm-devel && rpm -q --qf '%%{EVR}' slurm-devel || echo 0)}
%{!?slurm_plugindir:%global slurm_plugindir %{_libdir}/slurm}
%global systemddir %{_prefix}/lib/systemd
%global _hardened_build 1
%bcond_without sq_alias

Name:           slurm-guard
Version:        0.1.0
Release:        1%{?dist}
Summary:        Default job limits and confined logins for Slurm
License:        GPL-2.0-or-later
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  CUnit-devel gcc gettext hwloc-devel libsmartcols-devel make
BuildRequires:  pam-devel pkgconfig slurm-devel systemd-devel
# RHEL 9 has no libcgroup, and so no "sguard strays".
%if 0%{?rhel} < 9
BuildRequires:  libcgroup-devel
%endif

%description
A job_submit plugin, a PAM module, a queue viewer and an admin tool for Slurm.

%package plugin
Summary:        Default time and memory limits for Slurm jobs
# It reads slurmctld's private structures.
Requires:       slurm-slurmctld%{?_isa} = %{slurm_version}
Requires(preun): grep

%description plugin
A job_submit plugin that gives jobs which state no time or memory a default
that fits their partition. Install it on the controller. It does nothing until
slurm.conf names it.

%package -n pam_slurm_cgroup
Summary:        PAM module that confines logins to the user's Slurm job
Requires(preun): grep

%description -n pam_slurm_cgroup
Admits users to a compute node only while they have a job there, and moves the
login into that job. It does nothing until a PAM file names it, and needs no
rebuild when Slurm is upgraded.

%package tools
Summary:        Queue viewer and configuration checker for Slurm

%description tools
slurm-sq shows users the cluster and why a job waits. sguard checks a node's
configuration, proves that job limits hold and chooses default limits.

%prep
%setup -q

%build
%configure --with-slurm-source=%{slurm_source} --with-slurm-plugindir=%{slurm_plugindir} \
	--with-pamdir=%{_libdir}/security --with-systemddir=%{systemddir} \
	%{!?with_sq_alias:--disable-sq-alias}
%make_build

%install
%make_install
%find_lang slurm-sq

%check
%make_build check VERBOSE=1

%preun plugin
if [ "$1" = 0 ]; then
	users=$(grep -Rlis --include='*.conf' \
		'^[^#]*JobSubmitPlugins[[:blank:]]*=[[:blank:]]*[^#[:blank:]]*\<backfill\>' /etc/slurm) || :
	if [ -n "$users" ]; then
		echo "slurm-guard-plugin is in use: without it, slurmctld would not start." >&2
		echo "Upgrade it together with Slurm, or take backfill out of JobSubmitPlugins in:" >&2
		echo "$users" >&2
		exit 1
	fi
fi

%post -n pam_slurm_cgroup
[ ! -d /run/systemd/system ] || systemctl daemon-reload || :

%preun -n pam_slurm_cgroup
if [ "$1" = 0 ]; then
	users=$(grep -Rls '^[^#]*pam_slurm_cgroup\.so' /etc/pam.d /etc/pam.conf) || :
	if [ -n "$users" ]; then
		echo "pam_slurm_cgroup is in use: without it, these files would refuse every login." >&2
		echo "Delete their pam_slurm_cgroup.so lines first." >&2
		echo "$users" >&2
		exit 1
	fi
fi

%postun -n pam_slurm_cgroup
[ ! -d /run/systemd/system ] || systemctl daemon-reload || :

%files plugin
%license COPYING
%{slurm_plugindir}/job_submit_backfill.so
%{_mandir}/man?/job_submit_backfill.*
%dir %{_datadir}/%{name}
%dir %{_datadir}/%{name}/conf
%{_datadir}/%{name}/conf/job_submit_backfill.conf

%files -n pam_slurm_cgroup
%license COPYING
%{_libdir}/security/pam_slurm_cgroup.so
%{systemddir}/system/user@*.service.d
%{systemddir}/system/slurm-guard-fence@.service
%dir %{_libexecdir}/%{name}
%{_libexecdir}/%{name}/user-manager
%{_mandir}/man?/*slurm_cgroup.*
%dir %{_datadir}/%{name}
%dir %{_datadir}/%{name}/conf
%{_datadir}/%{name}/conf/pam.d-sshd
%{_datadir}/%{name}/conf/slurm_cgroup.conf
%{_datadir}/%{name}/selinux

%files tools -f slurm-sq.lang
%license COPYING
%doc docs/*
%{_bindir}/*
%{_datadir}/bash-completion/completions/*
%{_mandir}/man?/sguard*
%{_mandir}/man?/*sq.*
%dir %{_datadir}/%{name}
%{_datadir}/%{name}/conf
%exclude %{_datadir}/%{name}/conf/job_submit_backfill.conf
%exclude %{_datadir}/%{name}/conf/pam.d-sshd
%exclude %{_datadir}/%{name}/conf/slurm_cgroup.conf

%changelog
* Sat Jan 02 2027 slurm-guard maintainers <slurm-guard@maintainers.example> - 0.1.0-1
- First release.
