"""A store under construction, which a kill at any moment leaves fit to resume.

The arrays only grow, and a checkpoint says how much of each is finished. It is replaced in one
step, after the data that it covers has been written. A draft lies in the store's own folder, or
in `partial/` within it for as long as an older store must stay whole.
"""

import shutil
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from pddlkit.errors import InputError
from pddlkit.files import replace_folder
from pddlkit.grounding.ground_task import GroundTask
from pddlkit.language.model import Task
from pddlkit.space import store
from pddlkit.space.array_files import HEADER_BYTES, Array, ArrayFiles, Piece
from pddlkit.space.graph import CUT, GOAL, pack

GROWING = ("states", "flags", "offsets", "targets", "actions")
_VERSION = 1
_EDGES_AT_ONCE = 1 << 18


class Draft:
    """`found` states are known, and the first `expanded` of them have their edges."""

    def __init__(
        self, target: Path, task: Task, ground: GroundTask, resume: bool, max_states: int
    ) -> None:
        self._target, self._task, self.ground = target, task, ground
        self._in_transit = target.with_name(f".pddlkit-{target.name[:200]}.part")
        self._ground_text = store.encoded(vars(ground))
        earlier = self._furthest() if resume else None
        if earlier is None:
            shutil.rmtree(target / store.PARTIAL, ignore_errors=True)
        self.folder = earlier or (target / store.PARTIAL if _progress(target) else target)
        self.files = ArrayFiles(self.folder, ground)
        self.pieces = dict.fromkeys(GROWING, Piece())
        self.layers = [0]
        self.is_finished = False
        (self.folder / store.MARK).unlink(missing_ok=True)
        if earlier:
            self._reopen(max_states)
            return
        try:
            self._start()
        except BaseException:
            self.discard()
            raise

    @property
    def found(self) -> int:
        return self.pieces["states"].rows

    @property
    def expanded(self) -> int:
        return self.pieces["flags"].rows

    @property
    def edges(self) -> int:
        return self.pieces["targets"].rows

    def commit(self, added: Iterable[tuple[str, Piece]], layers: Sequence[int]) -> None:
        """Take in pieces that have been written at the ends of their arrays, in this order."""
        pieces = dict(self.pieces)
        for name, piece in added:
            pieces[name] = pieces[name].then(piece)
        self._record(pieces, layers)

    def go_back_to(self, expanded: int, found: int) -> None:
        edges = int(self.files.read("offsets", expanded, expanded + 1)[0])
        rows = zip(GROWING, (found, expanded, expanded + 1, edges, edges), strict=True)
        pieces = {
            name: self.pieces[name]
            if count == self.pieces[name].rows
            else self.files.measure(name, count)
            for name, count in rows
        }
        self._record(pieces, [start for start in self.layers if start < found])

    def seal(self, distances: Piece, dead_ends: int) -> None:
        """Become a complete store."""
        self._publish({**self.pieces, "goal_distances": distances}, dead_ends)

    def seal_prefix(self, most: int, by_accident: bool) -> bool:
        """Become the store of a closed prefix, if there is one. After an accident, an older
        store that is complete or larger stays in place, and the draft within it."""
        is_better = store.is_complete(self._target) or _progress(self._target) > _progress(
            self.folder
        )
        if by_accident and self.folder != self._target and is_better:
            return False
        (self.folder / store.MARK).unlink(missing_ok=True)
        # A store without distances must lack a state, or it would count as complete.
        kept = min(most, self.expanded, self.found - (not self.has_cut_states()))
        if kept < 1:
            self.discard()
            return False
        (self.folder / store.RESERVE).unlink(missing_ok=True)
        self.files.path("goal_distances").unlink(missing_ok=True)
        first = self._first_cut(kept)
        self.go_back_to(first, kept)
        self._publish(self._closed(first, kept), None)
        return True

    def has_cut_states(self) -> bool:
        return self._first_cut(self.found) < self.found

    def mark(self, token: bytes) -> bytes:
        """Leave a token by which another machine can tell that it may write to this folder."""
        (self.folder / store.MARK).write_bytes(token)
        return token

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _start(self) -> None:
        self.folder.mkdir(exist_ok=True)
        (self.folder / store.CHECKPOINT).unlink(missing_ok=True)
        store.write_file(self.folder / store.GROUND, self._ground_text)
        for name in GROWING:
            self.files.path(name).write_bytes(bytes(HEADER_BYTES))
        self._reserve()
        initial = pack(self.ground.initial).to_bytes(8 * self.files.width, "little")
        arrays = {"states": np.frombuffer(initial, "<u8"), "offsets": np.zeros(1, "<u8")}
        self.commit([(name, self.files.write(name, 0, arrays[name])) for name in arrays], [0])

    def _reserve(self) -> None:
        """Room on the disk for what turns a draft into a store."""
        manifest = store.manifest_text(self._task, self.ground, {}, {})
        (self.folder / store.RESERVE).write_bytes(bytes(len(manifest) + (1 << 16)))

    def _furthest(self) -> Path | None:
        """Of the store and the draft within it, the one that has most of this task."""
        partial = self._target / store.PARTIAL
        if (self._in_transit / store.CHECKPOINT).is_file() and not partial.exists():
            self._in_transit.rename(partial)
        begun = [self._target] * bool(_progress(self._target))
        begun += [partial] * (partial / store.CHECKPOINT).is_file()
        with store.reading(self._target, store.GROUND):
            own = [
                each for each in begun if (each / store.GROUND).read_bytes() == self._ground_text
            ]
        if begun and not own:
            raise InputError(f"{self._target} holds another task; build it without --resume")
        return max(own, key=_progress, default=None)

    def _reopen(self, max_states: int) -> None:
        with store.reading(self.folder, "what was finished"):
            if (self.folder / store.CHECKPOINT).is_file():
                self._read_checkpoint()
            else:
                self._read_manifest()
                self.is_finished = store.is_complete(self.folder) or max_states <= self.found
            if any(
                self.files.measure(name, each.rows) != each for name, each in self.pieces.items()
            ):
                raise ValueError("a checksum differs")
        if self.is_finished:
            return
        self._reserve()
        self.go_back_to(self._first_cut(self.found), self.found)
        (self.folder / store.MANIFEST).unlink(missing_ok=True)

    def _read_checkpoint(self) -> None:
        saved = store.read_checked(self.folder / store.CHECKPOINT)
        self.pieces = {name: Piece(*saved["arrays"][name]) for name in GROWING}
        self.layers = saved["layers"]

    def _read_manifest(self) -> None:
        manifest = store.read_checked(self.folder / store.MANIFEST)
        states, edges = manifest["states"], manifest["transitions"]
        for name, rows in zip(GROWING, (states, states, states + 1, edges, edges), strict=True):
            self.pieces[name] = Piece(
                rows, rows * self.files.row_bytes(name), manifest["crc32"][f"{name}.npy"]
            )
        self.layers = np.load(self.files.path("layers"), allow_pickle=False).tolist()
        if self.files.measure("layers", len(self.layers)).crc != manifest["crc32"]["layers.npy"]:
            raise ValueError("a checksum differs")

    def _record(self, pieces: dict[str, Piece], layers: Sequence[int]) -> None:
        content = {"format_version": _VERSION, "arrays": pieces, "layers": list(layers)}
        with self._replacing(store.CHECKPOINT) as path:
            path.write_bytes(store.with_checksum(content))
        self.pieces, self.layers = pieces, list(layers)

    @contextmanager
    def _replacing(self, name: str) -> Iterator[Path]:
        yield self.folder / store.SCRATCH
        (self.folder / store.SCRATCH).replace(self.folder / name)

    def _first_cut(self, kept: int) -> int:
        """The first state that lacks an edge, or has one to a state from `kept` on."""
        first = min(kept, self.expanded)
        for start, flags in self.files.parts("flags", 0, first):
            if (flags & CUT).any():
                first = start + int((flags & CUT).argmax())
                break
        if kept == self.found:
            return first
        # Only the layer before that of state `kept`, and later ones, can lead to it or beyond.
        lowest = min(first, self.layers[max(0, bisect_right(self.layers, kept) - 2)])
        for start, offsets in self._runs(lowest, first):
            if len(
                beyond := np.flatnonzero(
                    self.files.read("targets", offsets[0], offsets[-1]) >= kept
                )
            ):
                return start + bisect_right(offsets, offsets[0] + int(beyond[0])) - 1
        return first

    def _runs(self, first: int, end: int) -> Iterator[tuple[int, Array]]:
        """Runs of states with a bounded number of edges, each with its offsets. The caller may
        overwrite those."""
        base = self.files.read("offsets", first, first + 1)
        while first < end:
            ends = self.files.read("offsets", first + 1, min(end, first + _EDGES_AT_ONCE // 4) + 1)
            ends = ends[: max(1, int(np.searchsorted(ends, base[0] + np.uint64(_EDGES_AT_ONCE))))]
            yield first, np.concatenate((base, ends)).view(np.int64)
            first, base = first + len(ends), ends[-1:]

    def _closed(self, first: int, kept: int) -> dict[str, Piece]:
        """Rewrite what follows the checkpoint without its edges into states from `kept` on."""
        files, pieces = self.files, dict(self.pieces)
        for start, offsets in self._runs(first, kept):
            targets, actions = (
                files.read(n, offsets[0], offsets[-1]) for n in ("targets", "actions")
            )
            inside = targets < kept
            remaining = np.concatenate(([0], np.cumsum(inside)))[offsets - offsets[0]]
            flags = files.read("flags", start, start + len(offsets) - 1)
            flags[np.diff(remaining) < np.diff(offsets)] |= CUT
            parts = {
                "flags": flags,
                "offsets": remaining[1:] + pieces["targets"].rows,
                "targets": targets[inside],
                "actions": actions[inside],
            }
            for name, values in parts.items():
                pieces[name] = pieces[name].then(files.write(name, pieces[name].rows, values))
        return pieces

    def _publish(self, pieces: Mapping[str, Piece], dead_ends: int | None) -> None:
        for name in (store.RESERVE, store.MARK):
            (self.folder / name).unlink(missing_ok=True)
        for name, piece in pieces.items():
            self.files.finish(name, piece.rows)
        count = pieces["flags"].rows
        layers = np.array([start for start in self.layers if start < count], "<u8")
        checksums = {f"{name}.npy": piece.crc for name, piece in pieces.items()}
        checksums["layers.npy"] = store.write_file(self.files.path("layers"), layers)
        checksums[store.GROUND] = store.checksum(self._ground_text)
        goals, cut, first_goal = 0, 0, None
        for start, flags in self.files.parts("flags", 0, count):
            if not goals and (flags & GOAL).any():
                first_goal = start + int((flags & GOAL).argmax())
            goals += int(np.count_nonzero(flags & GOAL))
            cut += int(np.count_nonzero(flags & CUT))
        summary = {
            "states": count,
            "transitions": pieces["targets"].rows,
            "goal_states": goals,
            "dead_ends": dead_ends,
            "shortest_plan": None
            if first_goal is None
            else bisect_right(self.layers, first_goal) - 1,
            "complete": dead_ends is not None,
            "cut_states": cut,
            "engine": "native",
        }
        with self._replacing(store.MANIFEST) as path:
            store.write_file(path, store.manifest_text(self._task, self.ground, summary, checksums))
        if self.folder != self._target:
            shutil.rmtree(self._in_transit, ignore_errors=True)
            replace_folder(self._target, self.folder.rename(self._in_transit))
        (self._target / store.CHECKPOINT).unlink()
        self.is_finished = True


def _progress(folder: Path) -> int:
    """It grows with the expanded states, and is 0 if the folder holds no store or draft."""
    is_begun = (folder / store.CHECKPOINT).is_file() or (folder / store.MANIFEST).is_file()
    flags = folder / "flags.npy"
    return is_begun and 1 + (flags.stat().st_size if flags.is_file() else 0)
