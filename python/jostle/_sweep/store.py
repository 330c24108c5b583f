"""Finished rows in a folder, one file each, named by all that they depend on."""

import hashlib
import inspect
import json
import os
from functools import partial
from pathlib import Path
from tempfile import NamedTemporaryFile

from .. import _engine
from .plan import Member
from .runner import Measure, Recipe, Row


def description(measure: Measure | None) -> str:
    if isinstance(measure, partial):
        return f"{description(measure.func)} {measure.args} {measure.keywords}"
    try:
        return inspect.getsource(measure) if measure else ""
    except (OSError, TypeError):
        # One that was typed at a prompt has no source.
        code = getattr(measure, "__code__", None)
        if code is None:
            return type(measure).__qualname__
        return repr((code.co_code, code.co_names, [value for value in code.co_consts if not inspect.iscode(value)]))


class Store:
    """With no folder it keeps nothing."""

    def __init__(self, folder: str | os.PathLike[str] | None, recipe: Recipe) -> None:
        self.folder = None if folder is None else Path(folder)
        source = recipe.source
        self.common = [_engine.VERSION, source.name, source.text, source.bodies, recipe.steps, recipe.backend, description(recipe.measure)]
        self.digests: dict[Path, str] = {}
        if self.folder:
            self.folder.mkdir(parents=True, exist_ok=True)

    def name(self, member: Member) -> str:
        for file in set(member.files) - self.digests.keys():
            self.digests[file] = hashlib.sha256(file.read_bytes()).hexdigest()
        identity = json.dumps([self.common, member.values, [self.digests[file] for file in member.files]])
        return f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"

    def find(self, member: Member) -> Row | None:
        if not self.folder:
            return None
        try:
            row = json.loads((self.folder / self.name(member)).read_bytes())
        except (FileNotFoundError, ValueError):
            # A file that a power cut has damaged is written again.
            return None
        return row if isinstance(row, dict) else None

    def keep(self, member: Member, row: Row) -> None:
        if self.folder and row["error"] is None:
            with NamedTemporaryFile("w", dir=self.folder, suffix=".unfinished", delete=False) as file:
                json.dump(row, file)
            os.replace(file.name, self.folder / self.name(member))
