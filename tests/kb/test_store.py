import pytest

from extractors.base.errors import InputError
from kb.store import locate, open_store, redact
from kb.write.publish import publish


@pytest.mark.parametrize(
    "target",
    [
        "postgresql://ann:hunter2@127.0.0.1/kb",
        "postgresql://127.0.0.1/kb?user=ann&password=hunter2&sslmode=require",
        "postgresql://ann:hun/ter2@127.0.0.1/kb",
    ],
)
def test_a_label_has_no_password(target):
    pytest.importorskip("psycopg")
    assert "ter2" not in repr(locate(target))
    assert "127.0.0.1" in redact(target)


@pytest.mark.parametrize(
    "target",
    [
        "postgresql://ann:x@hunter2@127.0.0.1/kb",
        "postgresql://ann:hunter2@127.0.0.1:port/kb",
        "postgresql:/ann:hunter2@127.0.0.1/kb",
        "host=127.0.0.1 password=hunter2",
        "mysql://ann:hunter2@127.0.0.1/kb",
        "sqlite://",
        " ",
    ],
)
def test_a_bad_target_is_refused_without_its_password(target):
    with pytest.raises(InputError) as failure:
        locate(target)
    assert "hunter2" not in str(failure.value)


def test_the_environment_names_the_default(stage, tmp_path, monkeypatch):
    manifest = publish(stage(), tmp_path / "kb")
    monkeypatch.setenv("COREFKB_KB", str(tmp_path / "kb"))
    assert open_store().manifest() == manifest
