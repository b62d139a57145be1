"""How one kind of value turns into another."""

import math

from whichtests.languages.javascript.semantics.numbers import (
    BigInt,
    Number,
    is_number,
    number,
    number_text,
    text_number,
)
from whichtests.languages.javascript.semantics.objects import (
    HOLE,
    Bare,
    Date,
    Keyed,
    Match,
    Regex,
    characters,
    failure,
    is_absent,
    is_function,
    is_primitive,
    is_prototype,
    known,
)
from whichtests.languages.utf16 import units
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import (
    UNDEFINED,
    Closure,
    Instance,
    Namespace,
    Outside,
    Settled,
    Stream,
    Stub,
    UnknowableError,
    Value,
)

ERRORS = ("Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "EvalError", "URIError")
_TYPE_NAMES = {bool: "boolean", int: "number", float: "number", str: "string", BigInt: "bigint"}
_CLASS_NAMES = {list: "Array", Match: "Array", dict: "Object", Bare: "Object", Date: "Date", Regex: "RegExp"}


def truth(value: Value) -> bool:
    if isinstance(value, Outside):
        return is_function(value) or is_prototype(value)
    if isinstance(value, BigInt):
        return value.value != 0
    return not is_primitive(value) or (value is not UNDEFINED and bool(value) and value == value)


def type_of(value: Value) -> str:
    if value is UNDEFINED:
        return "undefined"
    return _TYPE_NAMES.get(type(value)) or ("function" if is_function(value) else "object")


def class_name(value: Value, context: Context) -> str:
    """As `Object.prototype.toString` gives it."""
    if isinstance(known(value), Keyed):
        return str(value.kind)
    if isinstance(value, Instance):
        if isinstance(value.of, Class) and context.has_member(value, "[Symbol.toStringTag]"):
            raise UnknowableError
        return "Error" if error_class(value, context) else "Object"
    if isinstance(value, Settled):
        return "Promise"
    if isinstance(value, Closure) and not (value.function.is_async or value.function.is_generator):
        return "Function"
    if isinstance(value, Stub):
        return "Function"
    if is_primitive(value):
        return "Null" if value is None else "BigInt" if isinstance(value, BigInt) else type_of(value).title()
    if type(value) not in _CLASS_NAMES:
        raise UnknowableError
    return _CLASS_NAMES[type(value)]


def error_class(instance: Instance, context: Context) -> str:
    """The language's class of errors that it extends, if any. Raises if it extends any other outside class."""
    last = context.lineage(instance.of)[-1]
    if isinstance(last, Outside) and (last.package or last.name not in ERRORS):
        raise UnknowableError
    return last.name if isinstance(last, Outside) else ""


def to_primitive(value: Value, context: Context, *, prefers_text: bool = False) -> Value:
    if is_primitive(value):
        return value
    if isinstance(value, Date) and not prefers_text:
        return value.time
    if (
        isinstance(value, Instance)
        and isinstance(value.of, Class)
        and context.has_member(value, "[Symbol.toPrimitive]")
    ):
        raise UnknowableError
    for name in ("toString",) if prefers_text else ("valueOf", "toString"):
        if (method := own_method(value, name, context)) is not None:
            if not is_function(method) or not is_primitive(result := context.call(method, [])):
                raise UnknowableError
            return result
    if isinstance(value, Bare):
        raise failure("TypeError")
    return object_text(value, context)


def own_method(value: Value, name: str, context: Context) -> Value | None:
    """One that the project's code gives it."""
    if isinstance(value, Instance) and context.has_member(value, name):
        return context.member(value, name)
    return value.get(name) if isinstance(value, dict) else None


def object_text(value: Value, context: Context) -> str:
    if isinstance(value, list):
        return joined(value, ",", context)
    if isinstance(value, Regex):
        return f"/{pattern_source(value)}/{value.flags}"
    if isinstance(value, Date):
        if not math.isnan(value.time):
            raise UnknowableError
        return "Invalid Date"
    if isinstance(value, Instance) and (base := error_class(value, context)):
        name = context.member(value, "name") if context.has_member(value, "name") else base
        return ": ".join(filter(None, (to_text(name, context), to_text(value.fields["message"], context))))
    if is_function(value):
        raise UnknowableError
    return f"[object {class_name(value, context)}]"


def pattern_source(regex: Regex) -> str:
    if "/" in regex.pattern.replace("\\/", "") or not regex.pattern.isprintable():
        raise UnknowableError
    return regex.pattern or "(?:)"


def joined(items: list[Value], separator: str, context: Context) -> str:
    return characters(
        separator.join("" if item is HOLE or is_absent(item) else to_text(item, context) for item in items)
    )


def to_text(value: Value, context: Context) -> str:
    value = to_primitive(value, context, prefers_text=True)
    if isinstance(value, str):
        return value
    if is_number(value):
        return number_text(value)
    if isinstance(value, BigInt):
        return str(value.value)
    return "null" if value is None else "undefined" if value is UNDEFINED else str(value).lower()


def to_number(value: Value, context: Context) -> Number:
    if is_number(value):
        return number(value)
    value = to_primitive(value, context)
    if isinstance(value, BigInt):
        raise failure("TypeError")
    if isinstance(value, str):
        return text_number(value)
    return math.nan if value is UNDEFINED else value if is_number(value) else int(bool(value))


def to_integer(value: Value, context: Context, default: int = 0) -> int:
    """An infinity becomes a number that is past every length."""
    if value is UNDEFINED:
        return default
    found = to_number(value, context)
    return 0 if math.isnan(found) else int(max(-(2**60), min(found, 2**60)))


def position(value: Value, length: int, context: Context, default: int = 0) -> int:
    """Within a length. A negative one counts from the end."""
    found = to_integer(value, context, default)
    return max(length + found, 0) if found < 0 else min(found, length)


def is_index(key: str) -> bool:
    return key.isascii() and key.isdigit() and len(key) < 11 and str(int(key)) == key and int(key) < 2**32 - 1


def own_entries(value: Value, context: Context) -> dict[str, Value]:
    """Its enumerable properties, in the order that the language gives them."""
    if isinstance(known(value), Match | Namespace | Outside) or (isinstance(value, Class) and not value.enumerates):
        raise UnknowableError
    if isinstance(value, list | str):
        items = units(value) if isinstance(value, str) else value
        return {str(at): item for at, item in enumerate(items) if item is not HOLE}
    found: dict[str, Value] = {}
    if isinstance(value, dict):
        found = value
    elif isinstance(value, Class):
        for name in value.statics:
            found[name] = member = context.member(value, name)
            found |= {} if isinstance(known(member), str) else {to_text(member, context): name}
    elif isinstance(value, Instance) or is_function(value):
        # Compilers differ on whether a field exists before it is assigned, and a function may have been given some.
        raise UnknowableError
    indexes = sorted(filter(is_index, found), key=int)
    return {key: found[key] for key in (*indexes, *found)}


def iterate(value: Value, context: Context) -> list[Value]:
    if isinstance(value, list | str):
        return [UNDEFINED if item is HOLE else item for item in value]
    if isinstance(value, Stream):
        items, value.items = value.items, []
        return items
    if isinstance(value, Keyed) and value.kind in ("Map", "Set"):
        return [[key, item] if value.kind == "Map" else key for key, item in value.pairs.values()]
    if is_primitive(value) or isinstance(value, dict | Date | Regex | Keyed):
        raise failure("TypeError")
    raise UnknowableError
