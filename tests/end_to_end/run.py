"""Runs the end-to-end tests on all processors. An argument keeps those with it in their name."""

import io
import multiprocessing
import sys
import time
import unittest
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

loader = unittest.TestLoader()
loader.testNamePatterns = [f"*{word}*" for word in sys.argv[1:]] or None


def classes_in(suite):
    if any(isinstance(test, unittest.TestCase) for test in suite):
        return [suite]
    return [found for inner in suite for found in classes_in(inner)]


CLASSES = classes_in(loader.discover(str(Path(__file__).parent)))


def run_class(index):
    report = io.StringIO()
    result = unittest.TextTestRunner(report, verbosity=0).run(CLASSES[index])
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
