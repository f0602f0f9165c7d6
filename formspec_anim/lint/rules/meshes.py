"""The meshes of model[]."""

from collections.abc import Iterator

from formspec_anim.base.findings import Problem
from formspec_anim.form.elements.model import Model
from formspec_anim.lint.rule import HEAD, Fault, Rule, rule
from formspec_anim.lint.rules.media import RENDERED_WITH_MEDIA, WITH_MEDIA, fault_of, media_is_known
from formspec_anim.lint.subject import Subject, value_of
from formspec_anim.media.textures.pieces import shown
from formspec_anim.syntax.escapes import unescape

_MODEL = HEAD + "model[1,1;3,3;boat;%s;air.png]"


@rule("media", "warning", bad=_MODEL % "raft.obj", good=_MODEL % "boat.obj", given=WITH_MEDIA)
def missing_mesh(subject: Subject) -> Iterator[Fault]:
    """No media folder has the mesh of a model[].

    The client logs an error and drops the model. Like missing-texture, `check` reports this only
    when it knows media folders.
    """
    for value in subject.values("mesh"):
        name = unescape(value.raw)
        if subject.shared(media_is_known) and not subject.layout.client.media.find(name):
            advice = "name the folder, mod or game that has it with --media"
            yield Fault(value.span, f"there is no mesh {shown(name)}", advice)


@rule("media", "error", bad=_MODEL % "cut_short.obj", good=_MODEL % "boat.obj", given=WITH_MEDIA)
def bad_mesh(subject: Subject) -> Iterator[Fault]:
    """A mesh cannot be loaded, or is used wrongly.

    A file that cannot be read is an error. A model[] with fewer textures than its mesh has
    materials is a warning: those parts are drawn blank. A fault in a node's definition is a warning
    too, and only `render` finds it.
    """
    media = subject.layout.client.media
    models = {(each.mesh, len(each.textures)): each for each in reversed(subject.each(Model))}
    for model in (each for each in models.values() if media.find(each.mesh)):
        from formspec_anim.media.meshes.loading import load_mesh  # needs numpy
        from formspec_anim.media.meshes.models import lacking_textures

        if isinstance(mesh := load_mesh(model.mesh, media), Problem):
            if mesh.code == "bad-mesh":
                yield fault_of(value_of(model, "mesh").span, mesh)
        elif problem := lacking_textures(model.mesh, mesh, len(model.textures)):
            yield fault_of(value_of(model, "textures").span, problem)


UNSUPPORTED_MESH = Rule(
    "unsupported-mesh",
    "media",
    "warning",
    """The client draws this mesh, but `render` does not.

    It is past one of the limits on meshes.
    """,
    bad=_MODEL % "huge.obj",
    good=_MODEL % "boat.obj",
    given=RENDERED_WITH_MEDIA,
)
