import json
import socket
import subprocess
import sys

import pytest

from coref_features.resolver.encoder import files
from corefkb import InputError, Resolver
from tests.support import run_cli

pytestmark = pytest.mark.usefixtures("encoder_folder")
ACCURATE = ("resolve", "-", "--model", "accurate")


def finding(env):
    rows = map(json.loads, run_cli("doctor", "--json", env=env).stdout.splitlines())
    return next(row for row in rows if row["check"] == "encoder")


def test_a_folder_without_the_files_says_how_to_fill_it(tmp_path):
    with pytest.raises(InputError, match=r"tokenizer\.json: No such file.*hf download"):
        Resolver(model="accurate", encoder=tmp_path)


def test_other_weights_are_refused_by_their_checksum(tmp_path, encoder_folder):
    (tmp_path / files.TOKENIZER).symlink_to(encoder_folder / files.TOKENIZER)
    (tmp_path / files.WEIGHTS).write_bytes(b"cut short")
    with pytest.raises(InputError, match=r"model\.safetensors has the wrong checksum"):
        Resolver(model="accurate", encoder=tmp_path)
    assert finding({files.LOCATION_VARIABLE: str(tmp_path)})["status"] == "problem"


@pytest.mark.slow
def test_offline_the_message_says_what_to_do_and_a_folder_works(tmp_path, encoder_folder, nlp):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = {
            "HF_ENDPOINT": f"http://127.0.0.1:{deaf.getsockname()[1]}",
            "HF_HUB_CACHE": str(tmp_path),
            files.LOCATION_VARIABLE: "",
        }
        refused = run_cli(*ACCURATE, stdin="Helen left.", env=env)
        assert refused.returncode == 5
        assert "could not be fetched" in refused.stderr
        assert "--encoder" in refused.stderr
        assert "Traceback" not in refused.stderr
        assert finding(env)["status"] == "optional"
        text = "Helen left. She was tired."
        done = run_cli(*ACCURATE, "--encoder", encoder_folder, "--format=text", stdin=text, env=env)
    assert done.stdout == "Helen left. Helen was tired.\n"


@pytest.mark.slow
@pytest.mark.parametrize(("model", "status"), [("fast", 0), ("accurate", 2)])
def test_without_the_extra_only_the_accurate_model_is_refused(model, status, nlp):
    hidden = ["onnx", "onnxruntime", "tokenizers", "safetensors", "huggingface_hub", "jax"]
    script = f"import sys; sys.modules.update(dict.fromkeys({hidden}))\n"
    script += "from corefkb.cli.main import main; main()"
    command = [sys.executable, "-c", script, "resolve", "-", "--model", model]
    done = subprocess.run(command, input="Helen left.", capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert ("pip install '.[accurate]'" in done.stderr) == bool(status)
