"""Scores a variant with an ACCEPT eval.py: load() runs in each output folder, then score() compares."""

import os
import runpy
import sys


def main(script: str, precise: str, approximate: str) -> None:
    sys.path.insert(0, os.path.dirname(script))
    functions = runpy.run_path(script)
    outputs = []
    for folder in (precise, approximate):
        os.chdir(folder)
        output = functions["load"]()
        # ACCEPT's way for load() to hand a whole file to score().
        if isinstance(output, str) and output.startswith("file:"):
            output = os.path.abspath(output[len("file:") :])
        outputs.append(output)
    print(f"\n{float(functions['score'](*outputs))!r}", flush=True)


main(*sys.argv[1:])
