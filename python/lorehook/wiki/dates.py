"""Dates in front matter, as people type them."""

import datetime
import functools

from dateutil import parser

from lorehook._core import InvalidError


@functools.cache
def iso_date(text: str) -> str:
    """Empty for none. An error says why `text` cannot be read without a guess."""
    if text.lower() in ("", "unknown"):
        return ""
    spaced = text.translate(dict.fromkeys(map(ord, "년월일年月日"), " "))
    # What differs between two readings, with other defaults and the other order, is not in the text.
    readings = [(False, datetime.datetime(2001, 1, 1)), (not text[:4].isdigit(), datetime.datetime(2002, 2, 2))]
    try:
        dates = {parser.parse(spaced, dayfirst=first, default=rest, ignoretz=True).date() for first, rest in readings}
    except (ValueError, OverflowError):
        raise InvalidError(f"{text!r} is not a date; write it as YYYY-MM-DD") from None
    if len(dates) > 1:
        raise InvalidError(f"{text!r} can mean several days; write it as YYYY-MM-DD")
    return dates.pop().isoformat()
