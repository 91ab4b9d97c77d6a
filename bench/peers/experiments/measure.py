"""Measures `accept exp` and `accept compare` beside their peers: measure.py PREFIX WORK_FOLDER [PART...]"""

import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL

PREFIX, WORK = (Path(argument).resolve() for argument in sys.argv[1:3])
ACCEPT = PREFIX / "bin/accept"
AFRESH = ("--force", "--no-build", "-j1")


def build(name: str, *options: str, steps: int = 0, edition: int = 0) -> Path:
    folder = WORK / name
    source = Path(__file__).parent / "project"
    settings = [f"-DCMAKE_PREFIX_PATH={PREFIX}", f"-DSTEPS={steps}", f"-DEDITION={edition}", *options]
    timed("cmake", "-GNinja", "-S", source, "-B", folder, *settings)
    timed("cmake", "--build", folder)
    return folder


def timed(*command: object) -> tuple[float, float]:
    """Seconds, and megabytes at the peak."""
    started = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=DEVNULL, stderr=DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return time.perf_counter() - started, usage.ru_maxrss / 1000


def exp(folder: Path, only: str, repetitions: int, *options: str) -> tuple[float, float]:
    return timed(ACCEPT, "exp", folder, "-R", only, "--reps", repetitions, "--test-reps", 0, *options)


def overhead() -> None:
    runs = 200
    folder = build("many", "-DMANY=ON")
    commands: dict[str, Callable[[], tuple[float, float]]] = {
        "hyperfine, which only starts it": lambda: timed("hyperfine", "-N", "--runs", runs, folder / "empty"),
        "accept exp": lambda: exp(folder, "^empty$", runs, *AFRESH),
        "accept exp, 10 MB of INPUTS": lambda: exp(folder, "^empty_with", runs, *AFRESH),
        "ctest --repeat": lambda: timed(
            "ctest", "--test-dir", folder, "-R", "^empty$", "-FA", ".", "--repeat", f"until-fail:{runs // 10}"
        ),
    }
    rounds = [{name: command()[0] for name, command in commands.items()} for _ in range(7)]
    each = {name: 1000 * min(one[name] for one in rounds) / runs for name in commands}
    each["ctest --repeat"] *= 10
    floor = next(iter(each.values()))
    print("An empty program, one run at a time, best of 7:")
    for name, milliseconds in each.items():
        print(f"  {name:34} {milliseconds:6.2f} ms a run, {milliseconds - floor:+.2f} ms")


def cached() -> None:
    print("100 programs, every run stored, with the check of the build and all output:")
    for name, repetitions in (("some", 100), ("many", 1000)):
        folder = build(name, "-DMANY=ON")
        exp(folder, "^many", repetitions)
        seconds, megabytes = min(exp(folder, "^many", repetitions) for _ in range(2))
        print(f"  {100 * repetitions:7} runs {seconds:6.2f} s {megabytes:6.0f} MB")


def occasion(folder: Path, name: str) -> Path:
    exp(folder, "^work$", 10, *AFRESH)
    return Path(shutil.copy(folder / "results.json", WORK / f"{name}.json"))


def raises_alarm(old: Path, new: Path) -> bool:
    compared = subprocess.run([ACCEPT, "compare", old, new], capture_output=True, text=True, check=False)
    if not compared.stdout:
        sys.exit(compared.stderr)
    return compared.returncode != 0


def times_in(results: Path) -> list[float]:
    return [run["roi_seconds"] for run in json.loads(results.read_text())["series"][0]["runs"]]


def t_test_raises_alarm(a: list[float], b: list[float]) -> bool:
    """One-sided at 5% or a little less, for two samples of ten or more."""
    error = (statistics.variance(a) / len(a) + statistics.variance(b) / len(b)) ** 0.5
    return bool(statistics.mean(b) - statistics.mean(a) > 1.734 * error)


def rebuilt(steps: int, percent_more: int) -> Path:
    return build(f"after{percent_more}", steps=steps * (100 + percent_more) // 100, edition=1)


def hyperfine_raises_alarm(old: Path, new: Path, seconds: float) -> bool:
    runs = max(10, int(seconds / 2 / timed(old / "work")[0]))
    file = WORK / "hyperfine.json"
    timed("hyperfine", "-N", "--runs", runs, "--export-json", file, old / "work", new / "work")
    return t_test_raises_alarm(*(result["times"] for result in json.loads(file.read_text())["results"]))


def alternation() -> None:
    steps, tries = 5_000_000, 40
    before = build("before", steps=steps)
    for busy, slowdown in ((0, 5), (2, 25)):
        after = {more: rebuilt(steps, more) for more in (0, slowdown)}
        others = [subprocess.Popen(["sh", "-c", "while :; do :; done"]) for _ in range(busy)]
        try:
            print(f"Two build folders, beside {busy} busy processes, {tries} tries:")
            for percent, folder in after.items():
                started = time.perf_counter()
                ours = sum(raises_alarm(before, folder) for _ in range(tries))
                seconds = (time.perf_counter() - started) / tries
                theirs = sum(hyperfine_raises_alarm(before, folder, seconds) for _ in range(tries))
                print(f"  {percent:3}% more work: accept compare {ours / tries:6.1%} in {seconds:.2f} s")
                print(f"    hyperfine and a t-test, in as long: {theirs / tries:6.1%}", flush=True)
        finally:
            for process in others:
                process.kill()


def stored() -> None:
    steps, occasions = 5_000_000, 15
    slowdowns = (0, 25, 50, 100)
    before = build("before", steps=steps)
    after = {more: rebuilt(steps, more) for more in slowdowns}
    old = []
    new: dict[int, list[Path]] = {percent: [] for percent in slowdowns}
    for index in range(occasions):
        old.append(occasion(before, f"old{index}"))
        for percent in slowdowns:
            new[percent].append(occasion(after[percent], f"new{percent}-{index}"))
        time.sleep(0.2)
    print(f"Stored results, from {occasions} occasions of one build and {occasions} of another:")
    for percent in slowdowns:
        pairs = list(itertools.product(old, new[percent]))
        ours = sum(raises_alarm(*pair) for pair in pairs) / len(pairs)
        theirs = sum(t_test_raises_alarm(*map(times_in, pair)) for pair in pairs) / len(pairs)
        print(f"  host, {percent:3}% more work: accept compare {ours:6.1%}, a t-test {theirs:6.1%}")


def emulated() -> None:
    toolchain = f"--toolchain={PREFIX}/share/accept/toolchains/zynq.cmake"
    old = occasion(build("zynq", toolchain, steps=100_000), "emulated-old")
    for percent in (0, 2):
        new = occasion(build("zynq", toolchain, steps=1000 * (100 + percent), edition=1), "emulated-new")
        print(f"Emulated, {percent}% more work: {'alarm' if raises_alarm(old, new) else 'no alarm'}")


PARTS = {part.__name__: part for part in (overhead, cached, alternation, stored, emulated)}
for chosen in sys.argv[3:] or PARTS:
    PARTS[chosen]()
