import gzip
import json
import shutil
from pathlib import Path

import pytest

HERE = Path(__file__).parent


def unpacked(name):
    return gzip.decompress((HERE / "stored" / f"{name}.gz").read_bytes())


@pytest.fixture(scope="session")
def released_surface():
    return json.loads(unpacked("surface.json"))


@pytest.fixture(scope="session")
def released_answers():
    return json.loads(unpacked("answers.json"))


@pytest.fixture(scope="session")
def released_model():
    return HERE / "stored" / "model.zip"


@pytest.fixture
def released_sqlite(tmp_path):
    path = tmp_path / "harbour.sqlite"
    path.write_bytes(unpacked("harbour.sqlite"))
    return str(path)


@pytest.fixture
def released_postgres(postgres_server, postgres_url):
    postgres_server.execute(postgres_url, unpacked("harbour.sql").decode())
    return postgres_url


@pytest.fixture
def released_config(tmp_path, monkeypatch):
    """Its `kb` is where `released_sqlite` lies."""
    shutil.copytree(HERE / "inputs", tmp_path, dirs_exist_ok=True)
    monkeypatch.setenv("COREFKB_WORDNET", str(tmp_path / "wordnet.zip"))
    return tmp_path / "corefkb.toml"
