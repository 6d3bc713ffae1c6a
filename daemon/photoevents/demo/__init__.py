"""Generated photos, for `make demo`, the tests and the benchmarks."""
