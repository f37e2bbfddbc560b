"""Cuts WordNet down to a few words and their ancestors, in its own file format."""

import zipfile

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
WORDS = {
    "n": "boat ketch dinghy gull tern bird wing sailor carpenter town chisel mallet tool hull mast "
    "rudder oak crew fish herring scotland repair",
    "v": "repair sail",
    "a": "scottish",
    "r": "",
}


def _read(path):
    """The licence, and the other lines by their first field."""
    lines = path.read_text("latin-1").splitlines(keepends=True)
    licence = "".join(line for line in lines if line[0] == " ")
    return licence, {line.split()[0]: line for line in lines if line[0] != " "}


def _split(line):
    """A synset's words, its pointers as (symbol, offset, part, ends), and the rest."""
    head, gloss = line.split("|", 1)
    fields = head.split()
    at = 4 + 2 * int(fields[3], 16)
    end = at + 1 + 4 * int(fields[at])
    pointers = [fields[n : n + 4] for n in range(at + 1, end, 4)]
    return fields[:at], pointers, [*fields[end:], f"|{gloss}"]


def cut_wordnet(folder, target):
    data = {part: _read(folder / f"data.{name}") for part, name in PARTS.items()}
    index = {part: _read(folder / f"index.{name}")[1] for part, name in PARTS.items()}

    def senses(part, word):
        fields = index[part][word].split()
        return fields[-int(fields[2]) :]

    kept = {}
    waiting = [(p, offset) for p in PARTS for w in WORDS[p].split() for offset in senses(p, w)[:1]]
    while waiting:
        part, offset = key = waiting.pop()
        kept[key] = _split(data[part][1][offset])
        waiting += [(p, o) for symbol, o, p, _ in kept[key][1] if symbol in ("@", "@i")]

    def line(key, moved):
        words, pointers, rest = kept[key]
        pointers = [f"{s} {moved[p, o]} {p} {e}" for s, o, p, e in pointers if (p, o) in kept]
        return " ".join([moved[key], *words[1:], f"{len(pointers):03}", *pointers, *rest])

    # Offsets have a fixed width, so a line's length does not depend on them.
    unmoved, moved = {key: key[1] for key in kept}, {}
    sizes = {part: len(data[part][0]) for part in PARTS}
    for key in sorted(kept):
        moved[key] = f"{sizes[key[0]]:08}"
        sizes[key[0]] += len(line(key, unmoved))

    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        lemmas = set()
        for part, name in PARTS.items():
            licence, keys = data[part][0], sorted(key for key in kept if key[0] == part)
            archive.writestr(
                f"wordnet/data.{name}", licence + "".join(line(k, moved) for k in keys)
            )
            entries = []
            for word in sorted({word.lower() for key in keys for word in kept[key][0][4::2]}):
                own = [moved[part, o] for o in senses(part, word) if (part, o) in kept]
                entries.append(f"{word} {part} {len(own)} 0 {len(own)} 0 {' '.join(own)}\n")
                lemmas.add(word)
            archive.writestr(f"wordnet/index.{name}", licence + "".join(entries))
            archive.writestr(f"wordnet/{name}.exc", "")
        counts = (folder / "cntlist.rev").read_text("latin-1").splitlines(keepends=True)
        archive.writestr(
            "wordnet/cntlist.rev", "".join(c for c in counts if c.split("%")[0] in lemmas)
        )
