"""The words and numbers in which people write directions and cells."""

import re

from .lines import Line

WORD = r"[^\W\d_]+"
ARROW = r"[\u2190-\u2193]"

_SPELLINGS = {
    "U": "up north \u2191",
    "D": "down south \u2193",
    "L": "left west \u2190",
    "R": "right east \u2192",
}
_LETTER_OF = {word: letter for letter, words in _SPELLINGS.items() for word in words.split()}
_NUMBER = re.compile(r"(?<!\d)-?\d+|\d+")
_ABOUT_CELLS = r"(?:row|column|col|cell|plan|solution|answer)s?|my|the|is|to|and"


def move_letters(word: str, letters: str = "udlr") -> str | None:
    """In capitals, for the name of a direction or a run of `letters`. None for any other word."""
    return _LETTER_OF.get(word) or (None if word.strip(letters) else word.upper())


def plain_words(own: str) -> re.Pattern[str]:
    """Finds the words that leave the sense of a cell as it is: the common ones, and a kind's own."""
    return re.compile(rf"(?<![a-z])(?:{_ABOUT_CELLS}|{own})(?![a-z])")


def coordinates(line: Line, plain: re.Pattern[str], most_digits: int, advice: str) -> list[int]:
    """A line without numbers is a title. Beside numbers, an unknown word may change their sense."""
    found = _NUMBER.findall(line.text)
    if found and (strange := re.search(WORD, plain.sub("", line.text))):
        raise line.bad_word(strange[0], "is not understood; start a remark with #")
    if re.search(rf"\d\.\d|\d{{{most_digits + 1}}}", line.text):
        raise line.error(f"rows and columns are whole numbers; {advice}")
    return [int(number) for number in found]
