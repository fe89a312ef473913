"""The JSON Schema of scenario files, from the classes that read them."""

from collections.abc import Mapping
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, models_json_schema

from .schema import Schema


class _WithShorthands(GenerateJsonSchema):
    def function_before_schema(self, schema: Any) -> dict[str, Any]:
        """A value that is converted before it is checked may be written in a shorter form too."""
        full = super().function_before_schema(schema)
        if "json_schema_input_schema" in schema or "enum" in full or "properties" in full:
            return full
        if "items" in full:
            return {"anyOf": [full, full["items"]]}
        return {"anyOf": [full, {"not": {"type": "object"}}]}


def schema_of_files(schemas: Mapping[str, type[Schema]]) -> dict[str, Any]:
    models = [(schema, "validation") for schema in schemas.values()]
    references, definitions = models_json_schema(models, schema_generator=_WithShorthands)  # type: ignore[arg-type]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "emberplan scenario",
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"enum": list(schemas)}},
        "allOf": [
            {
                "if": {"properties": {"kind": {"const": name}}, "required": ["kind"]},
                "then": references[schema, "validation"],
            }
            for name, schema in schemas.items()
        ],
        **definitions,
    }
