// Meshes against each other and against rays, beside three-mesh-bvh.

import { World, bounds, intersects } from 'tangere/three';
import { DoubleSide, Matrix4, Mesh, MeshBasicMaterial, Raycaster } from 'three';
import { MeshBVH, SAH, acceleratedRaycast } from 'three-mesh-bvh';
import { Random, bunny } from './inputs.js';
import { race } from './race.js';

/**
 * It reorders the index that it is given, so it gets a copy.
 * @param {import('three').BufferGeometry} geometry
 * @param {number} targetLeafSize
 */
export function peerTree(geometry, targetLeafSize) {
  return new MeshBVH(geometry.clone(), { strategy: SAH, targetLeafSize });
}

/**
 * @param {MeshBVH} first
 * @param {MeshBVH} second
 * @param {Matrix4} secondToFirst
 */
export function peerIntersects(first, second, secondToFirst) {
  return first.bvhcast(second, secondToFirst, {
    intersectsTriangles: (a, b) => a.intersectsTriangle(b),
  });
}

/** @param {import('./race.js').Setup} setup */
export function meshes(setup) {
  const [{ geometry, size }, random] = [bunny(), new Random()];
  const still = new Mesh(geometry);
  /** @type {Mesh[]} */
  const copies = [];
  while (copies.length < 1000) {
    const copy = new Mesh(geometry);
    copy.position.copy(random.point().multiply(size));
    copy.quaternion.copy(random.rotation());
    if (geometry.boundingBox && bounds(copy)?.intersects(geometry.boundingBox)) copies.push(copy);
  }
  const peers = (setup.withPeers ? [1, 4] : []).map((leaf) => {
    const [tree, relative] = [peerTree(geometry, leaf), new Matrix4()];
    const answer = (/** @type {number} */ at) =>
      Number(
        peerIntersects(
          tree,
          tree,
          relative.copy(still.matrixWorld).invert().multiply(copies[at].matrixWorld),
        ),
      );
    return [`three-mesh-bvh, leaves of ${leaf}`, answer];
  });
  race(
    setup,
    { title: 'two bunnies whose bounds overlap, yes or no', queries: copies.length, tolerance: 0 },
    {
      tangere: (at) => Number(intersects(still, copies[at])),
      ...Object.fromEntries(peers),
    },
  );
}

/** @param {import('./race.js').Setup} setup */
export function rays(setup) {
  const [{ geometry, size }, random] = [bunny(), new Random()];
  const count = 100_000;
  const lines = new Float64Array(6 * count);
  for (let at = 0; at < count; at++) {
    const origin = random.direction().multiplyScalar(size.length());
    lines.set(
      [...origin, ...random.point().multiply(size).divideScalar(2).sub(origin).normalize()],
      6 * at,
    );
  }
  const raycaster = Object.assign(new Raycaster(), { firstHitOnly: true });
  const aim = (/** @type {number} */ at) => {
    raycaster.ray.origin.fromArray(lines, 6 * at);
    raycaster.ray.direction.fromArray(lines, 6 * at + 3);
    return raycaster;
  };
  const world = new World().add(new Mesh(geometry), { static: true });
  const peers = (setup.withPeers ? [1, 4, 10] : []).map((leaf) => {
    const boundsTree = peerTree(geometry, leaf);
    const mesh = new Mesh(
      Object.assign(boundsTree.geometry, { boundsTree }),
      new MeshBasicMaterial({ side: DoubleSide }),
    );
    mesh.raycast = acceleratedRaycast;
    const answer = (/** @type {number} */ at) =>
      aim(at).intersectObject(mesh, false)[0]?.distance ?? Infinity;
    return [`three-mesh-bvh, leaves of ${leaf}`, answer];
  });
  race(
    setup,
    {
      title: 'incoherent rays at the bunny, with a whole Raycaster result',
      queries: count,
      tolerance: 1e-9,
    },
    {
      tangere: (at) => world.castRay(aim(at))?.distance ?? Infinity,
      ...Object.fromEntries(peers),
    },
  );
}
