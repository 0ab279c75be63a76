"""Writing files so that a failed run loses nothing."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from exactgame.errors import InputError

FilePath = str | os.PathLike[str]


def refuse_to_replace(output: FilePath, inputs: Iterable[FilePath]) -> None:
    """Stop if `output` is one of the `inputs`, under any name."""
    for source in inputs:
        # Unlike Path.exists, this is false for a typed matrix too long to be a file name.
        if os.path.exists(source) and os.path.exists(output) and Path(output).samefile(source):  # noqa: PTH110
            raise InputError(f"{output} is an input of this command. Choose another name.")


def write(path: FilePath, content: str | bytes) -> None:
    """Replace the file in one step, or leave it as it was."""
    data = content.encode() if isinstance(content, str) else content
    try:
        if Path(path).exists() and not Path(path).is_file():
            Path(path).write_bytes(data)  # A pipe or device is written to, never replaced.
            return
        _replace(Path(path).resolve(), data)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".exactgame-{os.urandom(6).hex()}.tmp")
    try:
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        draft.write_bytes(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
