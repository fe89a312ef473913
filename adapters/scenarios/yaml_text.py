"""Writes a scenario's keys as YAML, laid out as people write it."""

from collections.abc import Mapping
from typing import Any

import yaml

_DUMPER = yaml.CSafeDumper if yaml.__with_libyaml__ else yaml.SafeDumper
_DRAWINGS = ("map", "burns", "start", "goal")  # lists of text under these keys are rows, and stand as a block


def yaml_text(keys: Mapping[str, Any]) -> str:
    return "".join(_entry(key, value, "") for key, value in keys.items())


def _entry(key: str, value: Any, indent: str) -> str:
    if key in _DRAWINGS and isinstance(value, list) and all(isinstance(row, str) for row in value):
        marker = "|2" if value[0].startswith(" ") else "|"
        return f"{indent}{key}: {marker}\n" + "".join(f"{indent}  {row}\n" for row in value)
    if isinstance(value, dict) and any(isinstance(part, list) for part in value.values()):
        return f"{indent}{key}:\n" + "".join(
            _entry(name, part, f"{indent}  ") for name, part in value.items()
        )
    if isinstance(value, list) and value and all(isinstance(item, dict) for item in value):
        return f"{indent}{key}:\n" + "".join(f"{indent}  - {_inline(item)}\n" for item in value)
    return f"{indent}{key}: {_inline(value)}\n"


def _inline(value: Any) -> str:
    listed = yaml.dump(
        [value], Dumper=_DUMPER, default_flow_style=True, sort_keys=False, width=2**30, allow_unicode=True
    )
    return listed.strip()[1:-1]
