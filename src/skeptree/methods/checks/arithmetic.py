"""Works out a model's formula, carrying the rounding of every printed number through it."""

import ast
import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

_OPERATORS: dict[type[ast.operator], Callable[[Fraction, Fraction], Fraction]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SYMBOLS = str.maketrans("−–×÷", "--*/", "%$")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_PLAIN = re.compile(r"(?:[\d.+*/() -]|(?<=\d)e-?\d{1,2}(?!\d)){1,400}")


@dataclass(frozen=True)
class Outcome:
    agrees: bool
    working: str  # such as "86.3 - 80.1 = 6.2"; empty if there was nothing to work out


@dataclass(frozen=True)
class _Range:
    value: Fraction
    low: Fraction
    high: Fraction


def compare(printed: str, formula: str) -> Outcome | None:
    """Whether `formula` can give the `printed` number, or None if either is not plain arithmetic."""
    printed, formula = _plain(printed), _plain(formula)
    if not (_PLAIN.fullmatch(printed) and _PLAIN.fullmatch(formula)):
        return None
    try:
        claimed, result = _number(printed.lstrip("+-"), exact=False), _evaluate(formula)
        worked = (
            f"{float(result.value):.12g}" if result.value.denominator == 1 else f"{float(result.value):.5g}"
        )
    except (SyntaxError, ValueError, ArithmeticError):
        return None
    is_bare = bool(re.fullmatch(r"[-+]?[\d.]+(?:e-?\d+)?", formula))
    # A difference is often printed without its sign, as "a drop of 3".
    signs = ([-1] if printed.startswith("-") else [1]) if is_bare else [1, -1]
    agrees = any(_overlap(claimed, result, sign) for sign in signs)
    return Outcome(agrees, "" if is_bare else f"{formula} = {worked}")


def significant_digits(text: str) -> set[str]:
    """Of each number with a decimal part, so that 0.752 and 75.2% are the same."""
    return {re.sub(r"\D", "", number).strip("0") for number in re.findall(r"\d*[.,·]\d+", _plain(text))}


def _plain(text: str) -> str:
    return _THOUSANDS.sub("", text.translate(_SYMBOLS)).strip()


def _overlap(claimed: _Range, result: _Range, sign: int) -> bool:
    low, high = sorted((sign * result.low, sign * result.high))
    if low == high:
        return claimed.low <= low <= claimed.high
    return low < claimed.high and claimed.low < high  # 0.71 and 0.72 only touch


def _number(text: str, *, exact: bool) -> _Range:
    number = Decimal(text)
    slack = Fraction(0) if exact else Fraction(10) ** int(number.as_tuple().exponent) / 2
    return _Range(Fraction(number), Fraction(number) - slack, Fraction(number) + slack)


def _evaluate(formula: str) -> _Range:
    def walk(node: ast.expr) -> _Range:
        match node:
            case ast.Constant():
                text = formula[node.col_offset : node.end_col_offset]
                return _number(text, exact="." not in text)  # whole numbers are counts or constants
            case ast.UnaryOp(op=ast.UAdd()):
                return walk(node.operand)
            case ast.UnaryOp(op=ast.USub()):
                inner = walk(node.operand)
                return _Range(-inner.value, -inner.high, -inner.low)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                apply, left, right = _OPERATORS[type(node.op)], walk(node.left), walk(node.right)
                if isinstance(node.op, ast.Div) and right.low <= 0 <= right.high:
                    raise ZeroDivisionError
                ends = [apply(a, b) for a in (left.low, left.high) for b in (right.low, right.high)]
                return _Range(apply(left.value, right.value), min(ends), max(ends))
        raise ValueError("not arithmetic")

    return walk(ast.parse(formula, mode="eval").body)
