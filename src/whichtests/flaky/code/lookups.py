"""The program's answers, remembered: many tests go the same way."""

from functools import cache

from whichtests.model.behaviours.semantics import Program


class Lookups:
    def __init__(self, program: Program) -> None:
        self.module = program.module
        self.facts = program.facts
        self.imported = cache(program.imported)
        self.exported = cache(program.exported)
        self.starred = cache(program.starred)
        self.extensions = cache(program.extensions)
        self.fixtures = cache(program.fixtures)
