"""The gate on labelled prompts. The floors sit a little under the figures in docs/recall.md."""

import pytest

from corpus import SETS
from precision import measure


@pytest.mark.parametrize(
    ("name", "pages", "least_right", "most_needless"),
    [("studio", None, 0.58, 0.10), ("studio", 5, 0.60, 0.06), ("fleet", None, 0.67, 0.16), ("fleet", 5, 0.72, 0.09)],
)
def test_row_8_right_and_needless_notes(name, pages, least_right, most_needless):
    right, needless = measure(SETS / name, pages)
    assert right >= least_right
    assert needless <= most_needless
