import pytest

from pddlkit import InputError, memory
from pddlkit.files import atomic_file


@pytest.mark.parametrize(
    ("text", "size"), [("4G", 4 << 30), ("1.5 gb", 3 << 29), ("500MiB", 500 << 20), ("4096", 4096)]
)
def test_size(text, size):
    assert memory.parse_size(text) == size


@pytest.mark.parametrize("text", ["", "lots", "-1G", "0", "4X", "1,5G"])
def test_not_a_size(text):
    with pytest.raises(InputError, match="like 500M"):
        memory.parse_size(text)


@pytest.mark.parametrize(
    "system",
    [
        {
            "/proc/self/cgroup": "0::/jobs/one\n",
            "/sys/fs/cgroup//jobs/one/memory.max": "max\n",
            "/sys/fs/cgroup//jobs/memory.max": "3000\n",
            "/sys/fs/cgroup//jobs/memory.stat": "anon 2000\nanon_thp 7\n",
        },
        {
            "/proc/self/cgroup": "4:memory:/\n",
            "/sys/fs/cgroup/memory/memory.limit_in_bytes": "1000",
        },
    ],
)
def test_default_limit_respects_a_container(system, monkeypatch):
    system = {**system, "/proc/meminfo": "MemAvailable: 999999 kB"}
    monkeypatch.setattr(memory, "_text_of", lambda path: system.get(path, ""))
    monkeypatch.setattr(memory, "resident_bytes", lambda: 5)
    assert memory.MemoryBudget().limit == 805


def test_failed_write_leaves_the_old_file(tmp_path):
    def write():
        with atomic_file(tmp_path / "out") as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError, match="No space left"):
        write()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
