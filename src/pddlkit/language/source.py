"""Source texts and places in them."""

import os
import re
from functools import cached_property
from typing import NamedTuple

from pddlkit.errors import InputError

MAX_CHARACTERS = 100_000_000

FilePath = str | os.PathLike[str]


class Span(NamedTuple):
    """A stretch of one line. Lines and columns count characters from 1."""

    file: str
    line: int
    column: int
    length: int = 1

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


NOWHERE = Span("", 0, 0)


class Source:
    """A text and the name under which messages refer to it."""

    def __init__(self, name: str, text: str) -> None:
        if len(text) > MAX_CHARACTERS:
            raise InputError(f"{name} is longer than the limit of {MAX_CHARACTERS:,} characters")
        self.name = name
        self.text = text.removeprefix("\ufeff")

    @classmethod
    def read(cls, path: FilePath) -> "Source":
        # Bytes that are not UTF-8 are harmless in comments; the tokenizer refuses them elsewhere.
        name = os.fspath(path)
        try:
            with open(name, encoding="utf-8", errors="replace") as file:
                return cls(name, file.read(MAX_CHARACTERS + 1))
        except OSError as error:
            raise InputError(f"cannot read {name}: {error.strerror}") from error

    @cached_property
    def lines(self) -> list[str]:
        # Not str.splitlines: it would also end a comment at a form feed or U+2028.
        return re.split(r"\r\n?|\n", self.text)


def read_utf8(path: FilePath) -> Source:
    """A text in which no byte may be misread."""
    source = Source.read(path)
    if "\0" in source.text or "\ufffd" in source.text:
        raise InputError(f"{path} is not UTF-8 text; if it is UTF-16 or Latin-1, save it as UTF-8")
    return source


def read_prose(path: FilePath) -> str:
    """A text for people or models to read."""
    return read_utf8(path).text.strip()
