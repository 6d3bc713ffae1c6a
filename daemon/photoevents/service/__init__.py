"""The pipeline that joins reading, detection, the store and filing, and what keeps it running."""
