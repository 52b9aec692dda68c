"""Numbers and lists as figures and prose print them: real minus signs, and no leading zero where APA style has none."""

from collections.abc import Iterable

NO_BREAK = "\u00a0"


def number(value: float, decimals: int = 2, *, bounded: bool = False, signed: bool = False) -> str:
    """A rounded number. One that is `bounded` by 1, as a probability or a correlation is, has no leading zero.

    Examples
    --------
    >>> number(-6786.84, 1), number(0.614, bounded=True), number(-0.001), number(1.4, 1, signed=True)
    ('−6,786.8', '.61', '0.00', '+1.4')
    """
    digits = f"{abs(value):,.{decimals}f}"
    sign = "" if not digits.strip("0.,") else "−" if value < 0 else "+" if signed else ""
    return sign + (digits.removeprefix("0") if bounded and decimals else digits)


def interval(lower: float, upper: float, decimals: int = 2, *, bounded: bool = False) -> str:
    """Two bounds in brackets, which stay on one line."""
    return (
        f"[{number(lower, decimals, bounded=bounded)},{NO_BREAK}{number(upper, decimals, bounded=bounded)}]"
    )


def probability(value: float, decimals: int = 2) -> str:
    """A posterior share or a p value, which is never rounded to certainty.

    Examples
    --------
    >>> probability(0.34), probability(0.0004, 3), probability(1.0)
    ('.34', '<.001', '>.99')
    """
    step = 10.0**-decimals
    if value < step:
        return f"<{number(step, decimals, bounded=True)}"
    if value > 1 - step:
        return f">{number(1 - step, decimals, bounded=True)}"
    return number(value, decimals, bounded=True)


def listing(items: Iterable[object], *, empty: str = "none") -> str:
    """Items as a sentence lists them.

    Examples
    --------
    >>> listing([1, 2, 4]), listing([])
    ('1, 2 and 4', 'none')
    """
    *others, final = [str(item) for item in items] or [empty]
    return f"{', '.join(others)} and {final}" if others else final
