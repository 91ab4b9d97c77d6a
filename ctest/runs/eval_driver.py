"""Scores a variant with an ACCEPT eval.py: load() runs in each output folder, then score() compares."""

import os
import re
import sys
import traceback
from typing import Any

PYTHON_2 = re.compile(
    r"Missing parentheses in call|multiple exception types must be|inconsistent use of tabs"
    r"|'(xrange|unicode|basestring|long|file|reduce|cmp|execfile|izip|imap|iteritems|itervalues|has_key"
    r"|maxint|next|cPickle|StringIO)'|'(map|zip|filter|dict_keys|dict_values)'"
)


def run(script: str, folders: list[str]) -> float:
    sys.path.insert(0, os.path.dirname(script))
    names: dict[str, Any] = {"__name__": "eval", "__file__": script}
    with open(script, "rb") as source:
        exec(compile(source.read(), script, "exec"), names)
    for function in ("load", "score"):
        if function not in names:
            raise NameError(f"the script does not define {function}()")
    outputs = []
    for folder in folders:
        os.chdir(folder)
        output = names["load"]()
        # ACCEPT's way for load() to hand a whole file to score().
        if isinstance(output, str) and output.startswith("file:"):
            output = os.path.abspath(output[len("file:") :])
        outputs.append(output)
    score = names["score"](*outputs)
    if not hasattr(score, "__float__") or not 0 <= float(score) <= 1:
        raise ValueError(f"score() must return a number from 0 to 1, and returned {score!r}")
    return float(score)


def main(script: str, precise: str, relaxed: str, answer: str) -> int:
    try:
        score = run(script, [precise, relaxed])
    except BaseException as error:  # A script that exits has not scored either.
        frames = traceback.extract_tb(error.__traceback__)
        lines = traceback.format_list([frame for frame in frames if frame.filename != "<string>"])
        print(*lines, *traceback.format_exception_only(type(error), error), sep="", end="")
        if PYTHON_2.search(str(error)):
            print("This looks like Python 2. The script runs under Python 3, so it needs converting.")
        return 1
    with open(answer, "w", encoding="ascii") as file:
        file.write(repr(score))
    return 0


sys.exit(main(*sys.argv[1:]))
