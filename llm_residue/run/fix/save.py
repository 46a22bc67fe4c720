"""Write a file whole or not at all."""

import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

from llm_residue.model.errors import FileError
from llm_residue.model.text import encode


def save(path: Path, text: str | bytes, was: str | bytes | None) -> None:
    """`was` is the text that was read from the file, or None if there was no file."""
    target = Path(os.path.realpath(path))  # a symlink stays a symlink
    read = encode(was) if isinstance(was, str) else was
    try:
        if was is not None and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise FileError("is read-only, so it was left as it is.", path)
        if was is None:
            target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".llm-residue-") as folder:
            draft = Path(folder, "new")
            with draft.open("wb") as file:
                file.write(encode(text) if isinstance(text, str) else text)
                file.flush()
                os.fsync(file.fileno())
            if was is not None:
                _copy_owner_and_mode(target, draft)
            if (target.read_bytes() if target.exists() else None) != read:
                raise FileError("changed while it was checked, so it was left as it is.", path)
            draft.replace(target)
    except OSError as error:
        raise FileError(f"cannot be written: {error.strerror}.", path) from error


def _copy_owner_and_mode(original: Path, copy: Path) -> None:
    status = original.stat()
    with suppress(PermissionError, AttributeError):  # only root may give a file away; not Windows
        os.chown(copy, -1, status.st_gid)  # any member may keep the group
        os.chown(copy, status.st_uid, -1)
    shutil.copystat(original, copy)  # with access lists and other extended attributes
    os.utime(copy)
