"""Rewrites valid Python that the grammar rejects into the same code, on the same lines, in a form that it takes."""

import ast
import re
import warnings
from itertools import accumulate

# Syntax that is newer than the grammar: lazy imports, and the defaults of type parameters.
_LAZY = re.compile(rb"^([ \t]*)lazy +((?:import|from) .*)", re.MULTILINE)
_TYPE_PARAMETERS = re.compile(rb"(\b(?:def|class|type) \w+)(\[(?:[^\[\]\n]|\[[^\[\]\n]*\])*\])")


def repaired(source: bytes) -> bytes:
    source = _LAZY.sub(rb"\1\2", source)
    source = _TYPE_PARAMETERS.sub(lambda found: found[1] if b"=" in found[2] else found[0], source)
    return _with_tuples_enclosed(source)


def _with_tuples_enclosed(source: bytes) -> bytes:
    """Without parentheses around the tuple, the grammar takes `a, *b` but not `a, *(b or c)` or `a, *[b]`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
    except (SyntaxError, ValueError, MemoryError, RecursionError):
        return source
    starts = [0, 0, *accumulate(map(len, source.splitlines(keepends=True)))]
    marks = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Tuple) and _unpacks(node) and node.end_lineno and node.end_col_offset:
            marks.append((starts[node.lineno] + node.col_offset, b"("))
            marks.append((starts[node.end_lineno] + node.end_col_offset, b")"))
    text = bytearray(source)
    for offset, mark in sorted(marks, reverse=True):
        text[offset:offset] = mark
    return bytes(text)


def _unpacks(node: ast.Tuple) -> bool:
    return isinstance(node.ctx, ast.Load) and any(isinstance(one, ast.Starred) for one in node.elts)
