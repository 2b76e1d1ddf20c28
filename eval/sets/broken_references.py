"""Prints what the Python files of the working tree cannot resolve, one fault to a line.

The arguments are the changed paths. It reads them, and each file that holds one of their module names. It shares no
code with the product, whose results it judges.
"""
import ast
import builtins
import functools
import os
import subprocess
import symtable
import sys

ROOTS = [".", "src", "lib"]
MODULE_NAMES = {"__file__", "__path__", "__builtins__", "__annotations__", "__class__", *dir(builtins)}


def read(path):
    with open(path, encoding="utf-8", errors="replace") as file:
        return file.read()


def file_of(stem):
    return next((path for path in (f"{stem}.py", f"{stem}/__init__.py") if os.path.isfile(path)), None)


@functools.cache
def top_names(path):
    """None where a wildcard or __getattr__ may bring any name."""
    text = read(path)
    if "import *" in text or "\ndef __getattr__" in text:
        return None
    symbols = symtable.symtable(text, path, "exec").get_symbols()
    return {one.get_name() for one in symbols if one.is_assigned() or one.is_imported()}


def undefined_names(table, defined):
    for one in table.get_symbols():
        if one.is_global() and one.is_referenced() and one.get_name() not in defined:
            yield f"{one.get_name()} is not defined"
    for child in table.get_children():
        yield from undefined_names(child, defined)


def stem_of(path, module, level):
    """The path of a module of this repository, without its ending; None for any other."""
    parts = module.split(".") if module else []
    if level:
        return os.path.normpath(os.path.join(path, *[".."] * level, *parts))
    root = next((root for root in ROOTS if file_of(os.path.join(root, parts[0]))), None)
    return root and os.path.normpath(os.path.join(root, *parts))


def broken_imports(path, tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            wanted = [(stem_of(path, item.name, 0), None) for item in node.names]
        elif isinstance(node, ast.ImportFrom):
            wanted = [(stem_of(path, node.module, node.level), item.name) for item in node.names]
        else:
            continue
        for stem, name in wanted:
            if not stem or os.path.isdir(stem) and not file_of(stem):
                continue
            if not file_of(stem):
                yield f"there is no module {stem}"
            elif name not in (None, "*") and not file_of(f"{stem}/{name}"):
                names = top_names(file_of(stem))
                if names is not None and name not in names:
                    yield f"{stem} has no {name}"


def faults_in(path):
    try:
        text = read(path)
        yield from broken_imports(path, ast.parse(text))
        if top_names(path) is not None:
            yield from undefined_names(symtable.symtable(text, path, "exec"), top_names(path) | MODULE_NAMES)
    except SyntaxError:
        yield "it, or a module that it imports, does not parse"


changed = [path for path in sys.argv[1:] if path.endswith(".py")]
words = [os.path.basename(path.removesuffix(".py").removesuffix("/__init__")) for path in changed]
grep = ["git", "grep", "--untracked", "-lwF", *(f"-e{word}" for word in words), "--", "*.py"]
holders = subprocess.run(grep, capture_output=True, text=True).stdout.splitlines() if words else []
for path in sorted({*changed, *holders}):
    if os.path.isfile(path):
        for fault in sorted(set(faults_in(path))):
            print(f"{path}: {fault}")
