"""Write the scripts' side of the contract, in a checkout."""

import json
from collections.abc import Mapping, Sequence
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from reseed._util.paths import bundled
from reseed.present.contract import keys
from reseed.present.contract.declaring import Script
from reseed.present.contract.effects import Effects

_HEAD = "// Written by `python -m reseed.present.contract`, from the declarations there. Do not edit."
_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "any"}


def _type(kind: Any) -> str:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return next((one.name for one in parts if isinstance(one, Script)), None) or _type(parts[0])
    if origin in (Union, UnionType):
        return " | ".join(dict.fromkeys(map(_type, parts)))
    if origin is Literal:
        return " | ".join(map(json.dumps, parts))
    if origin is Sequence:
        return f"Array<{_type(parts[0])}>"
    return f"Record<string, {_type(parts[1])}>" if origin in (dict, Mapping) else _PLAIN[kind]


def _interface(name: str, kinds: Mapping[str, Any]) -> str:
    lines = [f"  {key}?: {_type(kind)};" for key, kind in kinds.items()]
    text = "\n".join([f"\ninterface {name} {{", *lines, "}"])
    return text.replace(" | null", "") if name == "View" else text  # which drops its empty keys


def written() -> dict[str, str]:
    """The text of each file, by its path among the assets."""
    view = keys.View.declared
    clears = [f"  {name}: {json.dumps(one.clears)}," for name, one in view.items() if one.clears]
    constants = [
        f"export const LINK_VERSION = {keys.LINK_VERSION};",
        f"export const ROWS = {json.dumps(keys.ROWS)};",
        f"export const IDENTITY = {json.dumps(keys.IDENTITY)};",
        f"export const TEXT = {json.dumps([name for name, one in view.items() if one.text])};",
        "/** @type {Record<string, string[]>} */",
        "\n".join(["export const CLEARS = {", *clears, "};"]),
    ]
    types = [
        *(
            _interface(owner.__name__, {name: one.kind for name, one in owner.declared.items()})
            for owner in (keys.View, keys.Local)
        ),
        _interface("Effects", get_type_hints(Effects, include_extras=True)),
    ]
    return {
        "state/contract.js": "\n".join([_HEAD, *constants, ""]),
        "contract-types.d.ts": "\n".join([_HEAD, *types, ""]),
    }


if __name__ == "__main__":
    for path, text in written().items():
        (bundled("assets") / path).write_text(text, "utf-8", newline="\n")
