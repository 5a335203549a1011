import pytest

from skeptree.methods.checks.arithmetic import compare


@pytest.mark.parametrize(
    ("printed", "formula", "agrees"),
    [
        ("7.7%", "(86.3 − 80.1) / 80.1 × 100", True),
        ("6.3", "86.3 - 80.1", True),  # the inputs were rounded too
        ("6.4", "86.3 - 80.1", False),
        ("6.2", "80.1 - 86.3", True),
        ("1,200", "700 + 500", True),
        ("1,201", "700 + 500", False),
        ("13", "1 / 8 * 100", True),
        ("0.72", "0.71", False),
        ("0.75", "0.752", True),
        ("-0.3", "0.3", False),
        ("1e-3", "0.0001", False),
    ],
)
def test_rounding_is_allowed_for_and_no_more(printed, formula, agrees):
    assert compare(printed, formula).agrees is agrees


@pytest.mark.parametrize(
    "formula", ["", "eight", "9 ** 9 ** 9", "1 / 0", "print(1)", "1 +", "()", "...", "(1)(2)"]
)
def test_anything_but_plain_arithmetic_is_refused(formula):
    assert compare("1", formula) is None
