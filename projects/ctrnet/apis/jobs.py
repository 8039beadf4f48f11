"""Which files to erase, and where each result goes."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ctrnet.errors import CTRNetError
from ctrnet.io.files import ERASABLE, FORMATS, find_files

MARK = ".erased"


class Job(NamedTuple):
    source: Path
    name: Path  # the source's path below the folder that it was found in
    output: Path
    stem: str  # of the files saved beside the output; no other job in that folder has it

    def beside(self, ending: str) -> Path:
        return self.output.with_name(f"{self.stem}.{ending}")


def _is_ours(path: Path) -> bool:
    return bool(re.search(rf"\{MARK}((\.\w+){{0,2}}\.(mask|compare))?$", path.stem))


def find_sources(inputs: Iterable[str | Path], out: Path | None = None) -> list[tuple[Path, Path]]:
    """Each image once, with its name. Our own earlier results are not among them."""
    paths = [Path(path) for path in inputs]
    named = {path.with_suffix("") for path in paths if path.name}
    target = out and out.resolve()
    found: dict[str, tuple[Path, Path]] = {}
    for path in paths:
        if path.is_dir():
            files = [f for f in find_files([path], ERASABLE, strict=False) if not _is_ours(f)]
            if target and target != path.resolve() and target.is_relative_to(path.resolve()):
                files = [file for file in files if not file.resolve().is_relative_to(target)]
            pairs = [(file, file.relative_to(path)) for file in files]
        elif _is_ours(path) and path.with_name(path.stem.rpartition(MARK)[0] or "_") in named:
            continue  # a shell's * caught it beside its source
        else:
            pairs = [(path, Path(path.name))]
        for source, name in pairs:
            found.setdefault(os.path.abspath(source), (source, name))
    if paths and not found:
        raise CTRNetError(f"{paths[0]}: no images in this folder")
    return list(found.values())


def _clashes(paths: Sequence[Path]) -> list[list[int]]:
    """Groups of indices whose paths are the same, on a disk that ignores case too."""
    groups = defaultdict(list)
    for index, path in enumerate(paths):
        groups[os.path.abspath(path).casefold()].append(index)
    return [group for group in groups.values() if len(group) > 1]


def plan_jobs(
    inputs: Sequence[str | Path], out: str | Path | None = None, format: str | None = None
) -> list[Job]:
    """Give every input an output of its own.

    Args:
        out: A folder that mirrors the inputs' names, or one file. By default each result
            is NAME.erased.EXT beside its input.
        format: The suffix of the results, such as "png". By default each input's own, which
            the PDFs in a folder keep in any case.
    """
    if format and (f".{format.lower()}" not in FORMATS or format.lower() == "gif"):
        raise CTRNetError(f"cannot write the format {format!r}")
    target = None if out is None else Path(out)
    sources = find_sources(inputs, target)
    is_folder = target and (target.is_dir() or str(out).endswith(("/", os.sep)))
    if target and not is_folder and target.suffix.lower() in ERASABLE:
        if len(sources) > 1:
            raise CTRNetError(f"{out}: one file cannot hold {len(sources)} results; name a folder")
        if format and FORMATS[f".{format.lower()}"] != ERASABLE[target.suffix.lower()]:
            raise CTRNetError(f"{out}: this name does not fit the format {format}")
        return [Job(*sources[0], target, target.stem)]
    if target and target.exists() and not target.is_dir():
        raise CTRNetError(f"{out}: not a folder, nor the name of an image file")

    named = set(map(Path, inputs))

    def output(source: Path, name: Path, keep_suffix: bool = False) -> Path:
        converted = format and (source in named or source.suffix.lower() != ".pdf")
        suffix = f".{format}" if converted else source.suffix
        suffix = ".png" if suffix.lower() == ".gif" else suffix
        stem = name.name if keep_suffix and suffix != source.suffix else name.stem
        return (
            target / name.parent / (stem + suffix)
            if target
            else source.parent / (stem + MARK + suffix)
        )

    outputs = [output(*pair) for pair in sources]
    for group in _clashes(outputs):  # tell them apart by their folders, or else their suffixes
        paths = [Path(os.path.abspath(sources[i][0])) for i in group]
        common = os.path.commonpath([path.parent for path in paths])
        siblings = Counter(path.parent for path in paths)
        for index, path in zip(group, paths, strict=True):
            twin = siblings[path.parent] > 1
            name = path.relative_to(common) if path.parent != Path(common) else sources[index][1]
            outputs[index] = output(sources[index][0], name, twin)
    for group in _clashes(outputs):
        for number, index in enumerate(group[1:], 2):
            outputs[index] = outputs[index].with_name(f"{number}-{outputs[index].name}")

    twins = {
        index for group in _clashes([path.with_suffix("") for path in outputs]) for index in group
    }
    return [
        Job(*pair, path, path.name if index in twins else path.stem)
        for index, (pair, path) in enumerate(zip(sources, outputs, strict=True))
    ]


def share(jobs: list[Job]) -> list[Job]:
    """This process's jobs, if torchrun or Slurm's srun started several."""
    env = os.environ
    if "RANK" in env and "WORLD_SIZE" in env:
        return jobs[int(env["RANK"]) :: int(env["WORLD_SIZE"])]
    lone_script = "SLURM_JOB_ID" in env and not env.keys() & {"SLURM_STEP_ID", "SLURM_STEPID"}
    if "SLURM_PROCID" in env and "SLURM_NTASKS" in env and not lone_script:
        return jobs[int(env["SLURM_PROCID"]) :: int(env["SLURM_NTASKS"])]
    return jobs
