"""The keys that every kind of scenario has, and pydantic's findings in plain words."""

import re
import reprlib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from ..core.errors import FieldError
from ..core.scenario import MAX_HORIZON

_EXPECTED = {
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "int_parsing": "a whole number",
    "int_parsing_size": "a whole number with far fewer digits",
    "int_type": "a whole number",
    "float_parsing": "a number",
    "float_type": "a number",
    "finite_number": "a finite number",
    "list_type": "a list",
    "tuple_type": "a list",
    "literal_error": "{expected}",
    "string_type": "text",
    "greater_than": "more than {gt:,.15g}",
    "greater_than_equal": "at least {ge:,.15g}",
    "less_than_equal": "within the limit of {le:,.15g}",
}
_NUMBER_HINTS = {  # a comma may group thousands or mark decimals, so it is never guessed at
    "int_parsing": (r"\d[\d,.' ]*\d{3}|\d+e\+?\d+", "write it in digits alone"),
    "float_parsing": (r"-?\d[\d.]*,[\d,.]+", "write it with no commas, and a point before any decimals"),
}


def _lower_case(value: object) -> object:
    return value.lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lower_case)
# One item may stand without its brackets.
AsList = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class Schema(BaseModel):
    """Each kind adds its own keys, and builds its problem from them."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)

    has_horizon: ClassVar[bool] = True  # if not, the key is known only so that `build` can say why

    kind: str = Field(description="It decides which other keys there are")
    name: str | None = Field(
        default=None, description="Shown in results; by default the file's name without its suffix"
    )
    horizon: int | None = Field(
        default=None,
        ge=0,
        le=MAX_HORIZON,
        description="The most turns, moves or steps that a plan may take. Not for parking or a wildfire",
    )

    def build(self, folder: Path) -> object:
        """The problem that these values describe. Paths among them are relative to `folder`."""
        raise NotImplementedError

    def named_files(self, folder: Path) -> tuple[Path, ...]:
        """The files that `build` reads. A campaign checks the scenario again when one of them changes."""
        return ()

    @classmethod
    def long_form(cls, key: str, short: str) -> dict[str, object] | None:
        """The keys that a word stands for, under this key or in its list. None if it stands for none."""
        return None

    @classmethod
    def read(cls, values: Mapping[str, object], *, is_planned: bool = True) -> Self:
        """Convert a document's values. Raise FieldError for the first fault."""
        offered = [key for key in cls.model_fields if key != "horizon" or (is_planned and cls.has_horizon)]
        for key in values:
            if key not in cls.model_fields:
                raise FieldError(f"unknown key {reprlib.repr(key)}; {suggest(key, offered)}", (key,))
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            raise _first_fault(invalid) from None


class Section(BaseModel):
    """A mapping under one of a scenario's keys."""

    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _has_known_keys(cls, values: Any) -> Any:
        known = [field.alias or name for name, field in cls.model_fields.items()]
        if not isinstance(values, dict):
            raise ValueError(f"expected keys among {', '.join(known)}, not {reprlib.repr(values)}")
        for key in values:
            if key not in known:
                raise ValueError(f"unknown key {reprlib.repr(key)}; {suggest(key, known)}")
        return values

    @classmethod
    def read(cls, values: object, *under: str | int) -> Self:
        """Convert the values under a key that may also hold other things than this section."""
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            raise _first_fault(invalid, *under) from None


def _first_fault(invalid: ValidationError, *under: str | int) -> FieldError:
    first = invalid.errors()[0]
    first["loc"] = (*under, *first["loc"])
    return FieldError(_in_words(first), first["loc"])


def suggest(key: str, known: Iterable[str]) -> str:
    close = get_close_matches(key.lower(), known, n=1)
    return f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(known)}"


def _in_words(error: ErrorDetails) -> str:
    place = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in error["loc"]).lstrip(".")
    context = error.get("ctx", {})
    if error["type"] == "missing":
        return f"the key '{place}' is missing"
    if error["input"] is None:
        return f"'{place}' has no value"
    if expected := _EXPECTED.get(error["type"]):
        fault = f"'{place}' must be {expected.format(**context)}, not {reprlib.repr(error['input'])}"
        pattern, hint = _NUMBER_HINTS.get(error["type"], ("", ""))
        return f"{fault}; {hint}" if hint and re.fullmatch(pattern, str(error["input"])) else fault
    cause = context.get("error", error["msg"])
    return f"'{place}': {cause}" if place else str(cause)
