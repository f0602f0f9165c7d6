"""glTF 2.0, as .gltf or .glb: the subset that Luanti reads."""

from typing import Any

import numpy as np

from formspec_anim.base import limits
from formspec_anim.media.meshes.arrays import Array
from formspec_anim.media.meshes.gltf_data import GltfFile, whole
from formspec_anim.media.meshes.mesh import Mesh, MeshError, MeshPart, Skin, Tally, finite, skin_of
from formspec_anim.media.meshes.raster import Wrap
from formspec_anim.media.meshes.skeleton import Joint, keyframes

_TRIANGLES = 4
_MOST_VERTICES = 65_534  # of a primitive
_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}
# glTF is right-handed; these mirror its values in z.
_MIRROR = np.array([1, 1, -1])
_MIRROR_MATRIX = np.outer([*_MIRROR, 1], [*_MIRROR, 1])
# In the order of `Joint.rest`: the accessor type, the default and the mirror.
_PROPERTIES = {
    "translation": ("VEC3", (0, 0, 0), _MIRROR),
    "rotation": ("VEC4", (0, 0, 0, 1), np.array([-1, -1, 1, 1])),
    "scale": ("VEC3", (1, 1, 1), np.ones(3)),
}


def read_gltf(data: bytes, *, binary: bool = False) -> Mesh:
    if data.startswith(b"glTF") != binary:
        raise MeshError(
            "it is not binary glTF, so its name must not end in .glb"
            if binary
            else "it is binary glTF, so its name must end in .glb"
        )
    # Any value in the JSON may be absent or of the wrong type; that is caught once, here.
    try:
        return _GltfReader(data).read()
    except KeyError as error:
        raise MeshError(f"{str(error)[:40]} is missing or unknown") from None
    except (TypeError, ValueError, IndexError, AttributeError, OverflowError, RecursionError):
        raise MeshError("it does not follow the glTF format") from None


class _GltfReader:
    def __init__(self, data: bytes) -> None:
        self._tally = Tally()
        self._document = GltfFile(data, self._tally)
        self._joints: list[Joint] = []
        self._joint_of: dict[int, int] = {}  # by node

    def read(self) -> Mesh:
        root = self._document.root
        if root.get("extensionsRequired"):
            raise MeshError("it requires extensions, and Luanti has none")
        for needed in ("buffers", "bufferViews", "accessors"):
            if needed not in root:
                raise KeyError(needed)
        self._read_nodes(root["nodes"])
        parts: list[MeshPart] = []
        for index, joint in self._joint_of.items():
            node = root["nodes"][index]
            mesh = self._document.entry("meshes", node["mesh"]) if "mesh" in node else {}
            for primitive in mesh.get("primitives", []):
                self._tally.spend(limits.MESH_PARTS, 1)
                if "POSITION" in primitive["attributes"] and (
                    primitive.get("mode", _TRIANGLES) == _TRIANGLES
                ):
                    parts.append(self._part(primitive, len(parts), joint, node.get("skin")))
        for skin in root.get("skins", []):
            self._bind(skin)
        # Only the first is played, but a fault in any makes the client refuse the file.
        for number, animation in enumerate(root.get("animations", [])):
            self._animate(animation, played=number == 0)
        return Mesh(tuple(parts), tuple(self._joints), 10)

    def _read_nodes(self, nodes: Any) -> None:
        """Reads every node, depth first: Luanti does not look at the scenes."""
        limits.MESH_PARTS.enforce(len(nodes), "it")
        children = {whole(child) for node in nodes for child in node.get("children", [])}
        stack: list[tuple[int, int | None]] = [
            (index, None) for index in reversed(range(len(nodes))) if index not in children
        ]
        while stack:
            index, parent = stack.pop()
            if index in self._joint_of:
                raise MeshError(f"node {index} has two parents")
            node = self._document.entry("nodes", index)
            self._joint_of[index] = len(self._joints)
            stack += [(whole(child), len(self._joints)) for child in node.get("children", [])[::-1]]
            rest = tuple(
                _numbers(node.get(name, default), len(default)) * mirror
                for name, (_, default, mirror) in _PROPERTIES.items()
            )
            matrix = _matrices(_numbers(node["matrix"], 16))[0] if "matrix" in node else None
            self._joints.append(Joint(parent, rest, matrix=matrix))
        if len(self._joints) < len(nodes):
            raise MeshError("its nodes form a cycle")

    def _part(self, primitive: Any, number: int, joint: int, skin: Any) -> MeshPart:
        attributes = primitive["attributes"]
        positions = self._document.floats(attributes["POSITION"], "VEC3") * _MIRROR
        count = len(positions)
        if count > _MOST_VERTICES:
            raise MeshError(
                f"a primitive has {count:,} vertices, and Luanti takes {_MOST_VERTICES:,}; split it"
            )
        if "indices" in primitive:
            corners = self._document.indices(primitive["indices"])
        else:
            corners = np.arange(count)
        self._tally.spend(limits.MESH_VERTICES, count)
        self._tally.spend(limits.MESH_TRIANGLES, len(corners) // 3)
        if len(corners) % 3 or (corners >= count).any():
            raise MeshError("a triangle names a vertex that is not there")

        def attribute(name: str, width: int) -> Array:
            if name not in attributes:
                return np.zeros((count, width))
            return self._document.floats(attributes[name], f"VEC{width}").reshape(count, width)

        normals, uvs = attribute("NORMAL", 3) * _MIRROR, attribute("TEXCOORD_0", 2)
        part = MeshPart(positions, normals, uvs, corners[::-1].reshape(-1, 3), number)
        if "material" in primitive:
            part = self._textured(part, self._document.entry("materials", primitive["material"]))
        if skin is None:
            return part._replace(joint=joint)
        return part._replace(
            skin=self._skin(attributes, self._document.entry("skins", skin), count)
        )

    def _textured(self, part: MeshPart, material: Any) -> MeshPart:
        """Gives a part its texture slot: the index of its material's base colour texture."""
        if not (reference := material.get("pbrMetallicRoughness", {}).get("baseColorTexture")):
            return part
        texture = self._document.entry("textures", reference["index"])
        sampler = (
            self._document.entry("samplers", texture["sampler"]) if "sampler" in texture else {}
        )
        across, down = (
            _WRAPS[sampler[key]] if key in sampler else "repeat" for key in ("wrapS", "wrapT")
        )
        return part._replace(slot=whole(reference["index"]), wrap=(across, down))

    def _skin_joints(self, skin: Any) -> list[int]:
        self._tally.spend(limits.MESH_VALUES, len(skin["joints"]))
        return [self._joint_of[whole(node)] for node in skin["joints"]]

    def _skin(self, attributes: Any, skin: Any, count: int) -> Skin | None:
        joints, weights = [np.zeros((count, 0), np.intp)], [np.zeros((count, 0))]
        while (name := f"JOINTS_{len(joints) - 1}") in attributes:
            weights.append(self._document.floats(attributes[f"WEIGHTS_{len(joints) - 1}"], "VEC4"))
            joints.append(self._document.integers(attributes[name], "VEC4"))
        strengths = np.hstack(weights)
        held = np.nonzero(strengths > 0)
        numbers = np.array(self._skin_joints(skin), np.intp)[np.hstack(joints)[held]]
        return skin_of(count, held[0], numbers, strengths[held])

    def _bind(self, skin: Any) -> None:
        if "inverseBindMatrices" in skin:
            matrices = _matrices(self._document.floats(skin["inverseBindMatrices"], "MAT4"))
            for place, joint in enumerate(self._skin_joints(skin)):
                self._joints[joint] = self._joints[joint]._replace(unbind=matrices[place])

    def _animate(self, animation: Any, *, played: bool) -> None:
        for channel in animation["channels"]:
            target, sampler = channel["target"], animation["samplers"][whole(channel["sampler"])]
            if "node" not in target:
                continue
            number = self._joint_of[whole(target["node"])]
            if (joint := self._joints[number]).matrix is not None:
                continue
            interpolation = sampler.get("interpolation", "LINEAR")
            if target["path"] == "weights" or interpolation not in ("LINEAR", "STEP"):
                raise MeshError("Luanti supports neither morph nor cubic spline animations")
            shape, _, mirror = _PROPERTIES[target["path"]]
            place = list(_PROPERTIES).index(target["path"])
            if played and joint.keys[place] is None:
                times = self._document.floats(sampler["input"], "SCALAR")[:, 0]
                values = self._document.floats(sampler["output"], shape)[: len(times)] * mirror
                keys = keyframes(times, values, smooth=interpolation == "LINEAR")
                self._joints[number] = joint.with_keys(place, keys)


def _numbers(listed: Any, count: int) -> Array:
    return finite(np.array([float(number) for number in listed]).reshape(count))


def _matrices(values: Array) -> Array:
    result: Array = values.reshape(-1, 4, 4) * _MIRROR_MATRIX
    return result
