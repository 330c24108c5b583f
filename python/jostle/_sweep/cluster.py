"""Batches as tasks of Ray, which places them, and runs them again if their worker is lost."""

import math
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from .._adapters import adapter_for
from .._devices import adapters
from ..errors import DeviceLostError
from .parameters import Values
from .plan import Member, batches
from .runner import Recipe, Row, failed, run_batch

try:
    import ray
except ModuleNotFoundError as error:
    raise ModuleNotFoundError('engine="ray" needs Ray: pip install "jostle[ray]"', name="ray") from error


def run_task(recipe: Recipe, table: list[Values], paths: list[Path], *contents: bytes) -> list[Row]:
    """On a worker, which need not have the scene's files."""
    if recipe.backend == "gpu" and recipe.adapter is None and (gpus := ray.get_gpu_ids()):
        recipe = replace(recipe, adapter=adapter_for(str(gpus[0]), adapters(), "Ray gave this task"))
    with TemporaryDirectory() as folder:
        copies = {path: Path(folder, f"{index}_{path.name}") for index, path in enumerate(paths)}
        for copy, content in zip(copies.values(), contents, strict=True):
            copy.write_bytes(content)
        rows = list(run_batch(replace(recipe, stand_ins=copies), table))
    if any((row["error"] or "").startswith(DeviceLostError.__name__) for row in rows):
        # A driver may stay broken for its process. Ray runs the task again in a new worker.
        os._exit(1)
    for row in rows:
        for path, copy in copies.items():
            if "warnings" in row:
                row["warnings"] = [warning.replace(str(copy), str(path)) for warning in row["warnings"]]
    return rows


def run_on_ray(recipe: Recipe, members: list[Member], most_bodies: int, options: Mapping[str, Any]) -> Iterator[tuple[Member, Row]]:
    """In the order that they finish."""
    shared_recipe, resources = ray.put(recipe), ray.cluster_resources()
    options = {"num_gpus": int(recipe.backend == "gpu" and "GPU" in resources), "max_retries": 3, **options}
    if options["num_gpus"]:
        at_once = resources.get("GPU", 1) / options["num_gpus"]
    else:
        at_once = resources.get("CPU", 1) / (options.get("num_cpus") or 1)
    task = ray.remote(run_task).options(**options)
    files = {path: ray.put(path.read_bytes()) for path in {path for member in members for path in member.files}}
    running: dict[Any, list[Member]] = {}

    def submit(batch: list[Member]) -> None:
        paths = list({path for member in batch for path in member.files})
        running[task.remote(shared_recipe, [member.values for member in batch], paths, *map(files.get, paths))] = batch

    try:
        # There are enough batches to keep every GPU busy.
        for batch in batches(members, most_bodies, math.ceil(len(members) / max(at_once, 1))):
            submit(batch)
        while running:
            [done], _ = ray.wait(list(running))
            batch = running.pop(done)
            try:
                rows = ray.get(done)
            except ray.exceptions.RayError as error:
                if len(batch) > 1 and isinstance(error, (ray.exceptions.WorkerCrashedError, ray.exceptions.OutOfMemoryError)):
                    # One of its runs may be the cause.
                    submit(batch[: len(batch) // 2])
                    submit(batch[len(batch) // 2 :])
                    continue
                rows = [failed(member.values, getattr(error, "cause", None) or error) for member in batch]
            yield from zip(batch, rows, strict=True)
    finally:
        for unfinished in running:
            ray.cancel(unfinished)
