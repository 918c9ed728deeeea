"""The visible files of a result folder, and the care of those that the user has edited."""

import os
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import polars as pl

from truthlink import config, io, store, views
from truthlink.errors import InputError
from truthlink.lasting.state import State
from truthlink.progress import stage
from truthlink.store import Folder, Writer
from truthlink.store.folder import create, digest

SETTINGS = "settings.toml"
SHEETS = ("review", "audit", "overrides-to-review")
"""Files that are there to be filled in."""


def visible_files(state: State) -> dict[str, Writer]:
    """Each visible file by name. Its writer runs on a thread, beside the others."""
    shown: dict[str, Callable[[State], pl.DataFrame]] = {}
    if state.fusion:
        shown |= {"values": views.values, "entities": views.entities, "sources": views.sources}
    if state.linked:
        shown |= {"links": views.links, "changes": views.changes}
    if state.linked and state.settings.pairs:
        shown["pairs"] = views.pairs
    if state.linked and state.fusion and state.judgements.overrides["doubted"].any():
        shown["overrides-to-review"] = views.doubted_overrides
    files: dict[str, Writer] = {
        f"{name}.{state.settings.format}": partial(_write_view, view, state) for name, view in shown.items()
    }
    files[SETTINGS] = partial(Path.write_text, data=config.to_toml(views.settings(state)), encoding="utf-8")
    if state.fusion:
        from truthlink import report

        files = report.files(state) | files
    return files


def save(folder: Folder, state: State) -> State:
    """Commit a state, while `writing`. Returns it with notes on what became of the user's files."""
    with stage("Writing"):
        files, notes = visible_files(state), []
        read = {source.sha256 for source in state.runs[-1].inputs}  # An export that this run has read is not stale.
        keep = [name for name, written in folder.pointer().files.items() if written in read and name not in files]
        for name in [name for name in files if Path(name).stem in SHEETS and _has_answers(folder, name, state)]:
            fresh = Path(name).with_stem(f"{Path(name).stem}.new").name
            files[fresh] = files.pop(name)
            keep.append(name)
            notes.append(f"{name} has changes of yours that decide has not seen, so it stays; the new one is {fresh}.")
        notes += folder.commit(store.writers(state), files, keep)
    return replace(state, notes=(*state.notes, *notes))


def listing(path: Path) -> list[str]:
    """The visible files that truthlink wrote."""
    return sorted(Folder(path).pointer().files)


def write_export(path: Path, name: str, out: str | None, format: str | None) -> tuple[Path, int, list[str]]:
    """Export a source to the file `out`, or else into the folder, where it stays until it is out of date."""
    folder = Folder(path)
    state = store.read(folder)
    frame = views.export_source(state, name)
    if out is None:
        file = "export-" + re.sub(r"[^\w.-]", "_", views.source_named(state, name)) + f".{format or 'xlsx'}"
        with writing(folder):
            if store.history(folder) != state.runs:
                raise InputError(f"{path} has just been changed by another run; export again")
            return path / file, frame.height, folder.attach({file: partial(io.write, frame)})
    format = format or Path(out).suffix.lstrip(".").lower()
    with _refusals(Path(out)):
        create(Path(out), partial(io.write, frame, format=format if format in io.FORMATS else "xlsx"))
    return Path(out), frame.height, []


def write_questions(path: Path, sheet: str, size: int | None) -> tuple[Path, int, list[str]]:
    """Write the `sheet` "review" or "audit" into the folder, where it stays until it is out of date."""
    from truthlink import review

    folder, file = Folder(path), f"{sheet}.xlsx"
    state = store.read(folder)
    with writing(folder), stage("Choosing the pairs"):
        current = state if store.history(folder) == state.runs else store.read(folder)
        questions = review.questions_for(sheet, current, size)
        return path / file, questions.about.height, folder.attach({file: partial(review.write_sheet, questions)})


def write_example(path: Path, frames: Mapping[str, pl.DataFrame]) -> None:
    """The demo's input files, for the user to try other commands on. One that is there already is left alone."""
    (path / "example").mkdir(0o700, exist_ok=True)
    for name, frame in frames.items():
        if not (file := path / "example" / f"{name}.csv").exists():
            create(file, partial(io.write, frame))


def edited_settings(folder: Folder, state: State) -> tuple[config.Choices, tuple[str, ...]]:
    """What the user has changed in the folder's settings.toml, and a note that says so."""
    if not state.runs or not folder.is_edited(SETTINGS):
        return {}, ()
    try:
        edited = config.read_config(folder.path / SETTINGS)
    except InputError as error:
        return {}, (f"Your changes to {SETTINGS} were not used: {error}",)
    changed = config.difference(config.spelled_out(views.settings(state)), edited)
    return changed, (f"Your changes to {SETTINGS} are now your own settings, for every full run.",) if changed else ()


@contextmanager
def writing(folder: Folder) -> Iterator[None]:
    """Be a folder's one writer."""
    with _refusals(folder.path), folder.writing():
        yield


@contextmanager
def _refusals(path: Path) -> Iterator[None]:
    """A disk's refusal is the user's to remedy. polars and xlsxwriter pass one on in errors of their own types."""
    try:
        yield
    except Exception as error:
        code = re.search(r"(?:\[Errno|\(os error) (\d+)", str(error))
        refused = code or isinstance(error, OSError) or "thrift: transport error" in str(error)
        if isinstance(error, InputError) or not refused:
            raise
        raise InputError(
            f"{path}: cannot write ({os.strerror(int(code[1])) if code else error}); check the path, its"
            " permissions and the room on its disk. Nothing that was stored is lost"
        ) from None


def _write_view(view: Callable[[State], pl.DataFrame], state: State, path: Path) -> None:
    io.write(view(state), path)


def _has_answers(folder: Folder, name: str, state: State) -> bool:
    applied = {source.sha256 for run in state.runs for source in run.inputs}
    return folder.is_edited(name) and digest(folder.path / name) not in applied
