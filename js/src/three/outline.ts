// Lines that show a shape, in its own space.

import { Quaternion, Vector3 } from 'three';
import type { Shape } from '../shape.js';
import type { Tree } from './trees.js';

const CIRCLE_STEPS = 48;

const outlines = new WeakMap<Tree, Float32Array>();

/** Six numbers a line. */
export function outlineOf(tree: Tree): Float32Array {
  let lines = outlines.get(tree);
  if (lines === undefined) {
    lines = new Float32Array(tree.drawn ? triangleSides(tree.shape) : convexLines(tree.shape));
    outlines.set(tree, lines);
  }
  return lines;
}

function triangleSides(shape: Shape): number[] {
  const [posed, count] = [shape.at(), shape.triangleCount];
  const lines: number[] = [];
  for (let id = 0; id < count; id++) {
    const triangle = posed.triangleAt(id);
    if (triangle === null) continue;
    const { a, b, c } = triangle;
    lines.push(...a, ...b, ...b, ...c, ...c, ...a);
  }
  return lines;
}

function convexLines(shape: Shape): number[] {
  const corners = shape.corners();
  const corner = (index: number): Vector3 => new Vector3().fromArray(corners, 3 * index);
  const radius = corners.length > 6 ? 0 : -shape.at().signedDistance(corner(0));
  if (radius > 0) return capsuleLines(corner(0), corner(corners.length / 3 - 1), radius);
  return [...shape.edges()].flatMap((index) => [...corner(index)]);
}

/** A ring at each end, and two loops around its length. A sphere's ends are one point. */
export function capsuleLines(start: Vector3, end: Vector3, radius: number): number[] {
  const up = new Vector3(0, 1, 0);
  const turn = new Quaternion().setFromUnitVectors(
    up,
    start.equals(end) ? up : end.clone().sub(start).normalize(),
  );
  const on = (center: Vector3, x: number, y: number, z: number): number[] => [
    ...new Vector3(x, y, z).multiplyScalar(radius).applyQuaternion(turn).add(center),
  ];
  const lines: number[] = [];
  for (let step = 0; step < CIRCLE_STEPS; step++) {
    const angles = [step, step + 1].map((at) => (2 * Math.PI * at) / CIRCLE_STEPS);
    const cap = step < CIRCLE_STEPS / 2 ? end : start;
    for (const center of [start, end])
      lines.push(...angles.flatMap((to) => on(center, Math.cos(to), 0, Math.sin(to))));
    lines.push(...angles.flatMap((to) => on(cap, Math.cos(to), Math.sin(to), 0)));
    lines.push(...angles.flatMap((to) => on(cap, 0, Math.sin(to), Math.cos(to))));
  }
  for (const [x, z] of [
    [1, 0],
    [-1, 0],
    [0, 1],
    [0, -1],
  ])
    lines.push(...on(start, x, 0, z), ...on(end, x, 0, z));
  return lines;
}
