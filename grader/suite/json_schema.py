"""This module writes the JSON Schema of a suite file from the types that the loader reads.

The schema that msgspec makes would refuse what the loader takes as typed, such as `stdin: 5`.
"""

import json
from typing import Any

from msgspec import inspect

from grader.judge.compare import MODES
from grader.suite.convert import BOOLEANS, resolve_type
from grader.suite.schema import SuiteSpec

Schema = dict[str, Any]
_TEXT: Schema = {"type": ["string", "number", "boolean", "null"]}
_CHOICES = {"compare": list(MODES), "mode": list(MODES)}
_REQUIRED = ("cases", "program", "file")
_PROGRAM_OR_INPUTS = {
    "type": "object",
    "oneOf": [{"required": ["program"]}, {"required": ["inputs"]}],
}


def json_schema() -> str:
    """Return the text of suite.schema.json, which editors use to complete and check a suite."""
    definitions: Schema = {}
    _schema(inspect.type_info(SuiteSpec), "", definitions)
    document = {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "A suite file of grader",
        **definitions.pop("suite"),
        "definitions": definitions,
    }
    return json.dumps(document, indent=1) + "\n"


def _schema(type_info: inspect.Type, key: str, definitions: Schema) -> Schema:
    match type_info := resolve_type(type_info):
        case inspect.UnionType():
            members = (
                member for member in type_info.types if not isinstance(member, inspect.NoneType)
            )
            choices = [_schema(member, key, definitions) for member in members]
            return {"anyOf": choices} if len(choices) > 1 else choices[0]
        case inspect.StructType():
            name = type_info.cls.__name__.removesuffix("Spec").lower()
            definitions[name] = _struct_schema(type_info, definitions)
            return {"$ref": f"#/definitions/{name}"}
        case inspect.DictType():
            values = _schema(type_info.value_type, "", definitions)
            return {"type": ["object", "null"], "additionalProperties": values}
        case inspect.ListType():
            items = _schema(type_info.item_type, "", definitions)
            # A single text may stand for a list of one.
            other_types = _TEXT["type"] if _TEXT in items.get("anyOf", [items]) else ["null"]
            return {"type": ["array", *other_types], "items": items}
        case inspect.StrType():
            return {"enum": _CHOICES[key]} if key in _CHOICES else _TEXT
        case inspect.BoolType():
            return {"enum": [True, False, *BOOLEANS]}
        case inspect.IntType():
            return {"type": "integer", "minimum": 0}
        case inspect.FloatType():
            return {"type": "number", "minimum": type_info.ge or 0}
        case inspect.LiteralType():
            return {"enum": list(type_info.values)}
    return {}


def _struct_schema(type_info: inspect.StructType, definitions: Schema) -> Schema:
    properties = {}
    for field in type_info.fields:
        assert isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema
        schema = _schema(field.type, field.encode_name, definitions)
        schema = {"allOf": [schema]} if "$ref" in schema else schema  # A $ref hides its siblings.
        properties[field.encode_name] = field.type.extra_json_schema | schema
    required = [key for key in _REQUIRED if key in properties]
    if "inputs" in properties or "reference" in properties:  # There, `program` is optional.
        required = [key for key in required if key == "cases"]
    return {
        "type": "object" if required else ["object", "null"],
        "properties": properties,
        "additionalProperties": False,
        **({"required": required} if required else {}),
        **(_PROGRAM_OR_INPUTS if "inputs" in properties else {}),
    }
