"""The Python contenders' side of the protocol in src/protocol.ts."""

import base64
import json
import sys
import time

import numpy


def pack(values):
    return {"shape": list(values.shape), "data": base64.b64encode(numpy.asarray(values).tobytes()).decode()}


def sample(run, ms):
    samples = []
    end = time.perf_counter() + ms / 1000
    while not samples or time.perf_counter() < end:
        start = time.perf_counter()
        run()
        samples.append((time.perf_counter() - start) * 1000)
    return samples


def serve(prepare):
    """`prepare` gives the run that is timed and the run whose output is checked, which are usually the same."""
    for line in sys.stdin:
        request = json.loads(line)
        try:
            if request["do"] == "warmUp":
                run, checked = prepare(request["problem"])
                outputs = [checked() for _ in range(request["runs"])]
                reply = {"output": pack(outputs[-1])}
            else:
                reply = {"samples": sample(run, request["ms"])}
        except RuntimeError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)
