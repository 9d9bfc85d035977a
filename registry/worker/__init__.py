"""Background work: the job queue, the index and the clock."""
