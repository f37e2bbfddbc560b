"""Records what release 0.1.0 offers, writes and answers, by running it. See README.md."""

import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
RELEASE = "87d55cb"
INPUTS, STORED = HERE / "inputs", HERE / "stored"


def store(name, data):
    (STORED / name).write_bytes(gzip.compress(data, mtime=0))


def kept(name, make):
    """A knowledge base is stored once. Later runs only ask it more."""
    if not (STORED / name).exists():
        store(name, make())
    return gzip.decompress((STORED / name).read_bytes())


def dump(binaries, url):
    """With INSERT and without psql's own commands, so that any client can restore it."""
    command = [binaries / "pg_dump", "--no-owner", "--no-privileges", "--inserts", url]
    lines = subprocess.check_output(command).splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith(b"\\"))


def main(folder):
    from coref_features.resolver.spacy_model import load_model  # where the release has it

    import corefkb
    from tests.fixtures.postgres import PostgresServer, find_binaries
    from tests.released import answers, small_wordnet, stories, surface

    checkout = Path(corefkb.__file__).parent
    commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=checkout, text=True)
    if not commit.startswith(RELEASE):
        sys.exit(f"{checkout} is not at {RELEASE}. Put a checkout of that commit on PYTHONPATH.")
    if not (INPUTS / "wordnet.zip").exists():
        small_wordnet.cut_wordnet(Path("/usr/share/wordnet"), INPUTS / "wordnet.zip")
    os.environ["COREFKB_WORDNET"] = str(INPUTS / "wordnet.zip")
    shutil.copytree(INPUTS, folder, dirs_exist_ok=True)
    os.chdir(folder)
    kb, model, nlp = "stored.sqlite", STORED / "model.zip", load_model()

    report = corefkb.build(config="corefkb.toml")
    answered = {"configured": answers.configured("harbour.sqlite")}
    Path(kb).write_bytes(kept("harbour.sqlite.gz", Path("harbour.sqlite").read_bytes))
    answered["sqlite"] = answers.knowledge(kb)
    with PostgresServer(find_binaries()) as server:
        built, restored = server.new_database(), server.new_database()
        corefkb.build(kb=built, config="corefkb.toml")
        sql = kept("harbour.sql.gz", lambda: dump(find_binaries(), built))
        server.execute(restored, sql.decode())
        answered["postgres"] = answers.knowledge(restored)

    if not model.exists():
        Path("stories.conll").write_text("".join(map(stories.story, range(16))))
        classic = [f"--algorithm={name}" for name in answers.ALGORITHMS[1:]]
        answers.cli("train", "stories.conll", "--kb", kb, "--output", model, *classic)
    answered |= {name: answers.chains(kb, model, nlp, name) for name in answers.ALGORITHMS}
    store("answers.json.gz", json.dumps(answered).encode())

    surfaces = {
        "exports": surface.exports(),
        "look-ups": surface.look_ups(kb),
        "features": surface.features("FeatureService", corefkb.FeatureService(kb)),
        "resolving": surface.resolving(kb, model, nlp),
        "commands": surface.commands(),
        "http": surface.http(kb),
        "mining": surface.mining(),
        "build": surface.shape("build()", report),
    }
    store("surface.json.gz", json.dumps(surfaces, indent=1, sort_keys=True).encode())


if __name__ == "__main__":
    # The release first, so that this checkout gives only `tests.released`.
    sys.path[:1] = [os.environ["PYTHONPATH"], str(HERE.parents[1])]
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
