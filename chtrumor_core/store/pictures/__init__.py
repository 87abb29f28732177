"""Pictures are rows, so backups and logins cover them like everything else."""
