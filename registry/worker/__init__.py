"""Background work: the job queue and the clock."""
