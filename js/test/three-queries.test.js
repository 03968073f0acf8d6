import {
  CollisionHelper,
  boxContact,
  closestPoints,
  contact,
  distance,
  init,
  intersectionSegments,
  intersects,
  isWithin,
  setCollider,
  sweep,
} from 'tangere/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { expectClose, seeded } from './support/helpers.js';
import { box, mesh } from './support/scene.js';

await init();

/** The triangle that a spot names, in world space. */
function faceOf({ object, faceIndex }) {
  const corner = (at) =>
    object.getVertexPosition(object.geometry.index.getX(3 * faceIndex + at), new THREE.Vector3());
  return new THREE.Triangle(...[0, 1, 2].map((at) => object.localToWorld(corner(at))));
}

function expectOnItsFace(spot, tolerance = 1e-9) {
  expectClose(
    faceOf(spot).closestPointToPoint(spot.point, new THREE.Vector3()),
    spot.point,
    tolerance,
  );
}

test('the contact of two boxes parts them whole', () => {
  const [floor, cube] = [box([100, 0.2, 100]), box(1, 3, 0.35, 3)];
  const found = contact(floor, cube);
  expectClose([found.depth, ...found.normal], [0.25, 0, 1, 0], 1e-8);
  expect([found.a.object, found.b.object]).toEqual([floor, cube]);
  expectClose(contact(box(2), box(2, 0.5, 0.25, 0)).depth, 1.5);
  expectClose(contact(box(10), box(1, 3)).depth, 2.5);
});

test('yes or no, distance and contact agree, and a contact frees convex meshes', () => {
  const random = seeded(6);
  const convex = [
    new THREE.BoxGeometry(1, 2, 1),
    new THREE.SphereGeometry(1),
    new THREE.CylinderGeometry(),
    new THREE.CapsuleGeometry(0.5, 1),
  ];
  const geometries = [...convex, new THREE.TorusGeometry(), new THREE.PlaneGeometry(2, 2)];
  let freed = 0;
  for (let round = 0; round < 200; round++) {
    const [a, b] = [0, 1].map(() => {
      const made = mesh(geometries[Math.floor(random(0, 6))], ...random.vector(1.2));
      made.rotation.set(...random.vector(3));
      made.scale.set(random(0.5, 1.5), -1, 1);
      return made;
    });
    const [hit, found, closest] = [intersects(a, b), contact(a, b), closestPoints(a, b)];
    expect([found !== null, distance(b, a) === 0, isWithin(a, b, 0)]).toEqual([hit, hit, hit]);
    if (!hit) [closest.a, closest.b].forEach((spot) => expectOnItsFace(spot, 1e-6));
    if (!hit || !convex.includes(a.geometry) || !convex.includes(b.geometry)) continue;
    [found.a, found.b].forEach((spot) => expectOnItsFace(spot, 1e-3));
    b.position.addScaledVector(found.normal, found.depth + 1e-3);
    expectClose(distance(a, b), 1e-3, 1e-6);
    freed++;
  }
  expect(freed).toBeGreaterThan(30);
});

test('a torus keeps its hole', () => {
  const [ring, ball] = [mesh(new THREE.TorusGeometry(2, 0.5)), box(1, 0, 0, 5)];
  expect(sweep(ball, [0, 0, -10], ring)).toBeNull();
  ball.position.set(1.1, 0, 0);
  expect(contact(ring, ball).normal.x).toBeLessThan(-0.9);
});

test('a sweep finds the first mesh of a group, and slides along what it rests on', () => {
  const [near, bullet] = [box([0.01, 4, 4], 5), box(1)];
  const walls = new THREE.Group().add(box([0.01, 4, 4], 9), near, box([100, 1, 4], 0, -1));
  const hit = sweep(bullet, new THREE.Vector3(1000, 0, 0), walls);
  expectClose([1000 * hit.fraction, hit.point.x, ...hit.normal], [4.495, 4.995, -1, 0, 0], 1e-6);
  expect([hit.a.object, hit.b.object, hit.b.root]).toEqual([bullet, near, walls]);
  expectOnItsFace(hit.b, 1e-6);
  expect([sweep(bullet, [-3, 0, 0], walls), sweep(bullet, [0, -1, 0], walls).fraction]).toEqual([
    null,
    0,
  ]);
});

test('an object is left out of a group or list that it is in', () => {
  const [player, enemy] = [box(1), box(1, 3)];
  const scene = new THREE.Scene().add(player, enemy);
  expect([
    distance(player, scene),
    distance(scene.children, player),
    intersects(player, player),
  ]).toEqual([2, 2, true]);
  const many = new THREE.InstancedMesh(player.geometry, player.material, 2);
  many.setMatrixAt(1, new THREE.Matrix4().makeTranslation(4, 0, 0));
  const first = { object: many, instanceId: 0 };
  expect([
    distance(first, many),
    intersects(first, first),
    intersects(player, { object: player }),
  ]).toEqual([3, true, true]);
});

test('bounding boxes say which face was hit', () => {
  const found = boxContact(box([10, 1, 10]), mesh(new THREE.SphereGeometry(1), 2, 1.25));
  expect([found.face, found.depth, [...found.push]]).toEqual(['top', 0.25, [0, 0.25, 0]]);
  expect(boxContact(box(1), box(1, 2))).toBeNull();
});

test('the curve where a plane cuts two boxes is as long as their outlines', () => {
  const boxes = new THREE.Group().add(box(1, -2, 0.1, 0.2), box(2, 2, 0.3, 0.1), box(1, 0, 0, 9));
  const segments = intersectionSegments(boxes, mesh(new THREE.PlaneGeometry(20, 20)));
  expectClose(
    segments.reduce((sum, { start, end }) => sum + start.distanceTo(end), 0),
    12,
  );
  segments.forEach(({ a, b }) => [a, b].forEach((spot) => expectOnItsFace(spot)));
});

test('the helper draws shapes where they collide', () => {
  const helper = new CollisionHelper();
  const drawn = () => {
    const { attributes, drawRange } = helper.geometry;
    return Array.from({ length: drawRange.count }, (_, at) =>
      new THREE.Vector3().fromBufferAttribute(attributes.position, at),
    );
  };
  const cube = box(2, 5);
  expect(helper.drawShape(cube) && drawn()).toHaveLength(72);
  expect(helper.reset().drawShape(setCollider(cube, { shape: 'hull' })) && drawn()).toHaveLength(
    24,
  );
  helper.reset().drawShape(setCollider(cube, { shape: 'sphere' }));
  expect(drawn().length).toBeGreaterThan(256);
  for (const end of drawn()) expectClose(end.distanceTo(cube.position), Math.sqrt(3), 1e-6);
  helper
    .reset()
    .drawContact(contact(box(1), box(1, 5)))
    .drawClosestPoints(closestPoints(box(1), box(1, 5)));
  expect(
    drawn()
      .slice(0, 2)
      .map(({ x }) => x),
  ).toEqual([0.5, 4.5]);
});
