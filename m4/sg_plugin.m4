# SG_PLUGIN: Slurm's source headers and plugin folder.
AC_DEFUN([SG_PLUGIN], [
  AC_ARG_WITH([slurm-source],
    [AS_HELP_STRING([--with-slurm-source=DIR], [the source of the installed Slurm])])
  AC_SUBST([SLURM_SOURCE], [$with_slurm_source])
])
