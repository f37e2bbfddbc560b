"""Web pages, PDF, Word, EPUB and e-mail."""

import io
import shutil
import zipfile
from contextlib import suppress
from email.message import EmailMessage

import docx
import pytest
from matplotlib import rc_context
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from extractors.base.errors import InputError
from tests.support import run_cli, shared
from tests.wikis import read, texts, to_resolve

PROSE = ["Otters are mammals that live in rivers.", "They eat fish, and they’re playful."]
READ = "Otters are mammals that live in rivers.\nThey eat fish, and they're playful."
PARAGRAPHS = "".join(f"<p>{paragraph}</p>" for paragraph in PROSE)


def word_file():
    document, file = docx.Document(), io.BytesIO()
    document.add_paragraph(PROSE[0])
    document.add_table(1, 1).cell(0, 0).text = PROSE[1]
    document.sections[0].header.paragraphs[0].text = "A running head"
    document.save(file)
    return file.getvalue()


def epub_file(locked=False):
    items = "".join(
        f'<item id="{n}" href="part%20{n}.xhtml" media-type="application/xhtml+xml"/>' for n in "ab"
    )
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfile full-path="in/book.opf"/></container>',
        "in/book.opf": f'<package>{items}<itemref idref="b"/><itemref idref="a"/></package>',
        "in/part a.xhtml": f'<?xml version="1.0" encoding="utf-8"?><html><p>{PROSE[1]}</p></html>',
        "in/part b.xhtml": f"<html><head><title>One</title></head><p>{PROSE[0]}</p></html>",
    }
    if locked:
        members["META-INF/encryption.xml"] = '<e><CipherReference URI="in/part%20a.xhtml"/></e>'
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def mail(body, sender="Zoë Holt <zoe@example.org>", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "Otters"
    message.set_content(body, **options)
    return message.as_bytes()


def pdf_file(*pages):
    """A page is (x, y, text) for each block, as shares of its width and height."""
    file = io.BytesIO()
    with rc_context({"pdf.use14corefonts": True}), PdfPages(file) as pdf:
        for blocks in pages:
            figure = Figure(figsize=(8, 11))
            for x, y, text in blocks:
                figure.text(x, y, text, va="top", weight="medium")
            pdf.savefig(figure)
    return file.getvalue()


FILES = {
    "page": lambda: f"<!-- saved -->\r\n<html><script>var it;</script>{PARAGRAPHS}".encode(
        "cp1252"
    ),
    "fragment": lambda: f"<h1>Otters</h1><nav>Home</nav>{PARAGRAPHS}".encode(),
    "docx": word_file,
    "epub": epub_file,
    "base64 mail": lambda: mail("\n\n".join(PROSE), cte="base64"),
    "Windows mail": lambda: mail("\n\n".join(PROSE), cte="quoted-printable", charset="cp1252"),
    "HTML mail": lambda: mail(PARAGRAPHS, subtype="html"),
}


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "input").write_bytes(content)
        return tmp_path / "input"

    return save


@pytest.mark.parametrize("kind", FILES)
def test_the_content_tells_the_format(saved, kind):
    assert texts(saved(FILES[kind]())) == [READ]


def test_a_page_loses_its_navigation(saved):
    menu = "".join(f'<li><a href="/{n}">Section {n}</a></li>' for n in range(12))
    story = "".join(f"<p>In river number {n}, {PROSE[0]} {PROSE[0]}</p>" for n in range(8))
    page = f'<html><body><ul class="menu">{menu}</ul><article>{story}</article>'
    (text,) = texts(saved(f'{page}<div class="footer">Cookies</div></body></html>'.encode()))
    assert [line[:8] for line in text.splitlines()] == ["In river"] * 8


def test_columns_are_read_in_order_without_running_heads(saved):
    def page(number, left, right):
        head = [(0.1, 0.96, "Journal of Rivers"), (0.5, 0.05, str(number))]
        return [(0.55, 0.8, right), *head, (0.1, 0.8, left)]

    pages = [
        page(
            1, "Otters are small mam-\nmals that live in the", "rivers, and are well-\nknown to eat"
        ),
        page(2, "fish of every kind\nin the winter.", "Seals are larger, and\nlive in the sea."),
    ]
    assert texts(saved(pdf_file(*pages))) == [
        "Otters are small mammals that live in the rivers, and are well-known to eat fish of "
        "every kind in the winter.\nSeals are larger, and live in the sea."
    ]


def test_a_page_without_text_is_counted(saved):
    _, tally = read(saved(pdf_file([(0.1, 0.8, PROSE[0])], [])))
    assert tally.describe()[0].endswith("input, page 2")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: pdf_file([]), "is a scan"),
        (lambda: pdf_file([(0.1, 0.8, "Hello")])[:300], "damaged"),
        (lambda: epub_file(locked=True), "locked with DRM"),
        (lambda: epub_file()[:-30], "damaged"),
        (lambda: word_file()[:-30], "damaged"),
        (lambda: shared("data/documents/password.pdf").read_bytes(), "locked with a password"),
        (lambda: shared("data/documents/loremipsum-flat.pdf").read_bytes(), "is a scan"),
    ],
)
def test_what_cannot_be_read_is_named(saved, content, cause):
    with pytest.raises(InputError, match=f"input .*{cause}"):
        read(saved(content()))


def test_a_mailbox_has_a_document_for_each_message(saved):
    separator = b"From zoe@example.org Mon Jan  5 10:00:00 2026\n"
    assert texts(saved(b"".join(separator + mail(text) + b"\n" for text in ("One.", "Two.")))) == [
        "One.",
        "Two.",
    ]


def test_the_sender_is_the_speaker(saved, resolver):
    (text,) = to_resolve(saved(mail("I fixed the pump, and my report is done.", cte="base64")))
    assert ["Zoë Holt", "I", "my"] in resolver.resolve(text.content).texts


def test_real_documents():
    folder = shared("data/documents")
    (paper,) = texts(folder / "multi-column-2p.pdf")
    assert paper.index("1\nIntroduction") < paper.index("open-domain QA datasets, it also suffers")
    assert paper.index("it also suffers") < paper.index("2 Background")
    assert "The way to get new ideas is to notice" in texts(folder / "ideas-page.html")[0]
    assert "Trustee appoints and supervises" in texts(folder / "handbook-1p.docx")[0]
    assert len(texts(folder / "winter-sports.epub")[0]) > 300_000


@pytest.mark.parametrize("command", ["build", "text", "extract", "resolve"])
def test_one_run_reports_every_unreadable_file(cli, tmp_path, command):
    (folder := tmp_path / "mixed").mkdir()
    (folder / "a.png").write_bytes(bytes(range(256)) * 6000)  # large, so a task of its own
    (folder / "b.txt").write_text("Otters are mammals.")
    (folder / "c.rtf").write_text(r"{\rtf1 Hello}")
    shutil.copy(folder / "c.rtf", folder / "d.rtf")
    target = ["--kb", tmp_path / "kb.sqlite", "--no-wordnet"] * (command == "build")
    result = cli(command, folder, *target)
    assert result.returncode == 2
    assert all(name in result.stderr for name in ("a.png is", "c.rtf is", "d.rtf is"))


@pytest.mark.parametrize(
    ("page", "text"),
    [
        (
            b"<p>It holds 10<sup>3</sup>, said Holt<sup><a href='#n'>12</a></sup>.</p>",
            "It holds 10³, said Holt.",
        ),
        (b"<html><p>One.</p></body></html><p>Two.</p>", "One.\nTwo."),
        (
            '<html><meta charset="iso-8859-2"><p>Dvořák met Wałęsa.</p>'.encode("iso-8859-2"),
            "Dvořák met Wałęsa.",
        ),
        (b"<html>" + b"<font>" * 400 + b"<p>Deep.</p>", "Deep."),
    ],
    ids=["superscripts", "after the end", "declared encoding", "tags left open"],
)
def test_pages_as_they_are_really_written(saved, page, text):
    assert texts(saved(page)) == [text]


def test_a_page_nested_beyond_reading_is_refused(saved):
    with pytest.raises(InputError, match="nested too deeply"):
        read(saved(b"<html>" + b"<div>" * 5000 + b"Deep."))


def test_a_pages_heading_reaches_the_resolver(saved):
    (text,) = to_resolve(saved(b"<h1>Anna Holt</h1><p>She founded a bakery.</p>"))
    assert text.content == "Anna Holt\n\nShe founded a bakery."


@pytest.mark.parametrize(
    "text", ["<a> did you see Helen?\n<b> yes", "Received: 3 March\nTitle: Anna Holt\n\nShe left."]
)
def test_plain_text_is_not_taken_for_a_page_or_a_message(saved, text):
    assert [each.content for each in to_resolve(saved(text.encode()))] == [text]


def test_every_inline_text_of_a_message_is_read(saved):
    message = EmailMessage()
    message["From"] = "zoe@example.org"
    message.set_content(" ")
    message.add_alternative("<p>One.</p>", subtype="html")
    message.add_attachment(b"GIF89a", maintype="image", subtype="gif", disposition="inline")
    message.add_attachment("Two.", disposition="inline")
    items, tally = read(saved(message.as_bytes()))
    assert (items[0].text, dict(tally.dropped)) == ("One.\nTwo.", {"an attachment": 1})


def test_a_malformed_message_is_no_crash(saved):
    data = b"From: zoe@example.org\nContent-Type: text/plain; name*\n\nHello.\n"
    with suppress(InputError):  # later Pythons can read it
        assert texts(saved(data)) == ["Hello."]


def test_a_double_spaced_page_keeps_its_first_line_and_its_sentences(saved):
    def page(number):
        lines = [
            f"In {1900 + number}, Anna Holt sold the whole business to",
            f"Tomas Berg for {number}00 pounds.",
        ]
        return [(0.1, 0.96, str(number)), (0.1, 0.91, lines[0]), (0.1, 0.87, lines[1])]

    assert texts(saved(pdf_file(page(1), page(2))))[0].splitlines() == [
        f"In 190{n}, Anna Holt sold the whole business to Tomas Berg for {n}00 pounds."
        for n in (1, 2)
    ]


def test_a_page_is_read_without_a_librarys_warnings(tmp_path):
    (page := tmp_path / "otters.html").write_text(f"<html><body>{PARAGRAPHS}</body></html>")
    result = run_cli("text", page)
    assert PROSE[0] in result.stdout
    assert "Warning" not in result.stderr
