"""Which letter each person has: its version, its address and its hashes."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Edition:
    file: str
    version: int
    grade: str
    language: str
    email: str
    content: str  # a hash of what the letter says and how it is styled, whatever renders it
    text: str  # a hash of its HTML alone
    sha256: str  # of the PDF


Editions = dict[str, Edition]  # by id
