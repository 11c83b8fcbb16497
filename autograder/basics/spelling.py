"""When two spellings are the same person's name, and what their folder is called."""

import hashlib
import re
import unicodedata

MAX_FOLDER_BYTES = 100
NOT_IN_FOLDERS = re.compile(r"""[/\\:*?"<>|\[\],]|^[.+@\-= ]|[. ]$""")


def id_key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().strip().replace("’", "'")


def unpadded(text: str) -> str:
    """A spreadsheet drops a number's leading zeros."""
    return text.lstrip("0") or text[:1] if text.isdecimal() else text


def words_of(text: str) -> list[str]:
    return [word for word in re.split(r"[\s_,.()\-]+", id_key(text)) if word]


def name_key(text: str) -> str:
    """The same for "Doe, Jane" and "jane_doe". Accents, vowel signs and apostrophes tell names apart."""
    return " ".join(sorted(words_of(text)))


def in_ascii(text: str) -> str:
    """As it is written where accents and apostrophes are dropped. Other scripts keep every sign."""
    return unicodedata.normalize(
        "NFC", re.sub(r"(?<=[A-Za-z])[\u0300-\u036f]+|['’]", "", unicodedata.normalize("NFKD", text))
    )


def letters_of(text: str) -> str:
    """As an LMS writes a name into a file's name."""
    return "".join(letter for letter in in_ascii(text).casefold() if unicodedata.category(letter)[0] in "LMN")


def could_be_one_name(first: str, second: str) -> bool:
    """For confirming a match by id, where one may be shorter, in another order or run together."""
    ours, theirs = ({letters_of(word) for word in words_of(text)} for text in (first, second))
    return ours <= theirs or theirs <= ours or sorted(letters_of(first)) == sorted(letters_of(second))


def folder_name(student: str) -> str:
    """Different students never get the same one."""
    name = unicodedata.normalize("NFC", student)
    safe = NOT_IN_FOLDERS.sub("_", "".join(letter if letter.isprintable() else "_" for letter in name))
    if safe == name and 0 < len(name.encode()) <= MAX_FOLDER_BYTES:
        return name
    start = safe[: (MAX_FOLDER_BYTES - 9) // (1 if safe.isascii() else 4)]
    return f"{start}-{hashlib.sha256(ascii(name).encode()).hexdigest()[:8]}"
