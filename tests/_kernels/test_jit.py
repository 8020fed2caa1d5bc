import errno

import numba
import pytest
from numba.core.caching import IndexDataCacheFile

from toolkit._kernels.jit import kernel


def double(x):
    return 2 * x


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    return tmp_path


def was_loaded():
    """Use the kernel as a new process would."""
    compiled = kernel(double)
    assert compiled(21) == 42
    return bool(compiled.stats.cache_hits)


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("share", [0, 0.5])
def test_a_truncated_file_costs_one_compilation(cache, suffix, share):
    assert [was_loaded(), was_loaded()] == [False, True]
    (file,) = cache.rglob(f"*.{suffix}")
    file.write_bytes(file.read_bytes()[: int(share * file.stat().st_size)])
    assert [was_loaded(), was_loaded()] == [False, True]


@pytest.mark.parametrize("step", ["_save_index", "_save_data"])
def test_a_failed_write_costs_one_compilation(cache, monkeypatch, step):
    def disk_full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(IndexDataCacheFile, step, disk_full)
        assert not was_loaded()
    assert not list(cache.rglob("*.nbi"))
    assert [was_loaded(), was_loaded()] == [False, True]
