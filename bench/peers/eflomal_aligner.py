"""eflomal with its defaults, for bench/src/alignment.ts. It writes each direction's links, and prints its CPU time."""

import json
import os
import sys
from importlib.metadata import version

from eflomal import Aligner


def cpu_seconds():
    """Its sampler is a child process."""
    return sum(os.times()[:4])


source, target, forward, backward = sys.argv[1:]
start = cpu_seconds()
with open(source, encoding="utf-8") as sources, open(target, encoding="utf-8") as targets:
    Aligner().align(sources, targets, links_filename_fwd=forward, links_filename_rev=backward)
print(json.dumps({"name": f"eflomal {version('eflomal')}", "cpuSeconds": cpu_seconds() - start}))
