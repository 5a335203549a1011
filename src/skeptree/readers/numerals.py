"""The numbers of headings and list items, as they print."""

_ROMAN = [(1000, "M"), (900, "CM"), (500, "D"), (400, "CD"), (100, "C"), (90, "XC"), (50, "L"), (40, "XL")]
_ROMAN += [(10, "X"), (9, "IX"), (5, "V"), (4, "IV"), (1, "I")]


def styled(value: int, style: str) -> str:
    """`style` is one of LaTeX's: arabic, alph, Alph, roman or Roman."""
    text = str(value)
    if style.lower() == "alph" and 1 <= value <= 26:
        text = chr(64 + value)
    elif style.lower() == "roman" and 1 <= value < 4000:
        text = ""
        for worth, letters in _ROMAN:
            count, value = divmod(value, worth)
            text += letters * count
    return text if style[0].isupper() else text.lower()
