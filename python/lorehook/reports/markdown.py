"""Users' text inside Markdown that lorehook writes, where it must stay text."""

import re
from urllib.parse import quote


def inline(text: str) -> str:
    return re.sub(r"([\\\[\]<>])", r"\\\1", " ".join(text.split()))


def link(label: str, path: str) -> str:
    address = re.sub(r"[\s()<>%#?\\]", lambda match: quote(match[0], safe=""), path)
    return f"[{inline(label)}]({address})"


def fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"`+", text))])
    return f"{fence}text\n{text}\n{fence}"
