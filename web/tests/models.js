/** One green pixel. */
const PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAIAAACQd1PeAAAADElEQVR4nGNg+M8AAAICAQB7CYF4AAAAAElFTkSuQmCC";

/** A box 40 m wide, far from its origin, as glTF with its buffer and its texture beside it. */
export function texturedBox() {
  const corners = [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) => [1, 2, 4].map((bit) => (corner & bit ? 140 : 100)));
  const faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
  const arrays = [new Float32Array(corners), new Float32Array(16), new Uint32Array(faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d]))];
  const gltf = {
    asset: { version: "2.0" },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0, TEXCOORD_0: 1 }, indices: 2, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: "green%20tile.png" }],
    accessors: [
      { bufferView: 0, componentType: 5126, type: "VEC3", count: 8, min: [100, 100, 100], max: [140, 140, 140] },
      { bufferView: 0, byteOffset: 96, componentType: 5126, type: "VEC2", count: 8 },
      { bufferView: 0, byteOffset: 160, componentType: 5125, type: "SCALAR", count: 36 },
    ],
    bufferViews: [{ buffer: 0, byteLength: 304 }],
    buffers: [{ uri: "box.bin", byteLength: 304 }],
  };
  const buffer = Buffer.concat(arrays.map((array) => Buffer.from(array.buffer)));
  return { gltf: JSON.stringify(gltf), buffer, png: Buffer.from(PNG, "base64") };
}
