import numpy as np
import pytest

from corefkb.cli.matrix_output import print_matrix
from corefkb.cli.options import Format
from corefkb.cli.output import print_rows

LABELS = ["Bach", "=1+1", 'a "null", [x]', "Café\x1b e-105", "100%s"]
EDGES = [0, -0.0, 1, np.nan, np.inf, 1e-6, -1.2e-5, 1e-5, 9.96e-5, 1e-4, 4e-7, 9.999996, 12345.678]


@pytest.mark.parametrize("output", [Format.TSV, Format.CSV, Format.JSON])
@pytest.mark.parametrize(("rows", "width"), [(0, 3), (1, 1), (2, 0), (600, 8)])
def test_a_matrix_is_written_as_its_rows_would_be(capsys, output, rows, width):
    random = np.random.default_rng(0)
    values = random.normal(size=(rows, width)) * 10.0 ** random.integers(-7, 4, (rows, width))
    values.flat[: len(EDGES)] = EDGES
    values, places = values.astype(np.float32), random.integers(len(LABELS), size=(rows, 2))
    columns = ["antecedent", "anaphor", *(f"feature_{n}" for n in range(width))]
    cells = zip(places, values.astype(float).round(6).tolist(), strict=True)
    lines = [(LABELS[a], LABELS[b], *numbers) for (a, b), numbers in cells]
    print_rows([dict(zip(columns, line, strict=True)) for line in lines], columns, output)
    expected = capsys.readouterr().out
    print_matrix(columns, LABELS, places, values, output)
    assert capsys.readouterr().out == expected
