"""`make bench`: run the benchmarks, or those named, in a scratch folder. Linux only."""

import argparse
import compileall
import importlib
import os
import tempfile
from pathlib import Path

PARTS = ("importing", "scaling", "features", "inspecting", "detecting", "light_table")

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the generated libraries here, and reuse them")
options = parser.parse_args()
if unknown := set(options.parts) - set(PARTS):
    parser.error(f"there is no benchmark {unknown.pop()}")

for source in ("daemon", "store"):  # as an install does, so that no command is timed compiling itself
    compileall.compile_dir(Path(__file__).parents[1] / source, quiet=1)

with tempfile.TemporaryDirectory() as temporary:
    scratch = (options.keep or Path(temporary)).resolve()
    os.environ.update({f"XDG_{name}_HOME": str(scratch / name.lower()) for name in ("CONFIG", "DATA", "CACHE")})
    os.environ["XDG_RUNTIME_DIR"] = temporary
    for part in options.parts or PARTS:
        print(f"\n== {part} ==", flush=True)
        main = importlib.import_module(f"benchmarks.{part}").main
        main(scratch) if part in ("importing", "scaling", "features") else main()
