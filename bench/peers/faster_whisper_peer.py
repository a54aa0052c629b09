"""faster-whisper, for bench/src/speech.ts. Each line in is a JSON request, and each line out its time in seconds."""

import json
import sys
import time

from faster_whisper import WhisperModel

model = WhisperModel(sys.argv[1], compute_type="int8", cpu_threads=int(sys.argv[2]))
for line in sys.stdin:
    request = json.loads(line)
    start = time.perf_counter()
    list(model.transcribe(**request)[0])
    print(time.perf_counter() - start, flush=True)
