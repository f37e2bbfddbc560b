import io
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from extractors.base.errors import InputError
from kb.inspection.check import check
from kb.schema import metadata
from kb.schema.vectors import decode_vectors
from kb.starter import unpacked_starter
from kb.starter.packing import _read_table, _round_floats, _write_table, pack
from kb.store import open_store
from kb.write.tables import read_table


@pytest.fixture(scope="module")
def packed(atlas_file, tmp_path_factory):
    path = tmp_path_factory.mktemp("packed") / "starter.zip"
    with open_store(atlas_file).snapshot() as snapshot:
        pack(snapshot, path, "credits")
    return path


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache"


def columns(kind, values):
    rows = st.lists(st.none() | values, min_size=1, max_size=12)
    return rows.map(lambda rows: pa.array(rows, kind))


@given(
    columns(pa.int64(), st.integers(-(2**63), 2**63 - 1))
    | columns(pa.int16(), st.integers(0, 5))
    | columns(pa.bool_(), st.booleans())
    | columns(pa.float32(), st.sampled_from([0.0, -1.5, 0.75, 1024.0]))
    | columns(pa.string(), st.text("abé𝄞\n", max_size=4))
    | columns(pa.binary(), st.binary(max_size=4))
)
def test_a_column_of_any_type_comes_back_as_it_was(column):
    with zipfile.ZipFile(io.BytesIO(), "w") as archive:
        _write_table(archive, "table", _round_floats(pa.table({"column": column})))
        assert _read_table(archive, "table")["column"].combine_chunks().equals(column)


def test_unpacking_gives_the_same_knowledge_with_rounded_floats(atlas_file, packed):
    with (
        open_store(atlas_file).snapshot() as original,
        open_store(unpacked_starter(packed)).snapshot() as unpacked,
    ):
        assert unpacked.manifest.digest == original.manifest.digest
        assert "failed" not in [finding.status for finding in check(unpacked)]
        for table in metadata.tables:
            parts = zip(read_table(original, table), read_table(unpacked, table), strict=True)
            for before, after in parts:
                for name in before.column_names:
                    old, new = before[name].to_pylist(), after[name].to_pylist()
                    if name == "vector":
                        assert decode_vectors(new) == pytest.approx(decode_vectors(old), abs=0.02)
                    elif pa.types.is_floating(before[name].type):
                        assert new == pytest.approx(old, rel=0.004)
                    else:
                        assert new == old


def test_it_is_unpacked_once_however_many_ask(packed, cache):
    with ThreadPoolExecutor(4) as pool:
        [path] = set(pool.map(unpacked_starter, [packed] * 4))
    written = path.stat().st_mtime_ns
    assert unpacked_starter(packed).stat().st_mtime_ns == written
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("size", [0, 50, 5000])
def test_a_damaged_copy_in_the_cache_is_replaced(packed, size):
    path = unpacked_starter(packed)
    path.write_bytes(path.read_bytes()[:size])
    assert open_store(unpacked_starter(packed)).require_build().facts


def test_it_works_without_a_cache(packed, cache):
    cache.write_text("a file where the folder should be")
    assert open_store(unpacked_starter(packed)).require_build().facts


def test_a_damaged_package_says_what_to_do(tmp_path):
    (tmp_path / "starter.zip").write_text("version https://git-lfs")
    with pytest.raises(InputError, match="Install corefkb again"):
        unpacked_starter(tmp_path / "starter.zip")


@pytest.mark.parametrize("damage", ["a table is missing", "a byte is wrong"])
def test_a_damaged_table_says_what_to_do(packed, tmp_path, damage):
    data = bytearray(packed.read_bytes())
    if damage == "a table is missing":
        data = data.replace(b"facts.parquet", b"facts/term/xx")
    else:
        data[data.index(b"facts.parquet") + 40] ^= 1
    (tmp_path / "starter.zip").write_bytes(data)
    with pytest.raises(InputError, match="install corefkb again"):
        unpacked_starter(tmp_path / "starter.zip")
