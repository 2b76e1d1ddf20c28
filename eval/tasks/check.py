"""usage: check.py CHECK ORIGINALS. Runs CHECK on the current folder; ORIGINALS holds the files before the change."""
import importlib
import os
import re
import runpy
import signal
import sys
from pathlib import Path
from unittest.mock import patch

SECONDS = 10
CHECK, ORIGINALS = sys.argv[1:]


def read(path):
    return Path(path).read_text()


def load(path):
    return importlib.import_module(Path(path).stem)


def must(condition, message):
    if not condition:
        raise AssertionError(message)


def gives(path, code, expected):
    actual = eval(code, vars(load(path)))
    must(actual == expected, f"{code} gave {actual!r}, expected {expected!r}")


def throws(path, code, kind):
    scope = vars(load(path))
    try:
        eval(code, scope)
    except kind:
        return
    must(False, f"{code} did not raise {kind.__name__}")


def gone(word, *paths):
    for path in paths:
        must(not re.search(rf"\b{word}\b", read(path)), f"{path} still has {word}")


def documented(path, name):
    text = eval(name, vars(load(path))).__doc__ or ""
    must(len(text.split()) >= 3, f"{name} has no docstring of three words or more")


def keeps_all_but(path, name):
    """Every line outside the function `name` must still be there, in order."""
    others = re.sub(rf"(?m)^def {name}\(.*\n( .*\n)*", "", read(Path(ORIGINALS, path)))
    lines = (line.rstrip() for line in read(path).splitlines())
    for line in filter(None, others.splitlines()):
        must(line in lines, f"{path} lost a line outside {name}: {line.strip()}")


def run_tests(tests):
    for name, test in runpy.run_path(tests).items():
        if name.startswith("test_"):
            test()


def catches(tests, path, name, faults):
    """The tests must pass as the code is, and fail when `name` is wrapped by each of `faults`."""
    run_tests(tests)
    module = load(path)
    for fault, wrapper in faults.items():
        with patch.object(module, name, wrapper(getattr(module, name))):
            try:
                run_tests(tests)
            except AssertionError:
                continue
        must(False, f"{tests} does not test {fault}")


def time_out(*_):
    print(f"FAILED: no end after {SECONDS} seconds", flush=True)
    os._exit(1)


sys.dont_write_bytecode = True
sys.path.insert(0, "src")
signal.signal(signal.SIGALRM, time_out)
signal.alarm(SECONDS)
try:
    exec(read(CHECK))
# BaseException, so that the code under test cannot pass by exiting early.
except BaseException as error:
    print(f"FAILED: {type(error).__name__}: {error}".replace(f"{os.getcwd()}/", ""))
    sys.exit(1)
