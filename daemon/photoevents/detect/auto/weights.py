"""The weights of the features in `model.py`. tools/fit_model.py writes this file."""

EVENT = {
    "constant": -5.16,
    "length": 1.06,
    "contrast": 0.39,
    "novelty": 0.0,
    "scale": -0.34,
    "snapshot_share": 4.0,
    "new_day": -1.32,
    "sittings": -1.52,
    "week_photos": 0.59,
    "moments": 0.21,
}

NIGHT = {
    "constant": -3.53,
    "length": 0.52,
    "contrast": 0.55,
}

STOP = {
    "constant": -3.8,
    "length": 0.11,
    "contrast": 0.83,
}
