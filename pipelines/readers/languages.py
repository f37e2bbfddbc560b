"""The refusal of wikis in other languages, where English patterns would mine nonsense."""

import re

from extractors.base.errors import InputError
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions

_PROJECTS = "wiki(?:books|news|quote|file|versity|voyage)?|wiktionary"
# Wikimedia's names are a language code and a project. A company's "mywiki" looks the same,
# so a name counts only when the dump's date follows it.
_DUMP_NAME = re.compile(rf"([a-z]{{2,3}}(?:_[a-z]+)*)(?:{_PROJECTS})-(?:\d{{4}}|latest)")
_ADDRESS = re.compile(r"//([a-z]{2,3}(?:-[a-z]+)*)\.(?:m\.)?wik[a-z]+\.org/")


def require_english(name: str, language: str | None, allow_others: bool) -> None:
    if allow_others or not language:
        return
    if re.split("[-_]", language.lower())[0] not in ("en", "simple", "www"):
        raise InputError(
            f"{name} is a wiki in the language {language[:20]!r}, and corefkb's "
            "analyser and patterns know only English. To read it all the same, "
            "give --allow-other-languages."
        )


def require_english_address(file: InputFile, url: str, options: ReadOptions) -> None:
    found = _ADDRESS.search(url)
    require_english(file.name, found[1] if found else None, options.allow_other_languages)


def require_english_dump_name(file: InputFile, options: ReadOptions) -> None:
    found = _DUMP_NAME.match(file.file_name)
    require_english(file.name, found[1] if found else None, options.allow_other_languages)
