"""Runs the end-to-end tests on all processors, and names the slowest classes.

An argument keeps the tests that have it in their name. With a '-' in front, it drops those classes.
"""

import io
import multiprocessing
import os
import sys
import time
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:] if word[0] != "-"] or None
DROPPED = [word[1:] for word in sys.argv[1:] if word[0] == "-"]
SLOW_SECONDS = 4


def classes_in(suite):
    if any(isinstance(test, unittest.TestCase) for test in suite):
        return [suite]
    return [found for inner in suite for found in classes_in(inner)]


def name_of(suite):
    return next(iter(suite)).id().rpartition(".")[0]


CLASSES = [
    suite
    for suite in classes_in(loader.discover(str(Path(__file__).parent)))
    if not any(word in name_of(suite) for word in DROPPED)
]


def run_class(index):
    report, name, start = io.StringIO(), name_of(CLASSES[index]), sum(os.times()[:4])
    result = unittest.TextTestRunner(report, verbosity=0).run(CLASSES[index])
    if (seconds := sum(os.times()[:4]) - start) > SLOW_SECONDS:
        print(f"{name} took {seconds:.0f} s of processor time", flush=True)
    return result.testsRun, len(result.skipped), "" if result.wasSuccessful() else report.getvalue()


def main():
    start = time.monotonic()
    ran = skipped = failed = 0
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        for count, skips, failures in pool.map(run_class, range(len(CLASSES))):
            ran, skipped, failed = ran + count, skipped + skips, failed + bool(failures)
            print(failures, end="", flush=True)
    print(f"Ran {ran} tests in {time.monotonic() - start:.3f}s\n")
    verdict = f"FAILED (classes={failed})" if failed or not ran else "OK"
    print(verdict + (f" (skipped={skipped})" if skipped else ""))
    return int(bool(failed) or not ran)


if __name__ == "__main__":
    sys.exit(main())
