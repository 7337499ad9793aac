"""The generated blocks of `memory.md` and `index.md`, between llm-wiki-kit's markers so that both tools keep one."""

import re

from lorehook._core import InvalidError

_BLOCK = re.compile(r"\n*<!-- llm-wiki-kit:(\w+)-start -->.*?<!-- llm-wiki-kit:\1-end -->", re.DOTALL)


def without_generated(text: str) -> str:
    return _BLOCK.sub("", text)


def with_block(text: str, name: str, lines: list[str], path: str) -> str:
    """`text` with its block replaced or added, and every other byte as it was."""
    start, end = (f"<!-- llm-wiki-kit:{name}-{side} -->" for side in ("start", "end"))
    newline = "\r\n" if "\r\n" in text else "\n"
    block = newline.join([start, *lines, end])
    if start not in text and end not in text:
        return text + newline * (not text.endswith("\n")) + newline + block + newline
    if text.count(start) != 1 or text.count(end) != 1 or text.index(end) < text.index(start):
        raise InvalidError(f"{path} must have one {start} and, after it, one {end}. It was left as it is.")
    return text[: text.index(start)] + block + text[text.index(end) + len(end) :]
