"""`make bench`, or `make bench ONLY="reads saves"`."""

import compileall
import sys
import tempfile
from pathlib import Path

from benchmarks import answers, background, collector, gateway, recall, service, soak, sweep, transfer
from tests.service import ROOT

BENCHMARKS = {
    run.__name__: run
    for module in (service, answers, recall, gateway, collector, transfer, sweep, background, soak)
    for run in module.BENCHMARKS
}

if unknown := set(sys.argv[1:]) - BENCHMARKS.keys():
    sys.exit(f"There is no benchmark {unknown.pop()}. Choose from: {' '.join(BENCHMARKS)}")
for package in ("registry", "collectors"):
    compileall.compile_dir(ROOT / package, quiet=1)
# Not the system's temporary folder, which may be memory, where a sync to disk costs nothing.
with tempfile.TemporaryDirectory(dir=sys.prefix) as scratch:
    for name in sys.argv[1:] or BENCHMARKS:
        print(f"\n{name}: {BENCHMARKS[name].__doc__}", flush=True)
        (folder := Path(scratch, name)).mkdir()
        BENCHMARKS[name](folder)
