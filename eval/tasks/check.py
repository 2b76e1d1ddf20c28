"""Evaluates a task's expressions in the current folder: check.py TASK.json"""
import json
import sys


def message(call):
    try:
        call()
    except Exception as error:
        return str(error)


sys.path.insert(0, "")
with open(sys.argv[1]) as file:
    task = json.load(file)
names = {"message": message}
exec(task["prelude"], names)
for expression, wanted in task["check"].items():
    try:
        got = repr(eval(expression, names))
    except Exception as error:
        got = "raises " + type(error).__name__
    if got != wanted:
        sys.exit(f"FAILED: {expression}\n  expected: {wanted}\n  got: {got}")
