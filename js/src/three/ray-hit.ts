// A ray's hit in the shape of `Raycaster`'s.

import { type Intersection, type Mesh, Triangle, Vector2, Vector3 } from 'three';
import { take } from '../take.js';
import type { RayHit as PlainHit } from '../types.js';
import { offsetOf } from './drawn.js';
import type { Member } from './members.js';
import type { Part } from './parts.js';
import type { Attribute } from './watch.js';

/** All that `Raycaster` gives, and more. A fitted shape has no `face`, `uv` or `barycoord`. */
export interface RayHit extends Intersection {
  /** What you added to the world. */
  root: Part['root'];
  /** A unit vector in world space that faces the ray. Three.js's `normal` is in the mesh's own space. */
  worldNormal: Vector3;
  frontFace: boolean;
}

const corners = new Triangle();

function takeCorners(): Triangle {
  corners.a.set(take(), take(), take());
  corners.b.set(take(), take(), take());
  corners.c.set(take(), take(), take());
  return corners;
}

/** @internal The results must be at the triangle that follows the hit. */
export function describeHit(
  { part, tree: { drawn } }: Member,
  plain: PlainHit,
  distance: number,
): RayHit {
  const { point, normal, frontFace, triangle } = plain;
  const hit: RayHit = {
    distance,
    point: new Vector3(point[0], point[1], point[2]),
    object: part.object,
    root: part.root,
    worldNormal: new Vector3(normal[0], normal[1], normal[2]),
    frontFace,
  };
  if (part.instanceId !== undefined) hit.instanceId = part.instanceId;
  if (part.batchId !== undefined) hit.batchId = part.batchId;
  if (drawn === undefined || triangle === undefined) return hit;

  const { geometry, material } = part.object as Mesh;
  const offset = offsetOf(drawn, triangle);
  const weights = takeCorners().getBarycoord(hit.point, new Vector3()) ?? new Vector3(1, 0, 0);
  const group = Array.isArray(material)
    ? geometry.groups.find(({ start, count }) => offset >= start && offset < start + count)
    : undefined;
  const face = {
    a: drawn.vertices[drawn.triangles[3 * triangle]],
    b: drawn.vertices[drawn.triangles[3 * triangle + 1]],
    c: drawn.vertices[drawn.triangles[3 * triangle + 2]],
    normal: takeCorners().getNormal(new Vector3()),
    materialIndex: group?.materialIndex ?? 0,
  };
  hit.face = face;
  hit.faceIndex = Math.floor(offset / 3);
  hit.barycoord = weights;
  const { uv, uv1, normal: normals } = geometry.attributes as Partial<Record<string, Attribute>>;
  if (uv) hit.uv = new Vector2(blend(uv, face, weights, 0), blend(uv, face, weights, 1));
  if (uv1) hit.uv1 = new Vector2(blend(uv1, face, weights, 0), blend(uv1, face, weights, 1));
  if (normals) {
    hit.normal = new Vector3(
      blend(normals, face, weights, 0),
      blend(normals, face, weights, 1),
      blend(normals, face, weights, 2),
    );
    if (!frontFace) hit.normal.negate();
  }
  return hit;
}

function blend(
  from: Attribute,
  { a, b, c }: Record<'a' | 'b' | 'c', number>,
  { x, y, z }: Vector3,
  part: number,
): number {
  return (
    from.getComponent(a, part) * x + from.getComponent(b, part) * y + from.getComponent(c, part) * z
  );
}
