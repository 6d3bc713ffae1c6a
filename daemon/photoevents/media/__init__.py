"""One file in, its facts out: time, place, camera, completeness and thumbnail."""
