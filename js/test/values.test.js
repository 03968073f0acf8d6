import { Aabb, Pose, Triangle, batch, init } from 'tangere';
import { Box3, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { dataFile, expectClose, seeded } from './support/helpers.js';

await init();

const triangleOf = (numbers) =>
  new Triangle(numbers.slice(0, 3), numbers.slice(3, 6), numbers.slice(6, 9));

for (const [file, single, many] of [
  ['triangle_triangle', (a, rest) => a.intersects(triangleOf(rest)), batch.trianglesIntersect],
  ['point_triangle', (a, rest) => a.containsPoint(rest), batch.trianglesContainPoints],
]) {
  const text = dataFile(`vectors/${file}.txt`);
  test.skipIf(!text)(`the stored ${file} cases get their exact answers`, () => {
    const lines = text.split('\n').filter((line) => line.trim() && !line.startsWith('#'));
    const cases = lines.map((line) => line.trim().split(/\s+/).slice(1).map(Number));
    expect(cases.length).toBeGreaterThan(1000);
    const expected = cases.map(([answer]) => answer);
    expect(cases.map((row) => Number(single(triangleOf(row.slice(1)), row.slice(10))))).toEqual(
      expected,
    );
    const sides = [cases.map((row) => row.slice(1, 10)), cases.map((row) => row.slice(10))];
    expect([...many(...sides)]).toEqual(expected);
  });
}

test('poses agree with the matrices of Three.js', () => {
  const random = seeded(1);
  for (let round = 0; round < 50; round++) {
    const [translation, scale, point] = [0, 1, 2].map(() => new Vector3(...random.vector(3)));
    const [axis, angle] = [new Vector3(...random.vector()), random(-3, 3)];
    const rotation = new Quaternion().setFromAxisAngle(axis.clone().normalize(), angle);
    const matrix = new Matrix4().compose(translation, rotation, scale);
    const pose = Pose.from(translation, rotation).withScale(scale);
    expectClose(pose.elements, matrix.elements);
    expectClose(
      Pose.fromTranslation(translation).multiply(Pose.fromAxisAngle(axis, angle)).withScale(scale)
        .elements,
      matrix.elements,
    );
    expectClose(pose.transformPoint(point), point.clone().applyMatrix4(matrix));
    expectClose(pose.inverse().multiply(matrix).elements, Pose.IDENTITY.elements);
  }
  const halfway = Pose.IDENTITY.interpolate(
    Pose.fromAxisAngle([0, 1, 0], 1).withTranslation([4, 0, 0]),
    0.5,
  );
  expectClose(halfway.elements, new Matrix4().makeRotationY(0.5).setPosition(2, 0, 0).elements);
  expect(Pose.IDENTITY.withScale([1, 0, 1]).inverse()).toBeNull();
});

test('a box has six faces, and says which was hit', () => {
  const box = Aabb.fromCenterSize([1, 2, 3], [2, 4, 6]);
  expect([box.top, box.bottom, box.front, box.back, box.left, box.right]).toEqual([
    4, 0, 6, 0, 0, 2,
  ]);
  expect([box.center, box.size]).toEqual([
    [1, 2, 3],
    [2, 4, 6],
  ]);
  const centers = {
    top: [1, 4.25, 3],
    bottom: [1, -0.25, 3],
    front: [1, 2, 6.25],
    back: [1, 2, -0.25],
    left: [-0.25, 2, 3],
    right: [2.25, 2, 3],
  };
  for (const [face, center] of Object.entries(centers)) {
    const contact = box.contact(Aabb.fromCenterSize(center, [1, 1, 1]));
    const normal = center.map((part, axis) => Math.sign(part - box.center[axis]));
    expect(contact).toEqual({ face, depth: 0.25, normal, push: normal.map((part) => part / 4) });
  }
  const touching = new Box3(new Vector3(2, 0, 0), new Vector3(5, 1, 1));
  expect([box.intersects(touching), box.contains(touching), box.containsPoint([2, 4, 6])]).toEqual([
    true,
    false,
    true,
  ]);
  expect(box.intersection(touching)).toEqual(Aabb.fromCorners([2, 1, 1], [2, 0, 0]));
  expect(box.union(touching)).toEqual(
    Aabb.fromPoints([
      [0, 4, 0],
      [5, 0, 6],
    ]),
  );
  expect(box.distance(Aabb.fromCorners([5, 8, 0], [6, 9, 1]))).toBe(5);
  expect(box.castRay({ origin: [1, 10, 3], direction: [0, -2, 0] })).toMatchObject({
    t: 3,
    normal: [0, 1, 0],
  });
  expect(Aabb.fromPoints([])).toBeNull();
});

test('a triangle answers every question', () => {
  const flat = new Triangle([0, 0, 0], [4, 0, 0], [0, 4, 0]);
  const upright = new Triangle([1, 1, -1], [1, 1, 1], [3, 1, 1]);
  expect([flat.area(), flat.normal(), flat.bounds().max]).toEqual([8, [0, 0, 1], [4, 4, 0]]);
  expect(flat.intersection(upright)).toEqual({
    kind: 'segment',
    points: [
      [1, 1, 0],
      [2, 1, 0],
    ],
  });
  expect(flat.intersection(flat).kind).toBe('polygon');
  const above = new Triangle([1, 1, 2], [1, 1, 3], [2, 1, 3]);
  expect([flat.intersection(above), flat.distance(above)]).toEqual([null, 2]);
  expect(flat.closestPoints(above).points).toEqual([
    [1, 1, 0],
    [1, 1, 2],
  ]);
  expect(flat.closestPoint([7, -4, 0])).toMatchObject({ point: [4, 0, 0], distance: 5 });
  expect([
    flat.intersectsSegment([1, 1, 1], [1, 1, 0]),
    flat.intersectsSegment([1, 1, 1], [1, 1, 1e-30]),
  ]).toEqual([true, false]);
  const ray = { origin: [1, 1, -2], direction: [0, 0, 1] };
  expect(flat.castRay(ray)).toMatchObject({ t: 2, frontFace: false });
  expect([
    flat.castRay({ ...ray, frontFacesOnly: true }),
    flat.castRay({ ...ray, maxT: 1 }),
  ]).toEqual([null, null]);
});

test('batches give what single calls give, from any layout', () => {
  const [random, count] = [seeded(2), 200];
  const rows = (width) =>
    Array.from({ length: count }, () => random.vector(1, width).map(Math.fround));
  const [boxes, others, triangles, points, rays] = [6, 6, 9, 3, 6].map(rows);
  const boxOf = (row) => Aabb.fromCorners(row.slice(0, 3), row.slice(3));
  const rayOf = (row) => ({ origin: row.slice(0, 3), direction: row.slice(3) });
  const interleaved = {
    array: new Float32Array(points.flatMap((point) => [9, ...point, 9])),
    stride: 5,
    offset: 1,
  };
  const same = (got, each) => {
    const expected = Array.from({ length: count }, (_, at) => Number(each(at)));
    expect([...got]).toEqual(expected);
    expect(new Set(expected).size).toBeGreaterThan(1);
  };
  same(batch.boxesIntersect(new Float32Array(boxes.flat()), others), (at) =>
    boxOf(boxes[at]).intersects(boxOf(others[at])),
  );
  same(batch.boxesIntersect(boxOf(boxes[0]), others), (at) =>
    boxOf(boxes[0]).intersects(boxOf(others[at])),
  );
  same(batch.boxesContainPoints(boxes, interleaved), (at) =>
    boxOf(boxes[at]).containsPoint(points[at]),
  );
  same(batch.boxesContainPoints(boxes, [0, 0, 0]), (at) =>
    boxOf(boxes[at]).containsPoint([0, 0, 0]),
  );
  same(
    batch.boxesCastRays(boxes, rays).t,
    (at) => boxOf(boxes[at]).castRay(rayOf(rays[at]))?.t ?? Infinity,
  );
  same(batch.trianglesIntersect(triangles, triangleOf(triangles[0])), (at) =>
    triangleOf(triangles[at]).intersects(triangleOf(triangles[0])),
  );
  same(
    batch.trianglesCastRays(triangles, rays).t,
    (at) => triangleOf(triangles[at]).castRay(rayOf(rays[at]))?.t ?? Infinity,
  );
  expect(batch.trianglesIntersect([], [])).toHaveLength(0);
});
