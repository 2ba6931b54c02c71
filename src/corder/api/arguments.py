"""Checking the arguments of public methods against their annotations.

An `int` is a count, from 0 up. Where several values are wanted, one alone will do.
"""

import inspect
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, wraps
from numbers import Integral, Real
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin

from corder.base.errors import CorderError, UsageError

Class = TypeVar("Class", bound=type)

LARGEST_COUNT = 2**31
_NOUNS = {
    int: f"a whole number from 0 to {LARGEST_COUNT:,}",
    float: "a number",
    str: "Unicode text",
    bool: "True or False",
    os.PathLike: "a path",
}


class _MismatchError(Exception):
    pass


def checked(cls: Class) -> Class:
    """The class, with public methods that raise `UsageError` for an argument of the wrong kind."""
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if name == "__init__" or not name.startswith("_"):
            setattr(cls, name, _checking(method))
    return cls


def several(given: str | Sequence[str]) -> Sequence[str]:
    return [given] if isinstance(given, str) else given


def _checking(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*positional: object, **named: object) -> Any:
        signature = _signature(method)
        try:
            bound = signature.bind(*positional, **named)
        except TypeError as error:
            known = ", ".join(list(signature.parameters)[1:]) or "nothing"
            raise UsageError(f"{method.__name__}(): {error}. It takes {known}.") from None
        for name, value in list(bound.arguments.items())[1:]:
            bound.arguments[name] = _argument(signature.parameters[name], value)
        try:
            return method(*bound.args, **bound.kwargs)
        except OSError as error:
            if not error.filename:
                raise
            raise CorderError(
                f"Cannot use {error.filename}: {error.strerror}. Check the path."
            ) from error

    return call


@cache
def _signature(method: Callable[..., Any]) -> inspect.Signature:
    """A method's signature, with its parameters' annotations evaluated."""
    signature, names = inspect.signature(method), vars(sys.modules[method.__module__])
    return signature.replace(
        parameters=[
            p.replace(annotation=eval(p.annotation, names)) if isinstance(p.annotation, str) else p
            for p in signature.parameters.values()
        ]
    )


def _argument(parameter: inspect.Parameter, value: Any) -> object:
    hint = parameter.annotation
    if parameter.kind is parameter.VAR_POSITIONAL:
        # `build(["a", "b"])` means `build("a", "b")`.
        value = value[0] if len(value) == 1 and _is_several(value[0]) else value
        hint = Sequence[hint]  # type: ignore[valid-type]
    try:
        return _converted(value, hint)
    except _MismatchError:
        shown = repr(value)[:80]
        raise UsageError(f"`{parameter.name}` takes {_describe(hint)}, not {shown}.") from None


def _converted(value: Any, hint: Any) -> object:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        for part in parts:
            with suppress(_MismatchError):
                return _converted(value, part)
    elif kind is Sequence:
        items = value if _is_several(value) else [value]
        return tuple(_converted(item, parts[0]) for item in items)
    elif kind is Mapping and isinstance(value, Mapping):
        return {_converted(k, parts[0]): _converted(v, parts[1]) for k, v in value.items()}
    elif kind is Literal:
        if isinstance(value, str | Integral) and value in parts:
            return parts[parts.index(value)]
    elif _fits(value, kind):
        return kind(value) if kind in (int, float, bool) else value
    raise _MismatchError


def _fits(value: Any, kind: type) -> bool:
    if kind is int:
        return isinstance(value, Integral) and 0 <= int(value) <= LARGEST_COUNT
    if kind is float:
        return isinstance(value, Real) and bool(abs(cast(float, value)) <= sys.float_info.max)
    if kind is bool:
        return isinstance(value, Integral) and value in (0, 1)
    if kind in (str, os.PathLike):
        return isinstance(value, kind) and _is_storable(str(os.fspath(value)))
    return isinstance(value, kind)


def _is_storable(text: str) -> bool:
    """Whether a text is free of NUL and of the half surrogates that undecodable bytes become."""
    return "\0" not in text and text == text.encode(errors="replace").decode()


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _describe(hint: Any) -> str:
    kind, parts = get_origin(hint) or hint, get_args(hint)
    if kind in (Union, UnionType):
        if get_origin(parts[1]) is Sequence:
            return f"{_describe(parts[0])}, or a list of those"
        return " or ".join(_describe(part) for part in parts if part is not NoneType)
    if kind is Literal:
        return f"one of {', '.join(map(str, parts))}"
    if kind is Sequence:
        return f"a list, each item {_describe(parts[0])}"
    if kind is Mapping:
        return f"a dictionary, each value {_describe(parts[1])}"
    return _NOUNS.get(kind) or f"an instance of {kind.__name__}"
