"""How a key is declared, and how what a browser sends is read by those declarations."""

import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, ClassVar, Self

from pydantic import TypeAdapter, ValidationError

from reseed.errors import InputError


class Breach(UserWarning):
    """Reseed's own code used a key or an effect against its declaration. In the tests, this is an error."""


@dataclass(frozen=True)
class Script:
    """In `Annotated`, the type that the scripts know a value by, where `assets/types.d.ts` says more."""

    name: str


@dataclass
class Key:
    default: Any
    strict: bool
    """Whether a value of the wrong type is refused with a sentence. Otherwise it counts as left out."""
    clears: tuple[str, ...]
    """The keys that go when this one changes, unless the same change gives them."""
    text: bool
    """Whether a link has it as it is. Any other value is written as JSON."""
    name: str = ""
    kind: Any = Any

    def __get__(self, keys: "Keys", owner: type) -> Any:
        if (value := keys.get(self.name)) is None:
            return self.default
        try:
            return adapter(self.kind).validate_python(value, strict=True)
        except ValidationError as error:
            if not self.strict:
                return self.default
            wrong = error.errors()[0]["input"]
            verb = "be" if wrong is value else "include"
            raise InputError(f"The setting “{self.name}” cannot {verb} {str(wrong)[:40]!r}.") from None


def key(
    default: Any = None, *, strict: bool = False, clears: tuple[str, ...] = (), text: bool = False
) -> Any:
    """Declare an attribute of some `Keys`. Its annotation is its type."""
    return Key(default, strict, clears, text)


adapter = cache(TypeAdapter)


class Keys(Mapping[str, Any]):
    """What a browser sent, which may be anything. An attribute is checked; as a mapping, nothing is.

    A panel is only sent the keys that it asks for. To read any other is a `Breach`, since the panel would
    show the default whatever the visitor had chosen.
    """

    declared: ClassVar[dict[str, Key]]

    def __init_subclass__(cls) -> None:
        cls.declared = {name: one for name, one in vars(cls).items() if isinstance(one, Key)}
        for name, one in cls.declared.items():
            one.name, one.kind = name, cls.__annotations__[name]

    def __init__(self, sent: Mapping[str, Any]) -> None:
        self._sent, self._reader = sent, type(self).__name__
        self._readable: Collection[str] = self.declared

    def __getitem__(self, name: str) -> Any:
        if name not in self._readable:
            warnings.warn(f"“{name}” is not among the keys of “{self._reader}”.", Breach, stacklevel=3)
        return self._sent[name]

    def __iter__(self) -> Iterator[str]:
        return (name for name in self._sent if name in self._readable)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def limited_to(self, readable: Collection[str], reader: str) -> Self:
        limited = type(self)(self._sent)
        limited._readable, limited._reader = readable, reader
        return limited

    def only(self, *names: str) -> dict[str, Any]:
        """Those of some keys that have a value, unchecked."""
        return {name: value for name in names if (value := self.get(name)) is not None}


def one_of(wanted: Any, choices: Collection[Any]) -> Any:
    """The choice that is wanted, or if there is none such, the first."""
    return next((choice for choice in choices if choice == wanted), next(iter(choices)))
