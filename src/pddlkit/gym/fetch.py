"""Download NL-pddlgym at its pinned commit into the user's cache."""

import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Callable
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path, PurePosixPath
from urllib.error import HTTPError
from urllib.request import urlopen

from pddlkit.errors import InputError, ToolError
from pddlkit.files import make_folder
from pddlkit.gym.catalog import COMMIT, Benchmark, cache_folder

URL = f"https://github.com/vDawgg/pddlgym/archive/{COMMIT}.tar.gz"
MAX_BYTES = 2 << 30

_DIGEST = "5d9589d85c50f74a6424efaeb9da8a542987a228867d81d11e9833684953c75d"
_WANTED = ("nl_pddlgym/prompts/", "nl_pddlgym/pddl/", "tests/pddl/", "LICENSE")
_TIMEOUT_SECONDS = 30

FetchProgress = Callable[[int, int | None], None]
"""Gets the bytes so far, and the total if the server tells it."""


def fetch(url: str = URL, progress: FetchProgress | None = None) -> Benchmark:
    """The folder appears whole or not at all. If it exists, nothing is downloaded."""
    target = cache_folder()
    if not target.is_dir():
        with tempfile.TemporaryDirectory(dir=make_folder(target.parent)) as scratch:
            archive, unpacked = Path(scratch, "archive"), Path(scratch, "unpacked")
            _download(url, archive, progress)
            try:
                _unpack(archive, unpacked)
                Benchmark(unpacked)
            except (
                tarfile.TarError,
                EOFError,
                zlib.error,
                KeyError,
                RecursionError,
                InputError,
            ) as error:
                raise ToolError(f"{url} is not a sound archive of the benchmark") from error
            unpacked.rename(target)
    return Benchmark(target)


def is_pinned_version(benchmark: Benchmark) -> bool:
    digests = "".join(task.id + task.digest() for task in benchmark.tasks)
    return sha256(digests.encode()).hexdigest() == _DIGEST


def _download(url: str, archive: Path, progress: FetchProgress | None) -> None:
    if not url.startswith(("https://", "http://")):
        raise InputError(f"expected an http or https address, not {url}")
    try:
        with urlopen(url, timeout=_TIMEOUT_SECONDS) as response, open(archive, "wb") as file:
            total = response.length
            while chunk := response.read(1 << 16):
                file.write(chunk)
                if file.tell() > MAX_BYTES:
                    raise OSError("it is larger than 2 GB")
                if progress:
                    progress(file.tell(), total)
            if response.length:
                raise OSError("the connection ended early")
    except (OSError, HTTPException, ValueError) as error:
        advice = "clone the repository and give its folder as --data"
        if not isinstance(error, HTTPError):
            advice = f"if this machine is offline, {advice}"
        raise ToolError(
            f"cannot download {url}: {getattr(error, 'reason', error)}; {advice}"
        ) from error


def _unpack(archive: Path, folder: Path) -> None:
    """Only regular files are made, under checked names. A link gets its target's content."""
    with tarfile.open(archive) as tar:
        written = 0
        for member in tar:
            path = PurePosixPath(member.name)
            if path.is_absolute() or ".." in path.parts or "\\" in member.name:
                raise tarfile.TarError(member.name)
            name = "/".join(path.parts[1:])
            if name.startswith(_WANTED) and (content := tar.extractfile(member)):
                written += content.seek(0, 2)
                if written > MAX_BYTES:
                    raise tarfile.TarError("too large")
                content.seek(0)
                with open(make_folder((folder / name).parent) / path.name, "wb") as file:
                    shutil.copyfileobj(content, file)
