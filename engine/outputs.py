"""Write a file whole or not at all, and never over something that must not be lost."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from engine.errors import InputError
from engine.paths import database_path, settings_path

_SQLITE_HEADER = b"SQLite format 3\0"
_SIDE_FILES = ("-wal", "-shm", "-journal", ".lock")


def check_destination(path: Path, *, overwrite: bool, remedy: str = "choose another name, or add --overwrite") -> None:
    """Refuse a place that `saving` would refuse, before the work of filling it is done."""
    try:
        if not path.parent.is_dir():
            raise InputError(f"There is no folder {path.parent}; make it first, or choose another.")
        if path.exists() and not path.is_file():
            raise InputError(f"{path} is not a file; give the name of a file to write.")
        if _is_part_of_a_database(path.resolve()):
            raise InputError(
                f"{path} already exists as part of a database, and is never replaced; choose another name."
            )
        if path.resolve() == settings_path().resolve():
            raise InputError(f"{path} is the settings file, and is never replaced; choose another name.")
        if path.exists() and not overwrite:
            raise InputError(f"{path} already exists; {remedy}.")
    except OSError as error:
        raise _unwritable(path, error) from None


@contextmanager
def saving(path: Path, *, overwrite: bool = False, private: bool = False) -> Iterator[Path]:
    """Give an empty draft to fill, which takes the name `path` only once the block has ended well."""
    check_destination(path, overwrite=overwrite, remedy="choose another name")
    target = path.resolve()
    draft = target.with_name(f".wiredesk-{os.urandom(6).hex()}.part")
    try:
        draft.touch(mode=0o600 if private else 0o666)
        if target.exists():
            draft.chmod(target.stat().st_mode)
        yield draft
        check_destination(path, overwrite=overwrite, remedy="choose another name")  # it may have appeared meanwhile
        draft.replace(target)
    except OSError as error:
        raise _unwritable(path, error) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _is_part_of_a_database(path: Path) -> bool:
    own = database_path().resolve()
    if path == own or (path.name.endswith(_SIDE_FILES) and str(path).startswith(f"{own}-")):
        return True
    if not path.exists():
        return False
    # Closing a file drops this process's locks on it, so a database that is open is known by its log instead.
    if path.name.endswith(_SIDE_FILES) or path.with_name(f"{path.name}-wal").exists():
        return True
    with path.open("rb") as file:
        return file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER


def _unwritable(path: Path, error: OSError) -> InputError:
    return InputError(f"Cannot write {path}: {error.strerror}. Choose another place for it.")
