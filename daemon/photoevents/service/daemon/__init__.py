"""What `run` adds to the pipeline: the watches, the thread of the writer, and the scheduled jobs."""
