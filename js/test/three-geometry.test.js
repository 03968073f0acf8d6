// Geometry is read as Three.js draws it.

import {
  bounds,
  closestPoints,
  containsPoint,
  distance,
  init,
  intersects,
  setCollider,
} from 'tangere/three';
import * as THREE from 'three';
import { expect, test } from 'vitest';
import { expectClose, seeded } from './support/helpers.js';
import { box, mesh } from './support/scene.js';

await init();

/** The box that Three.js itself finds around the posed vertices. */
function expectBounds(object, tolerance = 1e-9) {
  const ours = bounds(object);
  (object.parent ?? object).updateMatrixWorld(true);
  const theirs = new THREE.Box3().setFromObject(object, true);
  expectClose([...ours.min, ...ours.max], [...theirs.min, ...theirs.max], tolerance);
}

test('touching counts, and a hair apart does not', () => {
  expect([intersects(box(1), box(1, 1)), distance(box(1), box(1, 1))]).toEqual([true, 0]);
  expect(intersects(box(1), box(1, 1 + 2 ** -50))).toBe(false);
  const sphere = (x) => mesh(new THREE.SphereGeometry(1, 32, 16), x);
  expectClose(distance(sphere(0), sphere(3)), 1);
});

test.each([
  ['box', new THREE.BoxGeometry(4, 4, 4, 2, 3, 4), 0],
  ['sphere', new THREE.SphereGeometry(2), 0],
  [
    'sphere that was turned and moved',
    new THREE.SphereGeometry(2).rotateZ(1).translate(300, 0, 0),
    300,
  ],
  ['sphere with no index', new THREE.SphereGeometry(2).toNonIndexed(), 0],
  ['cylinder', new THREE.CylinderGeometry(2, 1, 3, 17), 0],
  ['cone', new THREE.ConeGeometry(2, 3, 16, 3), 0],
  ['capsule', new THREE.CapsuleGeometry(1, 2, 6, 24), 0],
  ['torus', new THREE.TorusGeometry(3, 1), 3],
  ['knot', new THREE.TorusKnotGeometry(3, 0.5), 4.5],
  ['icosahedron', new THREE.IcosahedronGeometry(2, 3), 0],
])('a small box inside a %s intersects it, unless that is a surface', (_, geometry, x) => {
  const [outer, inner] = [mesh(geometry), box(0.1, x)];
  expect([intersects(outer, inner), intersects(inner, outer), distance(inner, outer)]).toEqual([
    true,
    true,
    0,
  ]);
  outer.material.side = THREE.BackSide;
  expect(intersects(outer, inner)).toBe(false);
  expect(intersects(setCollider(outer, { solid: true }), inner)).toBe(true);
  const level = setCollider(new THREE.Group().add(mesh(geometry)), { solid: false });
  expect([intersects(level, inner), intersects(level.children[0], inner)]).toEqual([false, false]);
});

test('open geometry is a surface, even with a narrow slit or far from its origin', () => {
  expect(intersects(mesh(new THREE.CylinderGeometry(2, 2, 3, 16, 1, true)), box(0.1))).toBe(false);
  expect(
    intersects(mesh(new THREE.SphereGeometry(2, 32, 16, 0, 2 * Math.PI - 1e-4)), box(0.1)),
  ).toBe(false);
  const far = mesh(new THREE.PlaneGeometry(2, 2).translate(1e7, 0, 0));
  expect(bounds(far).size).toEqual([2, 2, 0]);
});

test('an object is tested where it is now, whatever was rendered', () => {
  const [parent, child, probe] = [new THREE.Group(), box(1, 2), box(1, 0, 10)];
  parent.add(child).updateMatrixWorld();
  parent.rotation.z = Math.PI / 2;
  parent.scale.set(3, 1, 1);
  expectClose(distance(child, probe), 2);
  child.matrixAutoUpdate = parent.matrixAutoUpdate = false;
  parent.updateMatrixWorld();
  parent.matrix.makeTranslation(-2, 5, 0);
  expect(distance(child, probe)).toBe(4);
});

test('instances may be mirrored and unevenly scaled, and results name them', () => {
  const wedge = new THREE.BoxGeometry(1, 1, 1).translate(1, 0, 0);
  const many = new THREE.InstancedMesh(wedge, new THREE.MeshBasicMaterial(), 4);
  many.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 20, 0));
  many.setMatrixAt(1, new THREE.Matrix4().makeScale(-4, 1, 2));
  many.setMatrixAt(2, new THREE.Matrix4().makeScale(0, 0, 0).setPosition(-20, 0, 0));
  many.setMatrixAt(3, new THREE.Matrix4().makeTranslation(-20, 0, 0));
  many.count = 3;
  many.scale.setScalar(2);
  const found = closestPoints(many, box(1, -40));
  expect([found.distance, found.a.object, found.a.instanceId, found.a.point.x]).toEqual([
    27.5,
    many,
    1,
    -12,
  ]);
  expect([
    containsPoint(many, [-8, 0, 0]),
    containsPoint({ object: many, instanceId: 0 }, [-8, 0, 0]),
  ]).toEqual([true, false]);
});

test('a batch is read by instance, without those that are hidden or deleted', () => {
  const batch = new THREE.BatchedMesh(8, 2000, 6000, new THREE.MeshBasicMaterial());
  const [ball, cube] = [new THREE.SphereGeometry(1), new THREE.BoxGeometry(2, 2, 2)].map((each) =>
    batch.addGeometry(each),
  );
  const ids = [ball, cube, cube, cube].map((geometry, at) => {
    const id = batch.addInstance(geometry);
    batch.setMatrixAt(id, new THREE.Matrix4().makeTranslation(10 * at, 0, 0));
    return id;
  });
  batch.deleteInstance(ids[2]);
  batch.setVisibleAt(ids[3], false);
  const found = closestPoints(batch, box(1, 40));
  expect([found.distance, found.a.batchId, found.a.instanceId]).toEqual([28.5, ids[1], undefined]);
  expect(
    [
      [0, 0, 0],
      [0.9, 0.9, 0],
      [10.9, 0.9, 0],
    ].map((point) => containsPoint(batch, point)),
  ).toEqual([true, false, true]);
  batch.setGeometryIdAt(ids[0], cube);
  expect(containsPoint(batch, [0.9, 0.9, 0])).toBe(true);
});

test('interleaved, normalised, half-float and flat positions are read as drawn', () => {
  const corners = [
    [0, 0, 0],
    [1, 0, 0.5],
    [0, -1, 0],
  ];
  const attributes = [
    new THREE.InterleavedBufferAttribute(
      new THREE.InterleavedBuffer(
        new Float32Array(corners.flatMap((corner) => [7, ...corner, 7])),
        5,
      ),
      3,
      1,
    ),
    new THREE.BufferAttribute(new Int16Array(corners.flat().map((part) => 32767 * part)), 3, true),
    new THREE.BufferAttribute(new Int8Array(corners.flat().map((part) => 100 * part)), 3),
    new THREE.Float16BufferAttribute(corners.flat().map(THREE.DataUtils.toHalfFloat), 3),
  ];
  for (const attribute of attributes)
    expectBounds(mesh(new THREE.BufferGeometry().setAttribute('position', attribute)));
  const flat = new THREE.BufferGeometry().setAttribute(
    'position',
    new THREE.Float32BufferAttribute([0, 0, 2, 0, 0, 3], 2),
  );
  expect(bounds(mesh(flat)).size).toEqual([2, 3, 0]);
});

test('only the draw range counts, and only the groups where there are several materials', () => {
  const [cube, probe] = [box(2), box(1, 5)];
  cube.geometry.setDrawRange(6, 7);
  expect(distance(cube, probe)).toBe(5.5);
  expect([2, 3]).toContain(closestPoints(cube, probe).a.faceIndex);
  cube.geometry.setDrawRange(0, 0);
  expect([intersects(cube, probe), distance(cube, probe), bounds(cube)]).toEqual([
    false,
    Infinity,
    null,
  ]);
  cube.geometry.setDrawRange(0, Infinity);
  cube.geometry.groups.shift();
  expect(distance(cube, probe)).toBe(3.5);
  cube.material = Array(6).fill(cube.material);
  expectClose(distance(cube, probe), Math.hypot(3.5, 0.5));
  cube.geometry.addGroup(0, Infinity, 0);
  expect(containsPoint(cube, [0, 0, 0])).toBe(true);
});

test('edits are followed, as they open and close a mesh, and the buffers are never changed', () => {
  const ball = mesh(new THREE.SphereGeometry(1));
  const { position } = ball.geometry.attributes;
  const [original, index] = [position.array.slice(), ball.geometry.index.array.slice()];
  const edit = (change) => {
    position.array.set(original.map(change));
    position.needsUpdate = true;
    return containsPoint(ball, [0, 0.1, 0]);
  };
  const seam = 3 * 8 * 33;
  expect(containsPoint(ball, [0, 0.1, 0])).toBe(true);
  expect([position.array, ball.geometry.index.array]).toEqual([original, index]);
  expect([edit((part) => 3 * part), bounds(ball).top]).toEqual([true, 3]);
  expect(edit((part, at) => (at === seam + 2 ? 0.1 : part))).toBe(false);
  expect(edit((part, at) => (at === seam + 2 ? 0.2 : part))).toBe(false);
  expect([edit((part) => part), edit(() => 0), edit((part) => part)]).toEqual([true, false, true]);
  ball.geometry.index.array.fill(0, 30);
  ball.geometry.index.needsUpdate = true;
  expect(bounds(ball).bottom).toBeGreaterThan(0.9);
});

test.each([true, false])('morph targets count, relative: %s', (isRelative) => {
  const [random, geometry] = [seeded(5), new THREE.BoxGeometry()];
  geometry.morphAttributes.position = [0, 1].map(
    () => new THREE.Float32BufferAttribute(random.vector(2, 72), 3),
  );
  geometry.morphTargetsRelative = isRelative;
  const [one, other] = [mesh(geometry), mesh(geometry)];
  for (const influences of [
    [0.25, 0.5],
    [1, 0],
    [0, 0],
  ]) {
    one.morphTargetInfluences = influences;
    expectBounds(one);
    expect(bounds(other).size).toEqual([1, 1, 1]);
  }
  const many = new THREE.InstancedMesh(geometry, one.material, 2);
  one.morphTargetInfluences = [0.5, 0.25];
  [other, one].forEach((source, at) => many.setMorphAt(at, source));
  expect([0, 1].map((instanceId) => bounds({ object: many, instanceId }))).toEqual([
    bounds(other),
    bounds(one),
  ]);
});

test.each(['attached', 'detached'])('a skinned mesh is tested in its pose, %s', (mode) => {
  const geometry = new THREE.CylinderGeometry(0.3, 0.3, 4, 12, 8).translate(0, 2, 0);
  const shares = [...geometry.attributes.position.array]
    .filter((_, at) => at % 3 === 1)
    .map((y) => Math.min(Math.max(y - 1.5, 0), 1));
  geometry.setAttribute(
    'skinIndex',
    new THREE.Uint16BufferAttribute(
      shares.flatMap(() => [0, 1, 0, 0]),
      4,
    ),
  );
  geometry.setAttribute(
    'skinWeight',
    new THREE.Float32BufferAttribute(
      shares.flatMap((share) => [1 - share, share, 0, 0]),
      4,
    ),
  );
  const [arm, shoulder, elbow] = [
    new THREE.SkinnedMesh(geometry),
    new THREE.Bone(),
    new THREE.Bone(),
  ];
  elbow.position.y = 2;
  const figure = new THREE.Group().add(arm, shoulder.add(elbow));
  figure.updateMatrixWorld();
  arm.bindMode = mode;
  arm.bind(new THREE.Skeleton([shoulder, elbow]));
  expect([containsPoint(arm, [0, 3.5, 0]), containsPoint(arm, [1.5, 2, 0])]).toEqual([true, false]);
  elbow.rotation.z = -Math.PI / 2;
  expect([containsPoint(arm, [0, 3.5, 0]), containsPoint(arm, [1.5, 2, 0])]).toEqual([false, true]);
  figure.position.set(5, 1, 0);
  figure.rotation.x = 0.4;
  expectBounds(arm);
});

test('lines, coarse levels of detail and ignored objects are left out; invisible ones are not', () => {
  const [lod, hidden] = [new THREE.LOD().addLevel(box(1), 0).addLevel(box(9), 10), box(1, 0, 2)];
  hidden.visible = false;
  const group = new THREE.Group().add(
    lod,
    hidden,
    new THREE.Line(box(9).geometry),
    setCollider(box(9), { ignore: true }),
  );
  expect(bounds(group).size).toEqual([1, 3, 1]);
});

test('a fitted shape stands in for a mesh or a whole group', () => {
  const corner = [0.9, 0.9, 0.9];
  const holds = (shape, point) =>
    containsPoint(setCollider(mesh(new THREE.OctahedronGeometry(1)), { shape }), point);
  expect([
    holds('hull', [0.5, 0.5, 0.5]),
    holds('sphere', [0.5, 0.5, 0.5]),
    holds('sphere', corner),
    holds('capsule', [0, 1, 0]),
  ]).toEqual([false, true, false, true]);
  const pair = setCollider(new THREE.Group().add(box(1, -2), box(1, 2)), { shape: 'box' });
  pair.position.y = 10;
  expect(containsPoint(pair.clone(), [0, 10, 0])).toBe(true);
  expect(closestPoints(pair, box(1))).toMatchObject({
    distance: 9,
    a: { object: pair, faceIndex: undefined },
  });
  expect(containsPoint(setCollider(pair, {}), [0, 10, 0])).toBe(false);
});
