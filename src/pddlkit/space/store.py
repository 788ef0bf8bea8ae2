"""A space on disk: a folder of .npy arrays and two JSON files. docs/store.md has the format.

Opening reads only the manifest. Each file is checked before its first use, so that nothing
damaged reaches the kernel.
"""

import json
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np

from pddlkit.errors import InputError
from pddlkit.files import atomic_folder, check_writable
from pddlkit.grounding.ground_task import (
    ConditionalEffect,
    GroundAction,
    GroundCondition,
    GroundRule,
    GroundTask,
)
from pddlkit.language.model import Task
from pddlkit.language.reader import parse
from pddlkit.language.source import FilePath
from pddlkit.language.writer import domain_text, problem_text
from pddlkit.space.engines import choose_engine
from pddlkit.space.graph import ARRAYS, Graph, words_for
from pddlkit.space.system import TransitionSystem

FORMAT = "pddlkit-space"
FORMAT_VERSION = 1

MANIFEST, GROUND = "manifest.json", "ground.json"
# Only while it is being built: see draft.py.
CHECKPOINT, PARTIAL = "checkpoint.json", "partial"
RESERVE, SCRATCH, MARK = ".reserve", ".scratch", ".mark"
_SIGNS_OF_DAMAGE = (
    OSError,
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    EOFError,
    SyntaxError,
    TokenError,
    RecursionError,
)
TYPES = {
    "states": "<u8",
    "flags": "|u1",
    "offsets": "<u8",
    "targets": "<u4",
    "actions": "<u2 <u4",
    "layers": "<u8",
    "goal_distances": "<i4",
}
_BYTES_AT_ONCE = 1 << 24


def check_target(path: FilePath) -> None:
    target = Path(path)
    if not target.is_dir():
        check_writable(path)
    allowed = {MANIFEST, GROUND, *(f"{name}.npy" for name in TYPES), ".DS_Store"}
    allowed |= {CHECKPOINT, RESERVE, SCRATCH, MARK}
    if (target / PARTIAL).is_dir() and set(os.listdir(target / PARTIAL)) <= allowed:
        allowed.add(PARTIAL)
    held = set(os.listdir(target)) if target.is_dir() else set()
    is_store = held <= allowed and (
        MANIFEST not in held
        or FORMAT.encode() in (target / MANIFEST).read_bytes()[:40]
        or GROUND in held
    )
    if target.is_file() or not is_store:
        raise InputError(f"cannot write {path}: it holds something other than a store")


def save(space: TransitionSystem, path: FilePath) -> None:
    check_target(path)
    with atomic_folder(path) as folder:
        files = {f"{name}.npy": array for name, array in space.arrays().items()}
        files[GROUND] = encoded(vars(space.ground_task))
        checksums = {name: write_file(folder / name, content) for name, content in files.items()}
        write_file(
            folder / MANIFEST,
            manifest_text(space.task, space.ground_task, space.summary(), checksums),
        )


def manifest_text(
    task: Task, ground: GroundTask, summary: Mapping[str, object], checksums: Mapping[str, int]
) -> memoryview:
    sources = [source.text for source in task.sources]
    domain, problem = sources or (domain_text(task.domain), problem_text(task.problem))
    return with_checksum(
        {
            "format": FORMAT,
            "format_version": FORMAT_VERSION,
            **summary,
            "facts": ground.facts,
            "static_facts": ground.static_facts,
            "actions": [action.label for action in ground.actions],
            "domain": domain,
            "problem": problem,
            "crc32": checksums,
        }
    )


def open_space(path: FilePath) -> TransitionSystem:
    """Open a store by memory mapping, in a moment whatever its size."""
    return _StoredSystem(Path(path))


class _StoredSystem(TransitionSystem):
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        if not (folder / MANIFEST).is_file():
            if (folder / CHECKPOINT).is_file():
                raise InputError(f"the build of {folder} is under way, or was killed; see --resume")
            raise InputError(f"{folder} is no store; 'pddlkit build -o NAME.space' writes one")
        self.backend = choose_engine()
        with reading(self._folder, MANIFEST):
            self._manifest = read_checked(folder / MANIFEST)
        # Everything is mapped now, so that it stays whole if the store is replaced meanwhile.
        self._mapped = {}
        for name in (name for name in TYPES if self.complete or name != "goal_distances"):
            with reading(self._folder, f"{name}.npy"):
                self._mapped[name] = array = np.load(
                    folder / f"{name}.npy", mmap_mode="r", allow_pickle=False
                )
                if array.dtype.str not in TYPES[name].split() or not array.flags.c_contiguous:
                    raise ValueError("it has the wrong type")
        with reading(self._folder, GROUND):
            self._ground = np.memmap(folder / GROUND, mode="r")

    @property
    def complete(self) -> bool:
        return bool(self._manifest["complete"])

    @property
    def engine(self) -> str:
        return str(self._manifest["engine"])

    @property
    def num_states(self) -> int:
        return int(self._manifest["states"])

    @property
    def num_transitions(self) -> int:
        return int(self._manifest["transitions"])

    def summary(self) -> dict[str, int | bool | str | None]:
        keys = (
            "states",
            "transitions",
            "goal_states",
            "dead_ends",
            "shortest_plan",
            "complete",
            "cut_states",
            "engine",
        )
        return {key: self._manifest[key] for key in keys}

    @cached_property
    def task(self) -> Task:  # type: ignore[override]
        return parse(self._manifest["domain"], self._manifest["problem"])

    @cached_property
    def ground_task(self) -> GroundTask:  # type: ignore[override]
        with reading(self._folder, GROUND):
            return _ground_task(json.loads(self._verified(GROUND, self._ground).tobytes()))

    @cached_property
    def goal_distances(self) -> memoryview | None:  # type: ignore[override]
        with reading(self._folder, "goal_distances.npy"):
            array = self._mapped.get("goal_distances")
            if array is not None and (
                array.shape != (self.num_states,) or array.max() >= self.num_states
            ):
                raise ValueError("it does not fit the graph")
            return None if array is None else self._verified("goal_distances.npy", array)

    @cached_property
    def graph(self) -> Graph:  # type: ignore[override]
        views = []
        for name in ARRAYS:
            with reading(self._folder, f"{name}.npy"):
                views.append(self._verified(f"{name}.npy", self._mapped[name]))
        with reading(self._folder, "the graph"):
            self._check_structure()
        states, flags, offsets, targets, actions, layers = views
        return Graph(states, flags, offsets, targets, actions, layers, out_of_memory=False)

    def _check_structure(self) -> None:
        """A checksum shows accidents. This also covers arrays that another program wrote."""
        arrays, count, edges = self._mapped, self.num_states, self.num_transitions
        facts, offsets, layers = len(self.ground_task.facts), arrays["offsets"], arrays["layers"]
        width = words_for(facts)
        shapes = {
            "states": (count, width),
            "flags": (count,),
            "offsets": (count + 1,),
            "targets": (edges,),
            "actions": (edges,),
        }
        sound = (
            all(arrays[name].shape == shape for name, shape in shapes.items())
            and (offsets[0], offsets[-1], layers[0]) == (0, edges, 0)
            and (offsets[:-1] <= offsets[1:]).all()
            and (layers[:-1] < layers[1:]).all()
            and layers[-1] < count
            and (
                not edges
                or (
                    arrays["targets"].max() < count
                    and arrays["actions"].max() < len(self.ground_task.actions)
                )
            )
            and int(arrays["states"][:, -1].max()).bit_length() <= facts - 64 * (width - 1)
        )
        if not sound:
            raise ValueError("its arrays do not fit together")

    def _verified(self, name: str, array: Any) -> memoryview:
        flat: memoryview = np.asarray(array).reshape(-1).data
        if checksum(flat) != self._manifest["crc32"][name]:
            raise ValueError("its checksum differs")
        return flat


@contextmanager
def reading(folder: Path, name: str) -> Iterator[None]:
    try:
        yield
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"{folder} is damaged: {name}: {error}; build it again") from error


def is_complete(folder: Path) -> bool:
    try:
        return bool(read_checked(folder / MANIFEST)["complete"])
    except (InputError, *_SIGNS_OF_DAMAGE):
        return False


def read_checked(path: Path) -> dict[str, Any]:
    content: dict[str, Any] = json.loads(path.read_bytes())
    if content["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path.parent} was written by a newer pddlkit; upgrade to open it")
    if content.pop("manifest_crc32") != checksum(encoded(content)):
        raise ValueError("its checksum differs")
    return content


def with_checksum(content: Mapping[str, object]) -> memoryview:
    return encoded({**content, "manifest_crc32": checksum(encoded(content))})


def write_file(path: Path, content: np.ndarray[Any, Any] | memoryview) -> int:
    """Returns the checksum of the data, which for an array leaves out the header."""
    with open(path, "wb") as file:
        if isinstance(content, np.ndarray):
            np.lib.format.write_array_header_1_0(
                file, np.lib.format.header_data_from_array_1_0(content)
            )
            data = content.reshape(-1).view(np.uint8).data
        else:
            data = content
        for start in range(0, len(data), _BYTES_AT_ONCE):
            file.write(data[start : start + _BYTES_AT_ONCE])
        file.flush()
        os.fsync(file.fileno())
    return checksum(data)


def encoded(content: object) -> memoryview:
    return memoryview(json.dumps(content).encode())


def checksum(data: memoryview) -> int:
    checksum = 0
    for start in range(0, len(data), _BYTES_AT_ONCE):
        checksum = zlib.crc32(data[start : start + _BYTES_AT_ONCE], checksum)
    return checksum


def _ground_task(data: dict[str, Any]) -> GroundTask:
    def condition(parts: Any) -> GroundCondition:
        return GroundCondition(*map(tuple, parts))

    def effect(when: Any, adds: Any, deletes: Any, cost: float) -> ConditionalEffect:
        if not cost >= 0:
            raise ValueError("a cost is negative")
        return ConditionalEffect(condition(when), tuple(adds), tuple(deletes), cost)

    def action(name: str, arguments: Any, *rest: Any) -> GroundAction:
        return GroundAction(
            name, tuple(arguments), *effect(*rest[:4]), tuple(effect(*each) for each in rest[4])
        )

    def facts(key: str) -> tuple[tuple[str, ...], ...]:
        return tuple(map(tuple, data[key]))

    return GroundTask(
        facts=facts("facts"),
        derived_facts=facts("derived_facts"),
        static_facts=facts("static_facts"),
        initial=tuple(data["initial"]),
        actions=tuple(action(*each) for each in data["actions"]),
        strata=tuple(
            tuple(GroundRule(head, condition(body)) for head, body in rules)
            for rules in data["strata"]
        ),
        disjunctions=tuple(tuple(map(condition, options)) for options in data["disjunctions"]),
        goal=condition(data["goal"]),
        undefined_costs=facts("undefined_costs"),
    )
