"""E-mail: one message, or a mailbox of them. Attachments are counted, and not read."""

import email
import email.policy
import re
from collections.abc import Iterator
from email.message import EmailMessage
from email.utils import parseaddr
from typing import Any, cast

from extractors.base.decoding import decode
from extractors.base.documents import Document
from extractors.text.prose import one_line, plain_characters, tidy
from pipelines.readers import web_pages
from pipelines.readers.input_file import InputFile
from pipelines.readers.options import ReadOptions
from pipelines.readers.records import NO_TEXT, Record, documents
from pipelines.readers.tally import Tally

_HEADER = re.compile(r"(?:From .*\n)?(?>(?:[!-9;-~]+:.*\n(?>(?:[ \t].*\n)*))+)(?=\n)")
# A message that was pasted into a text file has none of these, and is read as it stands.
_MACHINE_FIELD = re.compile(r"^(?:MIME-Version|Message-ID|Received|Content-Type):", re.I | re.M)
_SENDER = re.compile(r"^From:.*(?:\n[ \t].*)?@", re.I | re.M)
_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d.*\d{4}")
_MALFORMED = (ValueError, IndexError, AttributeError)  # how Python's parser fails on a header
_QUOTING = re.compile(r"^(?:> ?)+", re.MULTILINE)


def recognises(file: InputFile, options: ReadOptions) -> bool:
    header = _HEADER.match(file.head)
    is_sent = header and _MACHINE_FIELD.search(header[0]) and _SENDER.search(header[0])
    return file.suffix in ("eml", "mbox") or bool(is_sent)


def read(file: InputFile, options: ReadOptions, tally: Tally) -> Iterator[Record]:
    is_mailbox = bool(_SEPARATOR.match(file.head_bytes))
    for number, data in enumerate(_messages(file, is_mailbox), 1):
        suffix = f":{number}" if is_mailbox else ""
        place = f"{file.name}, message {number}" if is_mailbox else file.name
        try:
            message = email.message_from_bytes(data, policy=email.policy.default)
            body = "\n\n".join(_bodies(message, options, tally, place))
        except _MALFORMED:
            tally.reject("a message with a malformed header", place)
            continue
        subject = one_line(_field(message, "subject"))
        if not options.verbatim:
            text = tidy(_QUOTING.sub("", body))
            yield from documents(file.file_name + suffix, subject, text, False, tally, place)
        elif body:
            # The resolver takes the speaker from these two lines.
            name, address = parseaddr(_field(message, "from"))
            header = f"From: {one_line(name or address)}\nSubject: {subject}"
            yield Document(file.name + suffix, subject, f"{header}\n\n{body}")
        else:
            tally.skip(NO_TEXT, place)


def _messages(file: InputFile, is_mailbox: bool) -> Iterator[bytes]:
    if not is_mailbox:
        yield file.utf8_or_bytes()
        return
    lines: list[bytes] = []
    for line in file.binary:
        if lines and not lines[-1].strip() and _SEPARATOR.match(line):
            yield b"".join(lines)
            lines = []
        lines.append(line[1:] if line.startswith(b">From ") else line)
    yield b"".join(lines)


def _field(message: EmailMessage, name: str) -> str:
    try:
        return str(message.get(name, ""))
    except _MALFORMED:
        return ""


def _bodies(part: Any, options: ReadOptions, tally: Tally, place: str) -> list[str]:
    """Each inline text in turn. Of alternatives, the first that has any words."""
    if part.is_attachment() or part.get_content_maintype() not in ("text", "multipart"):
        tally.skip("an attachment", place)
        return []
    if not part.is_multipart():  # as one whose boundary is missing is not
        return list(filter(None, [_text(part, options, place)]))
    each = (_bodies(inner, options, tally, place) for inner in part.iter_parts())
    if part.get_content_subtype() == "alternative":
        return next(filter(None, each), [])
    return [text for texts in each for text in texts]


def _text(part: EmailMessage, options: ReadOptions, place: str) -> str:
    data = cast(bytes, part.get_payload(decode=True))
    declared = part.get_content_charset()
    try:
        # Mail programs put these two names on Windows-1252 and UTF-8 alike.
        is_vague = declared in (None, "us-ascii", "iso-8859-1")
        text = decode(data, options.encoding if is_vague else declared)
    except LookupError:
        text = decode(data, options.encoding)
    if part.get_content_subtype() == "html":
        text = "\n\n".join(web_pages.paragraphs_of(web_pages.parse(text, place)))
    return plain_characters(text).strip()
