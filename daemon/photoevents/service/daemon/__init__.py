"""What `run` adds to the pipeline: the watches, the writer's thread, cards, hooks and the scheduled jobs."""
