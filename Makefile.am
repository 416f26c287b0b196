ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(top_srcdir) \
	$(SMARTCOLS_CFLAGS) $(SYSTEMD_CFLAGS)
BASE_CFLAGS = -std=gnu11 -fvisibility=hidden -ffunction-sections -fdata-sections
AM_CFLAGS = $(BASE_CFLAGS) $(WARN_CFLAGS)
AM_LDFLAGS = -Wl,-z,relro,-z,now,--gc-sections,--as-needed

# What a CUnit suite links with, after its own libraries.
UNIT_LIBS = libunit.la libcommon.la $(CUNIT_LIBS)
AM_TESTS_ENVIRONMENT = export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)';

completiondir = $(datadir)/bash-completion/completions

bin_PROGRAMS =
noinst_LTLIBRARIES =
check_LTLIBRARIES =
check_PROGRAMS =
dist_man_MANS =
dist_completion_DATA =
TESTS =
BUILT_SOURCES =
CLEANFILES =
LINT_CPPFLAGS =
EXTRA_DIST = .ci .clang-format .clang-tidy .flake8 .shellcheckrc docs scripts debian slurm-guard.spec \
	CHANGELOG.md
DISTCHECK_CONFIGURE_FLAGS = --with-slurm-source='$(SLURM_SOURCE)' \
	--with-pamdir='$${libdir}/security' --with-systemddir='$${prefix}/lib/systemd'

# A part that needs a hook appends the name of its own target to one of these.
INSTALL_HOOKS =
UNINSTALL_HOOKS =

include common/Makemodule.am
include conf/Makemodule.am
include job_submit_backfill/Makemodule.am
include pam/Makemodule.am
include tools/sq/Makemodule.am
include tools/sguard/Makemodule.am

install-data-hook: $(INSTALL_HOOKS)
uninstall-hook: $(UNINSTALL_HOOKS)

# sshd and slurmctld fail without a module that their settings name, so the packages' refusals hold
# for "make uninstall" too. Behind a variable, as automake would take the name for its own rule.
UNINSTALL_STEPS = uninstall-binPROGRAMS uninstall-pamLTLIBRARIES uninstall-pkglibexecPROGRAMS \
	uninstall-slurmpluginLTLIBRARIES uninstall-dist_completionDATA uninstall-man
$(UNINSTALL_STEPS): refuse-if-in-use
refuse-if-in-use:
	@test '$(prefix)' = '$(abs_top_builddir:/_build/sub=/_inst)' || \
		for script in $(srcdir)/debian/*.prerm; do \
			DPKG_ROOT='$(DESTDIR)' sh $$script remove || exit; \
		done

# Tests that "make check" does not build are shipped as they are.
dist-hook:
	cd $(srcdir) && find tests -type f \( ! -name 'test_*' -o -name '*.c' \) \
		! -name '*.l[ao]' ! -name '*.o' ! -name '*.pyc' ! -path '*/.deps/*' \
		! -path '*/.libs/*' ! -name .dirstamp \
		-exec cp --parents -f -t "$(abs_builddir)/$(distdir)" {} +

# For scripts/lint. A part with preprocessor flags of its own appends them to LINT_CPPFLAGS.
print-lint-flags:
	@echo -std=gnu11 -I$(abs_builddir) $(AM_CPPFLAGS) $(CPPFLAGS) $(LINT_CPPFLAGS)
