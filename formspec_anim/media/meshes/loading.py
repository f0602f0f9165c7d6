"""Finding a mesh by name and reading it, or saying why not."""

from collections.abc import Callable
from functools import lru_cache, partial

import numpy as np

from formspec_anim.base.errors import FormspecError, LimitError
from formspec_anim.base.files import read_bytes
from formspec_anim.base.findings import Problem
from formspec_anim.media.library import Media
from formspec_anim.media.meshes.b3d import read_b3d
from formspec_anim.media.meshes.gltf import read_gltf
from formspec_anim.media.meshes.mesh import Mesh, MeshError
from formspec_anim.media.meshes.obj import read_obj
from formspec_anim.media.meshes.x import read_x

_READERS: dict[str, Callable[[bytes], Mesh]] = {
    ".obj": read_obj,
    ".b3d": read_b3d,
    ".gltf": read_gltf,
    ".glb": partial(read_gltf, binary=True),
    ".x": read_x,
}
_FORMATS = ".obj, .b3d, .x, .gltf or .glb"


def load_mesh(name: str, media: Media) -> Mesh | Problem:
    if (path := media.find(name)) is None:
        hint = "give the folder that holds it with --media"
        return Problem("missing-mesh", "warning", f"there is no mesh `{name}`", help=hint)
    try:
        return read_mesh(read_bytes(path), path.suffix.lower())
    except LimitError as error:
        return too_large(f"cannot draw the mesh `{name}`: {error}")
    except FormspecError as error:
        return Problem("bad-mesh", "error", f"cannot load the mesh `{name}`: {error}")


def too_large(reason: object) -> Problem:
    """The problem of a mesh that is past our limits. The client has others, so it is no error."""
    return Problem("unsupported-mesh", "warning", str(reason))


# Keyed by content, so that a long-running preview sees a file change.
@lru_cache(maxsize=8)
def read_mesh(data: bytes, suffix: str) -> Mesh:
    if suffix not in _READERS:
        raise MeshError(f"its name does not end in {_FORMATS}")
    with np.errstate(all="ignore"):
        mesh = _READERS[suffix](data)
    if not any(len(part.triangles) for part in mesh.parts):
        raise MeshError("it has no triangles")
    return mesh
