"""Reading and writing the properties of the language's own values."""

from whichtests.languages.javascript.semantics.coercion import (
    class_name,
    error_class,
    is_index,
    own_entries,
    pattern_source,
    to_integer,
    to_text,
)
from whichtests.languages.javascript.semantics.numbers import is_number
from whichtests.languages.javascript.semantics.objects import (
    HOLE,
    Bare,
    Keyed,
    Match,
    Regex,
    check_size,
    failure,
    is_absent,
    is_function,
    is_primitive,
    known,
)
from whichtests.languages.utf16 import units
from whichtests.languages.vocabulary import names
from whichtests.model.behaviours.definitions import Class
from whichtests.model.behaviours.semantics import Context
from whichtests.model.behaviours.values import (
    UNDEFINED,
    UNKNOWN,
    Instance,
    Method,
    Outside,
    Stream,
    Stub,
    UnknowableError,
    Value,
)

_OF_ALL = names("hasOwnProperty isPrototypeOf propertyIsEnumerable toLocaleString toString valueOf")
_OF_FUNCTIONS = names("arguments caller length name prototype")
_OF_COLLECTIONS = names("clear delete entries forEach has keys values")
_DATE_PARTS = "FullYear Month Date Day Hours Minutes Seconds Milliseconds Time TimezoneOffset Year"
# All that exist, since any other name is undefined. Not all of them can be followed.
METHODS = {
    "String": names("""
        at charAt charCodeAt codePointAt concat endsWith includes indexOf isWellFormed lastIndexOf localeCompare match
        matchAll normalize padEnd padStart repeat replace replaceAll search slice split startsWith substr substring
        toLocaleLowerCase toLocaleUpperCase toLowerCase toUpperCase toWellFormed trim trimEnd trimLeft trimRight
        trimStart anchor big blink bold fixed fontcolor fontsize italics link small strike sub sup
    """),
    "Array": names("""
        at concat copyWithin entries every fill filter find findIndex findLast findLastIndex flat flatMap forEach
        includes indexOf join keys lastIndexOf map pop push reduce reduceRight reverse shift slice some sort splice
        toReversed toSorted toSpliced unshift values with
    """),
    "Number": names("toExponential toFixed toPrecision"),
    "Map": _OF_COLLECTIONS | {"get", "set"},
    "Set": _OF_COLLECTIONS
    | names("add difference intersection isDisjointFrom isSubsetOf isSupersetOf symmetricDifference union"),
    "WeakMap": names("delete get has set"),
    "WeakSet": names("add delete has"),
    "RegExp": names("compile exec test"),
    "Promise": names("catch finally then"),
    "Date": names("toDateString toISOString toJSON toLocaleDateString toLocaleTimeString toTimeString toUTCString")
    | {f"{verb}{zone}{part}" for verb in ("get", "set") for zone in ("", "UTC") for part in _DATE_PARTS.split()},
}
_FLAGS = {"global": "g", "ignoreCase": "i", "multiline": "m", "dotAll": "s", "unicode": "u", "sticky": "y"}


def member(owner: Value, name: str, context: Context) -> Value:
    if is_absent(owner):
        raise failure("TypeError")
    if isinstance(owner, dict) and (name in owner or isinstance(owner, Bare)):
        return owner.get(name, UNDEFINED)
    if isinstance(owner, list | str) and (name == "length" or is_index(name)):
        items = units(owner) if isinstance(owner, str) else owner
        if name == "length":
            return len(items)
        return items[int(name)] if int(name) < len(items) and items[int(name)] is not HOLE else UNDEFINED
    if isinstance(owner, Class) and name == "name" and not owner.enumerates:
        return owner.name
    if isinstance(owner, Class) and owner.enumerates:
        return own_entries(owner, context).get(name, UNDEFINED)
    if name in (("next",) if isinstance(owner, Stream) else ("call", "apply", "bind") if is_function(owner) else ()):
        return Method(owner, name)
    if is_function(owner) and not (isinstance(owner, Stub) and name not in _OF_FUNCTIONS):
        raise UnknowableError
    if isinstance(owner, Instance) and name == "constructor":
        return owner.of
    kind = class_name(owner, context)
    if name in _OF_ALL or name in METHODS.get(kind, ()):
        return Method(owner, name)
    if name.startswith("__") and name.endswith("__"):
        raise UnknowableError
    return Outside(kind) if name == "constructor" else _property(owner, name, context)


def _property(owner: Value, name: str, context: Context) -> Value:
    if isinstance(owner, Keyed) and name == "size" and owner.kind in ("Map", "Set"):
        return len(owner.pairs)
    if isinstance(owner, Match):
        return owner.members.get(name, UNDEFINED)
    if isinstance(owner, Regex):
        if name in _FLAGS:
            return _FLAGS[name] in owner.flags
        return pattern_source(owner) if name == "source" else {"flags": owner.flags, "lastIndex": owner.position}[name]
    if isinstance(owner, Instance) and (base := error_class(owner, context)):
        return {"name": base, "stack": UNKNOWN}.get(name, UNDEFINED)
    return UNDEFINED


def index(owner: Value, key: Value, context: Context) -> Value:
    if is_absent(owner):
        raise failure("TypeError")
    if _names_an_iterator(key):
        return Method(owner, key.name) if _iterates(owner, key, context) else UNDEFINED
    name = to_text(key, context)
    if isinstance(owner, Instance | Class) and context.has_member(owner, name):
        return context.member(owner, name)
    found = member(owner, name, context)
    if found is UNDEFINED and isinstance(owner, list | str) and type(key) is int and not 0 <= key < len(owner):
        context.warn("is past the end, and gives undefined")
    return found


def _names_an_iterator(key: Value) -> bool:
    return isinstance(key, Outside) and key.name in ("Symbol.iterator", "Symbol.asyncIterator")


def _iterates(owner: Value, key: Outside, context: Context) -> bool:
    if isinstance(owner, Instance):
        raise UnknowableError
    return class_name(owner, context) in ("Array", "String", "Map", "Set") and key.name == "Symbol.iterator"


def has(owner: Value, key: Value, context: Context) -> bool:
    if _names_an_iterator(key):
        return _iterates(owner, key, context)
    name = to_text(key, context)
    if isinstance(owner, Instance | Class) and context.has_member(owner, name):
        return True
    if isinstance(owner, Instance) and isinstance(owner.of, Class):
        # A field that is only declared exists under some compilers.
        raise UnknowableError
    return has_own(owner, name, context) or member(owner, name, context) is not UNDEFINED


def has_own(owner: Value, name: str, context: Context) -> bool:
    if is_absent(owner):
        raise failure("TypeError")
    if isinstance(owner, Instance) and name in owner.fields and name != "message":
        return True
    if isinstance(owner, dict):
        return name in owner
    return (isinstance(owner, list | str) and name == "length") or name in own_entries(owner, context)


def store(owner: Value, key: Value, value: Value, context: Context) -> None:
    if is_absent(owner):
        raise failure("TypeError")
    name = to_text(key, context)
    if isinstance(owner, dict) and (name != "__proto__" or isinstance(owner, Bare)):
        owner[name] = value
    elif isinstance(owner, Instance) and isinstance(owner.of, Class) and name != "__proto__":
        if any(isinstance(one, Class) and name in one.setters for one in context.lineage(owner.of)):
            raise UnknowableError
        owner.fields[name] = value
    elif isinstance(owner, list) and is_index(name) and int(name) <= len(owner):
        check_size(len(owner))
        owner[int(name) : int(name) + 1] = [value]
    elif isinstance(owner, list) and name == "length" and type(known(value)) is int and 0 <= value <= len(owner):
        del owner[value:]
    elif isinstance(owner, Regex) and name == "lastIndex" and is_number(value):
        owner.position = max(to_integer(value, context), 0)
    else:
        # Among these are writes that leave holes, and writes to primitives, which fail only in strict mode.
        raise UnknowableError


def delete(context: Context, owner: Value, key: Value) -> bool:
    if is_absent(owner):
        raise failure("TypeError")
    if is_primitive(owner) or not isinstance(owner, dict | Instance):
        raise UnknowableError
    (owner if isinstance(owner, dict) else owner.fields).pop(to_text(key, context), None)
    return True
