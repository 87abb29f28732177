"""Reads from the source which desk functions there are, and what code refers to."""

import ast
import importlib
import inspect
import pkgutil

from chtrumor_core import desk


def desk_functions():
    """Classes too, by names such as "triage.undo"."""
    found = {}
    for entry in pkgutil.walk_packages(desk.__path__, f"{desk.__name__}."):
        module = importlib.import_module(entry.name)
        for name, value in vars(module).items():
            if (inspect.isfunction(value) or inspect.isclass(value)) and value.__module__ == module.__name__:
                found[f"{entry.name.rpartition('.')[2]}.{name}"] = value
    return found


def referred_to(tree, names):
    """The values behind `name` and `module.name` in the tree."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Name):
            yield names.get(node.id)
        elif isinstance(node, ast.Attribute) and inspect.ismodule(
            module := names.get(ast.unparse(node.value))
        ):
            yield getattr(module, node.attr, None)


def imported_in(tree):
    """What a file imports from the project, without running the file."""
    names = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("chtrumor_core"):
            module = __import__(node.module, fromlist=[alias.name for alias in node.names])
            names |= {alias.asname or alias.name: getattr(module, alias.name) for alias in node.names}
    return names
