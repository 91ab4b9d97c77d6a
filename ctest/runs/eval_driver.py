"""Scores a variant with an ACCEPT eval.py: load() runs in each output folder, then score() compares.

It runs under Python 2.7 too, so its types are in comments.
"""

import os
import re
import sys
import traceback

PYTHON_2 = re.compile(
    r"Missing parentheses in call|multiple exception types must be|inconsistent use of tabs"
    r"|'(xrange|unicode|basestring|long|file|reduce|cmp|execfile|izip|izip_longest|imap|iteritems|itervalues"
    r"|has_key|maxint|next|cPickle|StringIO)'|'(map|zip|filter|dict_keys|dict_values)'"
)

# These ran on in Python 3, to other results.
CHANGED_IN_3 = re.compile(b"__future__|(map|filter|zip)[(]")


def run(script, folders):
    # type: (str, list[str]) -> float
    sys.path[0] = os.path.dirname(script)
    os.chdir(sys.path[0])
    module = type(sys)("eval")
    module.__file__ = script
    with open(script, "rb") as source:
        exec(compile(source.read(), script, "exec"), module.__dict__)
    for function in ("load", "score"):
        if not hasattr(module, function):
            raise NameError("the script does not define {}()".format(function))
    outputs = []
    for folder in folders:
        os.chdir(folder)
        output = module.load()
        # ACCEPT's way for load() to hand a whole file to score().
        if isinstance(output, (str, type(u""))) and output.startswith("file:"):
            output = os.path.abspath(output[len("file:") :])
        outputs.append(output)
    score = module.score(*outputs)
    if not hasattr(score, "__float__") or not float(score) <= 1:
        raise ValueError("score() must return a number up to 1, and returned {!r}".format(score))
    return max(0.0, float(score))  # Below 0, the variant did better than the precise program.


def hint(script, error):
    # type: (str, BaseException) -> str
    cure = "its interpreter with PYTHON python2.7 after EVAL, or with -DACCEPT_PYTHON=python2.7.\n"
    if sys.version_info[0] == 2 or not os.path.isfile(script):
        return ""
    if PYTHON_2.search(str(error)):
        return "This looks like Python 2. Name " + cure
    with open(script, "rb") as source:
        return "If the script is for Python 2, name " + cure if CHANGED_IN_3.search(source.read()) else ""


def main(script, precise, relaxed, answer):
    # type: (str, str, str, str) -> int
    try:
        score = run(script, [precise, relaxed])
    except BaseException as error:  # A script that exits has not scored either.
        frames = [frame for frame in traceback.extract_tb(sys.exc_info()[2]) if frame[0] != "<string>"]
        lines = traceback.format_list(frames) + traceback.format_exception_only(type(error), error)
        sys.stdout.write("".join(lines) + hint(script, error))
        return 1
    with open(answer, "w") as file:
        file.write(repr(score))
    return 0


sys.exit(main(*sys.argv[1:]))
