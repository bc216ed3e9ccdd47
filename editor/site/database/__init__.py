"""The database as a whole: where it is, its upgrades and its backups."""
