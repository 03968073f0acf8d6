import { Aabb, Character, Pose, Shape, World, batch, init } from 'tangere';
import { expect, test } from 'vitest';
import { CUBE, expectClose, seeded } from './support/helpers.js';

await init();

const at = (x, y, z) => Pose.fromTranslation([x, y, z]);
const cube = Shape.solid(CUBE.vertices, CUBE.triangles);

test('every kind of shape reaches as high as it should', () => {
  const tops = [
    [Shape.mesh(new Float32Array(CUBE.vertices), new Uint16Array(CUBE.triangles)), 0.5],
    [
      Shape.mesh([
        [-1, 2, -1],
        [1, 2, -1],
        [0, 2, 1],
      ]),
      2,
    ],
    [cube.withVertices(CUBE.vertices.map((part) => 3 * part)), 1.5],
    [Shape.heightfield([1, 1, 1, 1], [2, 2], [4, 4]), 1],
    [Shape.point([0, 3, 0]), 3],
    [Shape.segment([0, 0, 0], [0, 4, 0]), 4],
    [Shape.triangle([0, 5, 0], [1, 0, 0], [0, 0, 1]), 5],
    [Shape.sphere(2), 2],
    [Shape.cuboid([1, 3, 1]).rounded(0.25), 1.75],
    [Shape.capsule(0.5, 3), 1.5],
    [Shape.cylinder(1, 5), 2.5],
    [Shape.cone(1, 7), 3.5],
    [Shape.halfSpace([0, 1, 0]), 0],
    [Shape.convexHull(CUBE.vertices), 0.5],
    [Shape.fitCuboid(CUBE.vertices), 0.5],
    [Shape.fitSphere(CUBE.vertices), Math.sqrt(0.75)],
    [
      Shape.fitCapsule([
        [0, -2, 0],
        [0, 2, 0],
        [1, 0, 0],
        [-1, 0, 0],
      ]),
      2,
    ],
    [
      Shape.compound([
        [cube, at(0, 6, 0)],
        [cube, Pose.IDENTITY],
      ]),
      6.5,
    ],
  ];
  const probe = Shape.sphere(1).at(at(0, 10, 0));
  for (const [shape, top] of tops) expectClose(shape.at().distance(probe), 9 - top, 1e-6);
  const holed = Shape.heightfield([0, 0, 0, 0, 0, 0], [3, 2], [2, 1], [true, false]).at();
  expect(
    [-0.5, 0.5].map((x) => holed.intersectsRay({ origin: [x, 1, 0], direction: [0, -1, 0] })),
  ).toEqual([false, true]);
});

test('a shape says what it is', () => {
  expect([cube.isSolid, cube.triangleCount, cube.pieceCount]).toEqual([true, 12, 0]);
  expect([
    Shape.cuboid([1, 1, 1]).corners().length,
    Shape.cuboid([1, 1, 1]).edges().length,
  ]).toEqual([24, 24]);
  const crossed = Shape.mesh([0, 0, 0, 4, 0, 0, 0, 4, 0, 1, 1, -1, 1, 1, 1, 3, 1, 1]);
  expect([...crossed.selfIntersections()]).toEqual([0, 1]);
  expect([crossed, cube, Shape.sphere(1)].map((shape) => shape.openEdgeCount())).toEqual([
    6,
    0,
    null,
  ]);
});

test('every query gives its closed form', () => {
  const [here, ball] = [cube.at(), Shape.sphere(0.5)];
  const [far, sunk] = [ball.at(at(3, 0, 0)), ball.at(at(0.75, 0.125, 0))];
  expect(cube.at(at(1, 2, 3)).bounds()).toEqual(Aabb.fromCenterSize([1, 2, 3], [1, 1, 1]));
  expect([cube.at(at(1, 0, 0)).triangleAt(0).a, here.triangleAt(12)]).toEqual([
    [0.5, -0.5, -0.5],
    null,
  ]);
  expect([
    here.intersects(far),
    here.isWithin(far, 2),
    here.isWithin(far, 1.9),
    here.contact(far),
  ]).toEqual([false, true, false, null]);
  expectClose(here.closestPoints(far).points.flat(), [0.5, 0, 0, 2.5, 0, 0]);
  expect(here.contact(sunk)).toMatchObject({ depth: 0.25, normal: [1, 0, 0] });
  const box = Shape.cuboid([1, 1, 1]);
  const [manifold] = box.at().manifolds(box.at(at(0.25, 1.125, 0)), 0.25);
  expect([manifold.normal, manifold.points.map(({ depth }) => depth)]).toEqual([
    [0, 1, 0],
    Array(4).fill(-0.125),
  ]);
  expect(far.sweep([-4, 0, 0], here)).toMatchObject({ fraction: 0.5, normal: [1, 0, 0] });
  expectClose(far.sweepTo(at(-1, 0, 0), here).fraction, 0.5, 1e-6);
  const blade = Shape.triangle([0, 0.25, 0], [2, 0.25, -0.125], [2, 0.25, 0.125]).at();
  expect([...here.trianglePairs(blade)]).toEqual([11, 0]);
  expectClose(here.intersectionSegments(blade)[0].points.flat().map(Math.abs), [
    0.5,
    0.25,
    1 / 32,
    0.5,
    0.25,
    1 / 32,
  ]);
  const ray = { origin: [-2, 0.25, 0], direction: [1, 0, 0] };
  expect(here.castRay(ray)).toMatchObject({
    t: 1.5,
    normal: [-1, 0, 0],
    frontFace: true,
    piece: undefined,
  });
  expect(here.castRayAll(ray).map(({ t }) => t)).toEqual([1.5, 2.5]);
  expect([
    here.containsPoint([0, 0, 0]),
    here.signedDistance([0.25, 0, 0]),
    here.closestPoint([0, 3, 0]).distance,
  ]).toEqual([true, -0.25, 2.5]);
});

test('batches on a shape give what single calls give', () => {
  const random = seeded(3);
  const shape = Shape.compound([
    [cube, at(0, 0, 0)],
    [cube, at(1, 1, 0)],
  ]).at(Pose.fromAxisAngle([1, 2, 3], 1));
  const [points, rays] = [3, 6].map((width) =>
    Array.from({ length: 300 }, () => random.vector(1.5, width)),
  );
  expect([...batch.containsPoints(shape, points)]).toEqual(
    points.map((point) => Number(shape.containsPoint(point))),
  );
  expect([...batch.signedDistances(shape, points)]).toEqual(
    points.map((point) => shape.signedDistance(point)),
  );
  const [nearest, closest] = [
    batch.closestToPoints(shape, points),
    points.map((point) => shape.closestPoint(point)),
  ];
  expect([...nearest.points]).toEqual(closest.flatMap(({ point }) => point));
  expect([...nearest.triangles]).toEqual(closest.map(({ triangle }) => triangle ?? -1));
  const options = { maxT: 1, frontFacesOnly: true };
  const singly = rays.map((row) =>
    shape.castRay({ origin: row.slice(0, 3), direction: row.slice(3), ...options }),
  );
  const hits = batch.castRays(shape, rays, options);
  expect([...hits.normals]).toEqual(singly.flatMap((hit) => hit?.normal ?? [0, 0, 0]));
  expect([...hits.pieces]).toEqual(singly.map((hit) => hit?.piece ?? -1));
  expect([...batch.intersectsRays(shape, rays, options)]).toEqual(
    singly.map((hit) => Number(hit !== null)),
  );
});

test('a world finds the pairs that brute force finds, and its events add up to them', () => {
  const [random, world, touching] = [seeded(4), new World(), new Set()];
  const key = (pair) =>
    pair
      .map((body) => body.user)
      .sort()
      .join();
  let made = 0;
  for (let frame = 0; frame < 30; frame++) {
    for (const body of world.bodies()) if (random() < 0.1) world.remove(body);
    while (world.size < 40) world.insert(Shape.sphere(0.5), at(...random.vector(2))).user = made++;
    const moved = world.bodies().filter(() => random() < 0.5);
    world.update(
      moved,
      moved.map(() => at(...random.vector(2)).elements),
    );
    for (const { kind, bodies } of world.events()) {
      expect(touching.has(key(bodies))).toBe(kind === 'stopped');
      touching[kind === 'started' ? 'add' : 'delete'](key(bodies));
    }
    const all = world
      .bodies()
      .flatMap((a, index, list) => list.slice(index + 1).map((b) => [a, b]));
    const gap = ([a, b]) =>
      Math.hypot(...a.pose.translation.map((part, axis) => part - b.pose.translation[axis]));
    const expected = all
      .filter((pair) => gap(pair) <= 1)
      .map(key)
      .sort();
    expect(world.collisions().map(key).sort()).toEqual(expected);
    expect([...touching].sort()).toEqual(expected);
  }
});

test("a world's queries see changes at once, through a filter", () => {
  const [world, ball] = [new World(), Shape.sphere(1)];
  const [near, far] = [world.insert(ball, at(3, 0, 0), { layer: 1 << 31 }), world.insert(cube)];
  world.setPose(far, at(9, 0, 0));
  const ray = { origin: [0, 0, 0], direction: [1, 0, 0] };
  expect(world.castRay(ray)).toMatchObject({ body: near, t: 2 });
  expect(world.castRay(ray, { mask: ~(1 << 31) }).body).toBe(far);
  expect(world.sweep(near, [9, 0, 0], { except: near })).toMatchObject({
    body: far,
    fraction: 0.5,
  });
  world.setOptions(near, { sensor: true });
  expect([
    near.options.layer,
    world.closestPoint([0, 0, 0]).distance,
    world.closestPoint([0, 0, 0], { sensors: true }).distance,
  ]).toEqual([2 ** 31, 8.5, 2]);
  world.setShape(far, Shape.sphere(2));
  expect(world.intersecting(ball.at(at(6, 0, 0)))).toEqual([far]);
  expect(world.intersectingAabb({ min: [0, 0, 0], max: [7, 1, 1] })).toEqual([far]);
  expect([world.containingPoint([7, 0, 0]), near.distance(far)]).toEqual([[far], 3]);
});

test('a character slides along a wall, and crouches under a beam', () => {
  const world = new World();
  const floor = world.insert(Shape.halfSpace([0, 1, 0]));
  const wall = world.insert(Shape.cuboid([0.1, 4, 40]), at(2, 2, 0));
  const hero = Character.capsule(0.4, 1.8);
  hero.setPosition([0, 1, 0]);
  hero.setOptions({ ownBody: world.insert(Shape.capsule(0.4, 1.8), hero.pose), skin: 0.02 });
  const step = hero.moveBy(world, [5, -0.2, 5]);
  expect([step.grounded, step.ground.body, step.hits[0].body]).toEqual([true, floor, wall]);
  expectClose(step.position, [1.53, 0.92, 5], 0.005);
  expect(hero.setHeight(world, 1)).toBe(true);
  world.insert(Shape.cuboid([4, 0.2, 4]), at(0, 1.4, 5));
  expect([hero.setHeight(world, 1.8), hero.height, hero.options.stepHeight]).toEqual([
    false,
    1,
    0.36,
  ]);
});
