from extractors.base.terms import fold, term_id


def test_ids_never_change():
    # Every stored knowledge base depends on these.
    assert term_id("turkey", is_name=False) == 1877185574713917238
    assert term_id("Turkey", is_name=True) == 2898451003524198816


def test_case_spacing_and_typography_do_not_make_another_term():
    assert fold(" O’Neill\u00a0 Park ") == "o'neill park"
    assert term_id("New_York", True) == term_id("NEW YORK", True)
