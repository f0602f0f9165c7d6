"""Upgrading the legacy form that a page shows to real coordinates."""

import re
from base64 import b64encode
from collections.abc import Collection, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from hashlib import sha256
from io import BytesIO
from itertools import islice, zip_longest
from pathlib import Path, PurePath

from formspec_anim.base.errors import FormspecError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.guard import real_path
from formspec_anim.film.film import film_of
from formspec_anim.film.frames import still_of
from formspec_anim.film.sketches import sketches_of
from formspec_anim.form.form import LaidOutForm, lay_out
from formspec_anim.form.layout.display import display
from formspec_anim.lua.change.saving import ConflictError, Contents
from formspec_anim.media.mods import mod_of
from formspec_anim.preview.editor.places import Places
from formspec_anim.preview.editor.saving import History
from formspec_anim.preview.editor.structure import Structure
from formspec_anim.preview.message import Json
from formspec_anim.preview.open_view import OpenView
from formspec_anim.project.options import Options
from formspec_anim.upgrade.outcome import ChangedFile, Upgrade
from formspec_anim.upgrade.paths import upgrade_form_at, upgrade_form_file

_MOST_PICTURED = 4  # forms


class UpgradeOffer:
    """What `formspec-anim upgrade` would do for one form. Raises if it would leave it."""

    def __init__(self, form: LaidOutForm, places: Places) -> None:
        self._upgrade, self._read = _upgrade_of(form, places.read), places.read
        self._paths = [real_path(Path(each.name)) for each in self._upgrade.files]
        if not self._paths and self._upgrade.left:
            _, place, cause = self._upgrade.left[0]
            where = f"{PurePath(place.file).name}:{place.line}"
            raise FormspecError(f"this form cannot be upgraded yet. {where}: {cause}")
        if not self._paths:
            raise FormspecError("no legacy form was found in the lines that make this one")
        for path in self._paths:
            if path not in self._read:
                raise FormspecError(f"this is written in {path}, which is not being previewed")
        self._require_unchanged()
        self._stamp = sha256(repr(self._upgrade.files).encode()).hexdigest()

    def describe(self, view: OpenView) -> Json:
        files = [
            {"name": PurePath(each.name).name, "rows": list(_rows(each))}
            for each in self._upgrade.files
        ]
        pictures = [
            [_picture(each, view.options) for each in pair]
            for pair in islice(self._forms(view), _MOST_PICTURED)
        ]
        said = {"stamp": self._stamp, "forms": len(self._upgrade.upgraded), "files": files}
        return said | {"pictures": pictures, "sketched": bool(view.form.source.origin)}

    def save(self, stamp: str, history: History) -> Contents:
        """`stamp` is that of the offer that the author has seen."""
        if stamp != self._stamp:
            raise ConflictError("the form")
        before = {path: self._read[path] for path in self._paths}
        self._upgrade.save()
        after = {path: read_bytes(path) for path in self._paths}
        history.done, history.undone = [*history.done, (before, after)], []
        return after

    def _require_unchanged(self) -> None:
        """The page may show the last good picture of a file that has been saved since."""
        for path in self._paths:
            if read_bytes(path) != self._read[path]:
                raise ConflictError(f"`{path.name}`")

    def _forms(self, view: OpenView) -> Iterator[tuple[LaidOutForm, LaidOutForm]]:
        """Each form before and after. The new Lua is not saved, so it can only be sketched."""
        source, files = view.form.source, self._upgrade.files
        if not source.origin:
            yield view.form, lay_out(source._replace(text=files[0].after), view.open.environment)
            return
        lua = {path: each.after.encode() for path, each in zip(self._paths, files, strict=True)}
        home = mod_of(self._paths[0]) or self._paths[0]
        with suppress(FormspecError):  # another file of the mod may be broken
            after = {each.name: each for each in sketches_of(home, view.options, lua)}
            for old in sketches_of(home, view.options):
                if (new := after.get(old.name, old)).source.text != old.source.text:
                    yield lay_out(old.source, old.environment), lay_out(new.source, old.environment)


def _picture(form: LaidOutForm, options: Options) -> str:
    """A PNG in base 64."""
    form.layout.client.budget.renew()
    film = film_of(display(form.layout, form.layout.state), ())
    still_of(film, Options(backdrop=options.backdrop)).save(data := BytesIO(), "PNG")
    return b64encode(data.getvalue()).decode()


def _upgrade_of(form: LaidOutForm, previewed: Collection[Path]) -> Upgrade:
    source, structure = form.source, Structure(form)
    if not source.origin:
        return upgrade_form_file(source)
    # The first elements may be a library's, so a line of the previewed Lua is looked for.
    places = (source.origin(each.node.span.start) for each in structure.elements)
    own = (each for each in places if each.is_exact and real_path(Path(each.file)) in previewed)
    if not (place := next(own, None)):
        raise FormspecError("no line of the mod's Lua is known to make this form")
    return upgrade_form_at(Path(place.file), place.line)


def _rows(file: ChangedFile) -> Iterator[tuple[int, str, str]]:
    """Each line that changes: its number, and its text before and after."""
    before, after = file.before.splitlines(), file.after.splitlines()
    # Lines are paired by all but their numbers.
    old, new = [[re.sub(r"[-.\d]+", "", line) for line in lines] for lines in (before, after)]
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        pairs = zip_longest(before[start:end], after[new_start:new_end], fillvalue="")
        yield from ((line, *pair) for line, pair in enumerate(pairs, start + 1) if len({*pair}) > 1)
