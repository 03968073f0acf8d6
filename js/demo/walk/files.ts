// Turning files that a visitor drops into a level. They never leave the page.

import { World, bounds } from 'tangere/three';
import {
  DoubleSide,
  LoadingManager,
  type Mesh,
  MeshStandardMaterial,
  type Object3D,
  Ray,
  Vector3,
} from 'three';
import { MeshoptDecoder } from 'three/addons/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { COLORS } from '../shared/stage.js';

export function onFiles(use: (files: File[]) => void): void {
  addEventListener('dragover', (event) => event.preventDefault());
  addEventListener('drop', (event) => {
    event.preventDefault();
    use([...(event.dataTransfer?.files ?? [])]);
  });
  const picker = document.querySelector('input');
  picker?.addEventListener('change', () => use([...(picker.files ?? [])]));
}

/** The model among the files. The others may be its buffers and textures. */
export async function loadModel(files: File[]): Promise<Object3D> {
  const file = files.find(({ name }) => /\.(glb|gltf|obj)$/i.test(name));
  if (file === undefined) throw new Error('none of these is a .glb, .gltf or .obj file');
  const model = /\.obj$/i.test(file.name)
    ? readObj(await file.text())
    : await readGltf(file, files);
  model.traverse((part) => (part.castShadow = part.receiveShadow = true));
  // A model of a small thing becomes a landscape.
  const width = Math.max(...(bounds(model)?.size ?? [0]));
  if (width === 0) throw new Error(`${file.name} has no triangles`);
  if (width < 8) model.scale.multiplyScalar(30 / width);
  return Object.assign(model, { name: file.name });
}

function readObj(text: string): Object3D {
  const model = new OBJLoader().parse(text);
  const material = new MeshStandardMaterial({
    color: COLORS.pale,
    side: DoubleSide,
    flatShading: true,
  });
  model.traverse((part) => ((part as Mesh).material = material));
  return model;
}

async function readGltf(file: File, files: File[]): Promise<Object3D> {
  const places = new Map(files.map((each) => [each.name, URL.createObjectURL(each)]));
  const local = (url: string): string =>
    /^(data|blob):/.test(url)
      ? url
      : (places.get(decodeURIComponent(url.replace(/.*\//, ''))) ?? 'data:,');
  const loader = new GLTFLoader(new LoadingManager().setURLModifier(local)).setMeshoptDecoder(
    MeshoptDecoder,
  );
  try {
    return (await loader.parseAsync(await file.arrayBuffer(), '')).scene;
  } finally {
    places.forEach((place) => URL.revokeObjectURL(place));
  }
}

/** Somewhere to stand: level ground under the sky, on a spiral out from the middle. */
export function findGround(level: Object3D, world: World): Vector3 {
  const { center = [0, 0, 0], size = [0, 0, 0], top = 0 } = bounds(level) ?? {};
  for (let turn = 0; turn < 400; turn++) {
    const [angle, reach] = [2.4 * turn, Math.sqrt(turn / 1600)];
    const above = new Vector3(
      center[0] + size[0] * reach * Math.cos(angle),
      top + 1,
      center[2] + size[2] * reach * Math.sin(angle),
    );
    const hit = world.castRay(new Ray(above, new Vector3(0, -1, 0)));
    if (hit !== null && hit.worldNormal.y > 0.9) return hit.point;
  }
  return new Vector3(center[0], top, center[2]);
}
