"""The keys in force: the bindings that the classes declare, as the `[keys]` table of the settings changes them."""

import pkgutil
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from importlib import import_module
from itertools import combinations

from textual.app import App
from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import Keys, format_key

from engine import SettingsError
from engine.errors import suggest
from tui.app.beats import BeatList
from tui.app.main_screen import MainScreen
from tui.app.post_rows import PostRows
from tui.app.rows import Rows
from tui.app.stories import Stories

Owner = type[DOMNode]

_NAMED = {key.value for key in Keys if key.value[0].isalpha()} - {"return", "shift+escape", "ctrl-at"}
_UNUSABLE = {
    **dict.fromkeys(("ctrl+q", "ctrl+c"), "is kept for quitting"),
    **dict.fromkeys(("ctrl+h", "ctrl+i", "ctrl+j", "ctrl+m"), "cannot be told from Backspace, Tab or Enter"),
}


class Keymap:
    """The keys of every binding that has an id. Making one raises a `SettingsError` if the table cannot be used."""

    def __init__(self, table: Mapping[str, str | int | list[str]]) -> None:
        self._defaults = {each.id: _keys_of(each) for owner in owners() for each in bindings_of(owner) if each.id}
        self._keys = dict(self._defaults)
        for name, written in table.items():
            if name not in self._defaults:
                raise _refusal(f"no command has the id '{name}'; {suggest(name, self._defaults)}")
            self._keys[name] = tuple(dict.fromkeys(_key(name, each) for each in _listed(written)))
        self.changes = {name: ",".join(self._keys[name]) for name in table}
        self._check_typing()
        self._check_clashes()

    def in_force(self, binding: Binding) -> list[str]:
        """A binding's keys, as a reader is told them."""
        return list(map(key_name, self._keys.get(binding.id or "") or _keys_of(binding)))

    def names(self) -> dict[str, str]:
        """The first key of each id, as a reader is told it."""
        return {name: key_name(keys[0]) for name, keys in self._keys.items()}

    def _check_typing(self) -> None:
        """The app's priority keys are taken even from a text box."""
        for each in (each for owner in owners() if issubclass(owner, App) for each in bindings_of(owner)):
            if each.id and each.priority and (typed := next(filter(_character, self._keys[each.id]), None)):
                raise _refusal(
                    f"'{each.id}' also works while you type, so give it a key such as f4, not {key_name(typed)}"
                )

    def _check_clashes(self) -> None:
        for place in _places():
            names = sorted({each.id for owner in place for each in bindings_of(owner) if each.id})
            for one, other in combinations(names, 2):
                intended = {*self._defaults[one]} & {*self._defaults[other]}
                if shared := ({*self._keys[one]} & {*self._keys[other]}) - intended:
                    problem = f"{key_name(min(shared))} would be the key of both '{one}' and '{other}'"
                    raise _refusal(f"{problem}; give one of them another key")


@cache
def owners() -> list[Owner]:
    """Every class of the app that declares keys."""
    package = import_module(__name__.rpartition(".")[0])
    modules = [import_module(each.name) for each in pkgutil.iter_modules(package.__path__, f"{package.__name__}.")]
    return [
        each
        for module in modules
        for each in vars(module).values()
        if isinstance(each, type) and each.__module__ == module.__name__ and issubclass(each, DOMNode)
        if bindings_of(each)
    ]


def bindings_of(owner: Owner) -> list[Binding]:
    """Those that a class declares itself."""
    return [each for each in vars(owner).get("BINDINGS", ()) if isinstance(each, Binding)]


def key_name(key: str) -> str:
    """A key as it is written in a sentence: `a`, `?`, `Space`, `Ctrl+P`."""
    if character := _character(key):
        return character.strip() or "Space"
    return "Esc" if key == "escape" else key.title()


def _places() -> Iterator[Iterable[Owner]]:
    """The classes whose keys can be in force together. A file that is no part of the desk is one screen or sheet."""
    everywhere: list[Owner] = [Rows, *(owner for owner in owners() if issubclass(owner, App))]
    yield *everywhere, MainScreen, Stories, PostRows
    yield *everywhere, MainScreen, BeatList
    for module in dict.fromkeys(owner.__module__ for owner in owners()):
        yield *everywhere, PostRows, *(owner for owner in owners() if owner.__module__ == module)


def _listed(written: str | int | list[str]) -> list[str]:
    """The keys of one entry. A lone comma or space is itself a key."""
    if isinstance(written, list):
        return written or [""]
    text = str(written)
    return [text] if len(text) == 1 else [each.strip() for each in text.split(",")]


def _key(name: str, written: str) -> str:
    """Textual's name for a key of the settings."""
    key = written if len(written) == 1 else written.lower().replace(" ", "")
    key = "escape" if key == "esc" else key  # as the help writes it
    if key in _UNUSABLE:
        raise _refusal(f"{key}, given for '{name}', {_UNUSABLE[key]}; choose another key")
    if key in _NAMED or (key.startswith("alt+") and len(key) == len("alt+a") and key[-1].isalnum()):
        return key
    if (character := _character(key)) and (len(key) == 1 or character.isascii()):
        return "comma" if character == "," else "space" if character == " " else _keys_of(Binding(character, ""))[0]
    raise _refusal(
        f"'{written}', given for '{name}', is no key; write a character such as b or B, "
        "or a name such as space, escape, comma, f5 or ctrl+s, with commas between several"
    )


def _character(key: str) -> str | None:
    """What a key types, if anything."""
    character = " " if key == "space" else key if key in _NAMED or len(key) == 1 else format_key(key)
    return character if len(character) == 1 and character.isprintable() else None


def _keys_of(binding: Binding) -> tuple[str, ...]:
    return tuple(each.key for each in Binding.make_bindings([binding]))


def _refusal(problem: str) -> SettingsError:
    return SettingsError(f"Cannot use [keys] in the settings: {problem}.")
