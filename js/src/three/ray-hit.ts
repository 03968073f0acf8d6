// A ray's hit in the shape of `Raycaster`'s.

import {
  type GeometryGroup,
  type Intersection,
  type Mesh,
  Triangle,
  Vector2,
  Vector3,
} from 'three';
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
  const { object, root, instanceId, batchId } = part;
  const { frontFace, triangle } = plain;
  const point = new Vector3(plain.point[0], plain.point[1], plain.point[2]);
  const worldNormal = new Vector3(plain.normal[0], plain.normal[1], plain.normal[2]);
  if (drawn === undefined || triangle === undefined) {
    return { distance, point, object, root, worldNormal, frontFace, instanceId, batchId };
  }

  const {
    geometry: { index, attributes, groups },
    material,
  } = object as Mesh;
  const offset = offsetOf(drawn, triangle);
  const barycoord = takeCorners().getBarycoord(point, new Vector3()) ?? new Vector3(1, 0, 0);
  const face = {
    a: index?.getX(offset) ?? offset,
    b: index?.getX(offset + 1) ?? offset + 1,
    c: index?.getX(offset + 2) ?? offset + 2,
    normal: takeCorners().getNormal(new Vector3()),
    materialIndex: Array.isArray(material) ? materialAt(groups, offset) : 0,
  };
  const { uv, uv1, normal } = attributes as Partial<Record<string, Attribute>>;
  const side = frontFace ? 1 : -1;
  return {
    distance,
    point,
    object,
    root,
    worldNormal,
    frontFace,
    instanceId,
    batchId,
    face,
    faceIndex: Math.floor(offset / 3),
    barycoord,
    uv: uv && new Vector2(blend(uv, face, barycoord, 0), blend(uv, face, barycoord, 1)),
    uv1: uv1 && new Vector2(blend(uv1, face, barycoord, 0), blend(uv1, face, barycoord, 1)),
    normal:
      normal &&
      new Vector3(
        blend(normal, face, barycoord, 0),
        blend(normal, face, barycoord, 1),
        blend(normal, face, barycoord, 2),
      ).multiplyScalar(side),
  };
}

function materialAt(groups: GeometryGroup[], offset: number): number {
  return (
    groups.find(({ start, count }) => offset >= start && offset < start + count)?.materialIndex ?? 0
  );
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
