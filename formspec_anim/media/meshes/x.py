"""DirectX .x files: frames, meshes, skin weights and keys."""

from collections import defaultdict

import numpy as np

from formspec_anim.base import limits
from formspec_anim.base.color import Color
from formspec_anim.media.meshes.arrays import Array, unit
from formspec_anim.media.meshes.mesh import (
    Mesh,
    MeshError,
    MeshPart,
    Tally,
    finite,
    lenient,
    quaternions,
    scaled_if_animated,
    skin_of,
)
from formspec_anim.media.meshes.skeleton import Joint, keyframes
from formspec_anim.media.meshes.x_data import Numbers, XObject, read_objects

_GREY = Color(0x77, 0x77, 0x77)
_NO_CHANGE = (np.zeros(3), np.array([0.0, 0, 0, 1]), np.ones(3))
_MOVE, _TURN, _SCALE = range(3)  # places in `Joint.rest`
_KEY_WIDTHS = (4, 3, 3, 16, 16)  # by the file's type: a turn, a scale, a move, or a matrix
# DeclData: the 32-bit words that each type takes, and the (type, usage) of what we read.
_DECLARED_WIDTHS = (1, 2, 3, 4, 1, 1, 1, 2, 1, 1, 2, 1, 2, 1, 1, 1, 2)
_DECLARED_NORMAL, _DECLARED_UV = (2, 3), (1, 5)


def read_x(data: bytes) -> Mesh:
    return _XReader().read(read_objects(data))


class _XReader:
    def __init__(self) -> None:
        self._tally = Tally()
        self._joints: list[Joint] = []
        self._named: dict[str, int] = {}
        self._parts: list[MeshPart] = []
        self._slots = 0

    def read(self, root: XObject) -> Mesh:
        meshes: list[tuple[XObject, int | None]] = []
        stack: list[tuple[XObject, int | None]] = [(child, None) for child in root.children[::-1]]
        while stack:
            node, parent = stack.pop()
            if node.kind == "Frame":
                joint = self._joint(node.name, parent)
                stack += [(child, joint) for child in node.children[::-1]]
            elif node.kind == "FrameTransformMatrix" and parent is not None:
                self._change(parent, matrix=finite(Numbers(node).take(4, 4)))
            elif node.kind == "Mesh":
                meshes.append((node, parent))
        for node, parent in meshes:
            self._read_mesh(node, parent)
        self._animate(
            [each for node in root.each("AnimationSet") for each in node.each("Animation")]
        )
        return scaled_if_animated(self._parts, self._joints)

    def _joint(self, name: str, parent: int | None = None) -> int:
        """Finds or adds a joint. Frames of one name are one joint."""
        if not name or name not in self._named:
            limits.MESH_PARTS.enforce(len(self._joints) + 1, "it")
            self._named[name] = len(self._joints)
            self._joints.append(Joint(parent, _NO_CHANGE))
        return self._named[name]

    def _change(self, joint: int, **matrices: Array) -> None:
        self._joints[joint] = self._joints[joint]._replace(**matrices)  # type: ignore[arg-type]

    def _read_mesh(self, node: XObject, joint: int | None) -> None:
        numbers = Numbers(node)
        positions = finite(numbers.take(numbers.count(), 3))
        self._tally.spend(limits.MESH_VERTICES, len(positions))
        faces = numbers.polygons()
        self._tally.spend(limits.MESH_TRIANGLES, sum(len(face) - 2 for face in faces))
        triangles = _fanned(faces)
        if (triangles >= len(positions)).any():
            raise MeshError("a triangle names a vertex that is not there")
        normals, uvs = _surface(node, len(positions), triangles)
        slots, materials = _materials(node, faces)
        weights = [self._weights(each) for each in node.each("SkinWeights")]
        skin = None
        if weights:
            vertices, joints, strengths = map(np.concatenate, zip(*weights, strict=True))
            known = vertices < len(positions)
            skin = skin_of(len(positions), vertices[known], joints[known], strengths[known])
        # A vertex keeps its weights only in the first material that uses it.
        owners = np.zeros(len(positions), np.intp)
        owners[triangles[::-1]] = materials[::-1, None]
        for material in np.unique(materials).tolist():
            used, own = np.unique(triangles[materials == material], return_inverse=True)
            self._tally.spend(limits.MESH_PARTS, 1)
            corners, slot = own.reshape(-1, 3), self._slots + material
            part = MeshPart(positions[used], normals[used], uvs[used], corners, slot, color=_GREY)
            if skin:
                kept = skin.weights[used] * (owners[used] == material)[:, None]
                part = part._replace(skin=skin._replace(joints=skin.joints[used], weights=kept))
            self._parts.append(part if weights else part._replace(joint=joint))
        self._slots += slots

    def _weights(self, node: XObject) -> tuple[Array, Array, Array]:
        numbers, joint = Numbers(node), self._joint(node.name)
        vertices = numbers.whole(numbers.count())
        strengths = finite(numbers.take(len(vertices))[:, 0])
        self._change(joint, unbind=finite(numbers.take(4, 4)))
        return vertices, np.full(len(vertices), joint), strengths

    def _animate(self, animations: list[XObject]) -> None:
        """Joins all sets into one animation, so a key earlier than another set's is lost."""
        rows: dict[tuple[int, int], list[Array]] = defaultdict(list)
        for animation in animations:
            for target in animation.each("")[-1:]:
                joint = self._joint(target.name)
                for node in animation.each("AnimationKey"):
                    for place, keys in _keys(Numbers(node)).items():
                        rows[joint, place].append(keys)
        for (joint, place), listed in rows.items():
            table = np.concatenate(listed)
            moves = keyframes(table[:, 0], table[:, 1:])
            self._joints[joint] = self._joints[joint].with_keys(place, moves)


def _fanned(faces: list[list[int]]) -> Array:
    fans = [(face[0], face[n], face[n + 1]) for face in faces for n in range(1, len(face) - 1)]
    return np.array(fans, np.intp).reshape(-1, 3)


def _surface(mesh: XObject, count: int, triangles: Array) -> tuple[Array, Array]:
    """Each vertex's normal and texture coordinates."""
    normals, uvs = np.zeros((count, 3)), np.zeros((count, 2))
    for node in mesh.children:
        numbers = Numbers(node)
        if node.kind == "MeshTextureCoords":
            if (given := numbers.count()) > count:
                raise MeshError("it has more texture coordinates than vertices")
            uvs[:given] = numbers.take(given, 2)
        elif node.kind == "MeshNormals":
            listed = numbers.take(numbers.count(), 3)
            chosen = _fanned(numbers.polygons())
            if len(chosen) > len(triangles):
                raise MeshError("it has normals for more faces than there are")
            known = chosen < len(listed)
            normals[triangles[: len(chosen)][known]] = listed[chosen[known]]
        elif node.kind == "DeclData":
            declared = numbers.whole(4 * numbers.count()).reshape(-1, 4).tolist()
            widths = [sum(_DECLARED_WIDTHS[kind : kind + 1]) for kind, *_ in declared]
            numbers.count()
            words = numbers.whole(count * sum(widths)).astype("<u4").view("<f4")
            rows, start = words.reshape(count, sum(widths)), 0
            for (kind, _, usage, index), width in zip(declared, widths, strict=True):
                if (kind, usage) == _DECLARED_NORMAL:
                    normals[:] = rows[:, start : start + width]
                elif (kind, usage) == _DECLARED_UV and index == 0:
                    uvs[:] = rows[:, start : start + width]
                start += width
    return lenient(normals), lenient(uvs)


def _materials(mesh: XObject, faces: list[list[int]]) -> tuple[int, Array]:
    """How many textures the mesh takes, and which of them each triangle has."""
    slots, of_face = 1, np.zeros(len(faces), np.intp)
    for node in mesh.each("MeshMaterialList")[-1:]:
        numbers = Numbers(node)
        slots = max(numbers.count(), 1)
        listed = numbers.whole(min(numbers.count(), len(faces)))
        if (listed >= slots).any():
            raise MeshError("a face names a material that is not there")
        if len(listed):  # the last one goes for all the rest
            of_face = np.pad(listed, (0, len(faces) - len(listed)), "edge")
        slots += len(node.each("Material"))  # the client counts those that are spelt out twice
    return slots, of_face.repeat([len(face) - 2 for face in faces])


def _keys(numbers: Numbers) -> dict[int, Array]:
    """Rows of a time and a value, for each property that the keys change."""
    if (kind := numbers.count()) >= len(_KEY_WIDTHS):
        raise MeshError(f"it has keys of the unknown type {kind}")
    rows = finite(numbers.take(numbers.count(), 2 + _KEY_WIDTHS[kind]))
    if (rows[:, 1] != _KEY_WIDTHS[kind]).any():
        raise MeshError("a key has too many or too few numbers")
    times, values = np.trunc(rows[:, :1]), rows[:, 2:]
    if kind == 0:
        changes = {_TURN: unit(quaternions(values))}
    elif kind in (1, 2):
        changes = {_SCALE if kind == 1 else _MOVE: values}
    else:  # the client drops a matrix's scale
        changes = {_MOVE: values[:, 12:15], _TURN: _turns(values.reshape(-1, 4, 4)[:, :3, :3])}
    return {place: np.hstack([times, change]) for place, change in changes.items()}


def _turns(matrices: Array) -> Array:
    """Converts matrices to quaternions. Each row of `products` is a multiple of one."""
    trace = np.trace(matrices, axis1=1, axis2=2)
    mirrored, products = matrices.transpose(0, 2, 1), np.empty((len(matrices), 4, 4))
    products[:, :3, :3] = matrices + mirrored + np.eye(3) * (1 - trace)[:, None, None]
    products[:, 3, :3] = products[:, :3, 3] = (matrices - mirrored)[:, [1, 2, 0], [2, 0, 1]]
    products[:, 3, 3] = 1 + trace
    best = np.where(1 + trace > 1e-6, 3, matrices.diagonal(axis1=1, axis2=2).argmax(axis=1))
    return unit(products[np.arange(len(matrices)), best])
