"""A project's pictures, against those that it made at a git revision."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.git import git, repository_of
from formspec_anim.base.paths import relative
from formspec_anim.paint.export.output import output_kind
from formspec_anim.pictures.compare import readable
from formspec_anim.pictures.diff.versions import Version, VersionDiff, compared, drawn
from formspec_anim.project.project import ListedPicture, Project, load_project


class PictureDiff(NamedTuple):
    name: str  # the picture's path from the project's folder
    old: Version | None
    new: Version | None
    comparison: VersionDiff | None = None  # None if there is only one of them
    note: str = ""

    @property
    def differs(self) -> bool:
        return self.comparison is None or self.comparison.differs


def entries_since(
    project: Project, given: Mapping[str, Any], revision: str, scratch: Path
) -> Iterator[PictureDiff]:
    """Compares each picture. Both sides are drawn anew, so stale picture files do no harm."""
    folder, scratch = project.path.parent.resolve(), scratch.resolve()
    repository = repository_of(folder)
    copy = _check_out(repository, revision, scratch)
    config = copy / folder.relative_to(repository) / project.path.name
    new: dict[str, Version] = {}
    for number, picture in enumerate(project.pictures):
        new |= _versions(project, given, picture, scratch / f"new{number}")
    old: dict[str, Version] = {}
    notes: dict[str, str] = {}
    earlier = load_project(config) if config.is_file() else project._replace(pictures=())
    earlier = _with_what_git_lacks(earlier, copy, repository)
    for number, picture in enumerate(earlier.pictures):
        try:
            old |= _versions(earlier, given, picture, scratch / f"old{number}")
        except FormspecError as error:
            name, cause = _name(picture.output, earlier), str(error).replace(f"{copy}{os.sep}", "")
            notes[name] = f"It cannot be drawn as it was at {revision}: {cause}"
            if readable(picture.output):
                old[name] = Version(picture.output)
    for name in {**new, **old}:
        was, now = old.get(name), new.get(name)
        yield PictureDiff(
            name, was, now, compared(was, now) if was and now else None, notes.get(name, "")
        )


def _check_out(repository: Path, revision: str, scratch: Path) -> Path:
    """Copies a revision's files, and returns their folder. The repository is not touched.

    `git archive` would leave out what is marked export-ignore, as a mod's docs often are.
    """
    failure = f"git knows no revision `{revision}`; in CI, fetch it first (fetch-depth: 0)"
    verify = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{tree}}"
    tree, index = git(repository, *verify, failure=failure), str(scratch / "index")
    (copy := scratch / "tree" / repository.name).mkdir(parents=True)
    git(repository, "read-tree", tree, GIT_INDEX_FILE=index)
    prefix = f"--prefix={copy.as_posix()}/"
    git(repository, "checkout-index", "--all", prefix, GIT_INDEX_FILE=index)
    return copy


def _name(output: Path, project: Project) -> str:
    return relative(output, project.path.parent).as_posix()


def _versions(
    project: Project, given: Mapping[str, Any], picture: ListedPicture, draft: Path
) -> dict[str, Version]:
    kind = output_kind(picture.output)
    draft = draft.with_suffix(f".{kind}" if kind in ("png", "gif", "webp") else ".apng")
    options = project.options(given, picture).without_trace()
    own, snapshots = drawn(picture.source, options, draft)
    return {_name(path, project): each for path, each in {picture.output: own, **snapshots}.items()}


def _with_what_git_lacks(project: Project, copy: Path, repository: Path) -> Project:
    """A game beside the repository, in a submodule or in an ignored folder is taken as it is."""

    def found(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(found, value))
        if not isinstance(value, Path) or not value.is_relative_to(copy):
            return value
        path = Path(os.path.normpath(value))
        if path.is_relative_to(copy) and (path.is_file() or any(path.glob("*"))):
            return value
        return repository / value.relative_to(copy)

    def all_found(options: Mapping[str, Any]) -> dict[str, Any]:
        return {name: found(value) for name, value in options.items()}

    pictures = tuple(each._replace(options=all_found(each.options)) for each in project.pictures)
    return project._replace(defaults=all_found(project.defaults), pictures=pictures)
