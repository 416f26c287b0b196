# SG_SQ: the short name, and what differs in libslurm between releases.
AC_DEFUN([SG_SQ], [
])
