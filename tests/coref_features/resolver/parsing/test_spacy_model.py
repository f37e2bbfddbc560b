import hashlib
import io
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import zstandard

from coref_features.resolver.parsing import spacy_model
from coref_features.resolver.parsing.spacy_model import NAME, RELEASE, ModelMirror, download
from extractors.base.errors import InputError, UnavailableError

FILES = {
    f"{NAME}/{RELEASE}/config.cfg": b"[nlp]",
    f"{NAME}/{RELEASE}/parser/model": b"weights",
    f"{NAME}/__init__.py": b"code",
}


@pytest.fixture
def url(tmp_path):
    """A server on loopback with a wheel, a conda package and a web page."""
    folder = tmp_path / "served"
    folder.mkdir()
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(folder / "model.whl", "w") as wheel,
        tarfile.open(None, "w", packed) as tar,
    ):
        for name, content in FILES.items():
            wheel.writestr(name, content)
            member = tarfile.TarInfo(f"site-packages/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    with zipfile.ZipFile(folder / "model.conda", "w") as conda:
        conda.writestr("pkg-model.tar.zst", zstandard.compress(packed.getvalue()))
    (folder / "login.html").write_text("<html>Please sign in</html>")
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def files_in(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def test_a_wheel_gives_the_models_data_and_no_code(url, tmp_path):
    target = download([ModelMirror(f"{url}/model.whl")], tmp_path / "cache" / "model")
    assert files_in(target) == {"config.cfg": b"[nlp]", "parser/model": b"weights"}


def test_the_second_source_serves_when_the_first_fails(url, tmp_path):
    digest = hashlib.sha256((tmp_path / "served" / "model.conda").read_bytes()).hexdigest()
    mirrors = [ModelMirror(f"{url}/gone.whl"), ModelMirror(f"{url}/model.conda", digest)]
    assert files_in(download(mirrors, tmp_path / "cache" / "model"))["parser/model"] == b"weights"


@pytest.mark.parametrize(
    ("name", "digest", "cause"),
    [("gone", None, "404"), ("login.html", None, "not a zip"), ("model.whl", "0", "checksum")],
)
def test_a_failed_fetch_leaves_nothing_and_says_how_to_supply_one(
    url, tmp_path, name, digest, cause
):
    with pytest.raises(UnavailableError, match=f"{cause}.*COREFKB_SPACY_MODEL"):
        download([ModelMirror(f"{url}/{name}", digest)], tmp_path / "cache" / "model")
    assert not list((tmp_path / "cache").iterdir())


def test_a_folder_that_is_no_model_is_refused(tmp_path):
    with pytest.raises(InputError, match="cannot load the spaCy model"):
        spacy_model.load_model(tmp_path)


def test_a_model_without_a_parser_is_refused():
    with pytest.raises(InputError, match="a tagger and a parser"):
        spacy_model.load_model("blank:en")
