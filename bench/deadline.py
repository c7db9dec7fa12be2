"""How long `sonde plan --follow` takes to answer, against its deadline, as the vehicle sees it.

    python3 bench/deadline.py build/sonde 0.2 studies/seep-count.toml [FLAGS OF PLAN...]

It follows the advice for some moves. Each reading is 0, or 1 if the model rules that out.
"""

import json
import subprocess
import sys
import time
from collections import Counter
from typing import Any

MOVES = 8


def main(program: str, seconds: str, study: str, *flags: str) -> None:
    command = [program, "plan", study, "--follow", "--seconds", seconds, *flags]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=pipe, text=True) as sonde:

        def send(**line: Any) -> Any:
            assert sonde.stdout
            print(json.dumps(line), file=sonde.stdin, flush=True)
            return json.loads(sonde.stdout.readline())

        send()  # Its error shows that the study is loaded.
        asks, events = [], [0.0]
        sources: Counter[str] = Counter()
        for _ in range(MOVES):
            start = time.perf_counter()
            advice = send(event="ask")
            asks.append(time.perf_counter() - start)
            sources[
                advice["decided_by"] + ("" if advice["score"] is not None else ", no answer")
            ] += 1
            if advice["next"] is None:
                break
            start = time.perf_counter()
            send(event="arrived", place=advice["next"], vehicle=advice["vehicle"])
            for read in advice["reads"]:
                for value in (0, 1):
                    if send(event="reading", value=value, vehicle=advice["vehicle"], **read)["ok"]:
                        break
            events.append(time.perf_counter() - start)
    print(
        f"longest ask {max(asks):.3f} s, longest move's events {max(events):.3f} s, {dict(sources)}"
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
