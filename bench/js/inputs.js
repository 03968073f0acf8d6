// The models and seeded random inputs that every contender gets.

import { readFileSync } from 'node:fs';
import {
  BufferGeometry,
  Float32BufferAttribute,
  Quaternion,
  TorusKnotGeometry,
  Vector3,
} from 'three';
import { seededRandom } from 'three/src/math/MathUtils.js';

/**
 * The positions and faces of an OBJ file in TANGERE_DATA, if that is set.
 * @param {string} name
 */
export function model(name) {
  if (!process.env.TANGERE_DATA) return undefined;
  const lines = readFileSync(`${process.env.TANGERE_DATA}/meshes/${name}`, 'utf8').split('\n');
  const rows = (/** @type {string} */ kind) =>
    lines
      .filter((line) => line.startsWith(`${kind} `))
      .map((line) => line.trim().split(/\s+/).slice(1).map(parseFloat));
  const fan = (/** @type {number[]} */ face) =>
    face.slice(2).flatMap((last, at) => [face[0] - 1, face[at + 1] - 1, last - 1]);
  return new BufferGeometry()
    .setAttribute('position', new Float32BufferAttribute(rows('v').flat(), 3))
    .setIndex(rows('f').flatMap(fan));
}

/** The bunny about the origin, with its bounds. */
export function bunny() {
  const geometry = model('stanford-bunny.obj') ?? new TorusKnotGeometry(1, 0.4, 700, 50);
  if (!process.env.TANGERE_DATA)
    console.log('  TANGERE_DATA is not set: a knot stands in for the bunny.');
  geometry.center().computeBoundingBox();
  return {
    geometry,
    size: /** @type {import('three').Box3} */ (geometry.boundingBox).getSize(new Vector3()),
  };
}

export class Random {
  constructor() {
    seededRandom(1);
  }

  /** From −1 to 1 on each axis. */
  point() {
    return new Vector3(seededRandom(), seededRandom(), seededRandom())
      .multiplyScalar(2)
      .subScalar(1);
  }

  /** @returns {Vector3} */
  direction() {
    const point = this.point();
    return point.length() <= 1 ? point.normalize() : this.direction();
  }

  /** @returns {Quaternion} */
  rotation() {
    const rotation = new Quaternion(...this.point().toArray(), this.point().x);
    return rotation.length() <= 1 ? rotation.normalize() : this.rotation();
  }
}
