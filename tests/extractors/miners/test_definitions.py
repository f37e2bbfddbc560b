import pytest

from extractors.analyser import analyse
from extractors.base.documents import Document
from extractors.miners.acronyms import defined_acronyms
from extractors.registry import find_links
from extractors.statements import find_statements


@pytest.mark.parametrize(
    ("text", "short", "long"),
    [
        ("We injected bromodeoxyuridine (BrdU).", "BrdU", "bromodeoxyuridine"),
        ("Levels of messenger RNA (mRNA) fell.", "mRNA", "messenger RNA"),
        ("It induces interleukin-6 (IL-6) in mice.", "IL-6", "interleukin-6"),
        ("They lack sonic hedgehog 2 (Shh2).", "Shh2", "sonic hedgehog 2"),
        ("We grew embryonic stem (ES) cells.", "ES", "embryonic stem"),
        ("We mapped quantitative trait loci (QTLs).", "QTLs", "quantitative trait loci"),
        ("It was an electrocardiogram [ECG].", "ECG", "electrocardiogram"),
        (
            "The Centers for Disease Control and Prevention (CDC) met.",
            "CDC",
            "Centers for Disease Control and Prevention",
        ),
        ("The European Central Bank (the “ECB”) met.", "ECB", "European Central Bank"),
        ('The "Free Trade Area" (FTA) grew.', "FTA", "Free Trade Area"),
        ("The WHO (World Health Organization) agreed.", "WHO", "World Health Organization"),
        (
            "They use magnetic resonance imaging, or MRI, daily.",
            "MRI",
            "magnetic resonance imaging",
        ),
        (
            "He led the African National Congress, known as the ANC.",
            "ANC",
            "African National Congress",
        ),
        ("SLO stands for service level objective in our notes.", "SLO", "service level objective"),
        ("RPO, short for recovery point objective, is an hour.", "RPO", "recovery point objective"),
    ],
)
def test_acronyms(text, short, long):
    assert list(defined_acronyms(text)) == [(short, long)]


@pytest.mark.parametrize(
    "text",
    [
        "It ran in several countries (France).",
        "It came from a supplier (Sigma).",
        "He studied in Virginia (IV).",
        "The mice were small (Fig. 2A).",
        "The BBC (which was there) agreed.",
        "It was tested on tissue, or DNA, from mice.",
        "The ABC channel (ABC) closed.",
    ],
)
def test_other_brackets_define_no_acronym(text):
    assert list(defined_acronyms(text)) == []


def other_names(text, encyclopedic=False):
    links = find_links(analyse([Document("d", "", text, encyclopedic)]), ["definitions"])
    return {(link.origin, link.target) for link in links if link.kind == "also_known_as"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Quill LLC ("Buyer") shall pay.', {("Buyer", "Quill LLC")}),
        ("It binds Quill LLC (the “Licensee”).", {("Licensee", "Quill LLC")}),
        ("It binds Quill LLC ('Tenant').", {("Tenant", "Quill LLC")}),
        ("It binds Quill LLC (hereinafter Supplier).", {("Supplier", "Quill LLC")}),
        ('It binds Ann Lee, hereinafter referred to as "Employee".', {("Employee", "Ann Lee")}),
        ('"Service Provider" means Quill LLC.', {("Service Provider", "Quill LLC")}),
        (
            'Quill LLC ("Buyer") and Acme Holdings, Inc., a Delaware corporation with offices in '
            'Dover (the "Seller"), agree.',
            {("Buyer", "Quill LLC"), ("Seller", "Acme Holdings")},
        ),
        (
            'Acme Holdings Ltd ("Acme" or the "Company") reported a loss.',
            {("Acme", "Acme Holdings Ltd"), ("Company", "Acme Holdings Ltd")},
        ),
        ('They climbed Mont Blanc ("White Mountain").', set()),
        ('It stars Tom Hanks ("Philadelphia").', set()),
        ('He paid the fee ("Fee").', set()),
        ('("Buyer")', set()),
    ],
)
def test_defined_terms_are_other_names(text, expected):
    assert other_names(text) == expected


def test_an_encyclopedia_quotes_translations():
    assert other_names('They called him Duce ("Leader").', encyclopedic=True) == set()


def test_a_defined_role_is_a_type_and_a_short_name_is_not():
    text = 'Iron Works Ltd ("Iron") sells it to Quill LLC ("Buyer").'
    found = find_statements([Document("d", "", text)])
    assert [(s.term, s.other, s.pattern) for s in found] == [("Quill LLC", "buyer", "defined term")]
