// A capsule walking in the dungeon, with steps and snapping down. Each answer is 1 on the ground.

import RAPIER from '@dimforge/rapier3d-compat';
import loadJolt from 'jolt-physics';
import { Character, Shape, World } from 'tangere';
import * as scene from 'tangere/three';
import { Mesh, Object3D } from 'three';
import { Random, model } from './inputs.js';
import { race } from './race.js';

/** @typedef {(step: import('three').Vector3, isFirst: boolean) => boolean} Walker */

const START = { x: 40, y: 11, z: 0 };
const STEP_HEIGHT = 0.36;

/** @param {import('./race.js').Setup} setup */
export async function character(setup) {
  const [geometry, random] = [model('dungeon.obj'), new Random()];
  if (geometry === undefined)
    return console.log('  skipped: it needs meshes/dungeon.obj in TANGERE_DATA');
  const [vertices, indices] = [
    new Float32Array(geometry.attributes.position.array),
    new Uint32Array(geometry.index?.array ?? []),
  ];
  const headings = Array.from({ length: 200 }, () =>
    random.direction().setY(0).setLength(0.1).setY(-0.05),
  );
  const steps = headings.flatMap((heading) => Array(50).fill(heading));

  const [world, hero, object] = [new World(), Character.capsule(0.4, 1.8), new Object3D()];
  world.insert(Shape.mesh(vertices, indices));
  const figure = new scene.Character(
    object,
    new scene.World().add(new Mesh(geometry), { static: true }),
  );
  /** @type {Record<string, Walker>} */
  const walkers = {
    tangere(step, isFirst) {
      if (isFirst) hero.setPosition(START);
      return hero.moveBy(world, step).grounded;
    },
    'tangere/three'(step, isFirst) {
      if (isFirst) object.position.copy(START);
      return figure.moveBy(step).grounded;
    },
    ...(setup.withPeers && {
      'Jolt (f32)': await jolt(vertices, indices),
      'Rapier (f32)': await rapier(vertices, indices),
    }),
  };
  const contenders = Object.entries(walkers).map(([name, walk]) => [
    name,
    (/** @type {number} */ at) => Number(walk(steps[at], at === 0)),
  ]);
  race(
    setup,
    {
      title: `one move among ${indices.length / 3} triangles, and the moves that end on the ground`,
      queries: steps.length,
      tolerance: Infinity,
    },
    Object.fromEntries(contenders),
  );
}

/**
 * @param {Float32Array} vertices
 * @param {Uint32Array} indices
 * @returns {Promise<Walker>}
 */
async function jolt(vertices, indices) {
  const Jolt = await loadJolt();
  const settings = new Jolt.JoltSettings();
  const [pairs, layers] = [
    new Jolt.ObjectLayerPairFilterTable(1),
    new Jolt.BroadPhaseLayerInterfaceTable(1, 1),
  ];
  pairs.EnableCollision(0, 0);
  layers.MapObjectToBroadPhaseLayer(0, new Jolt.BroadPhaseLayer(0));
  settings.mObjectLayerPairFilter = pairs;
  settings.mBroadPhaseLayerInterface = layers;
  settings.mObjectVsBroadPhaseLayerFilter = new Jolt.ObjectVsBroadPhaseLayerFilterTable(
    layers,
    1,
    pairs,
    1,
  );
  const engine = new Jolt.JoltInterface(settings);
  const system = engine.GetPhysicsSystem();

  const [points, triangles] = [new Jolt.VertexList(), new Jolt.IndexedTriangleList()];
  for (let at = 0; at < vertices.length; at += 3)
    points.push_back(new Jolt.Float3(vertices[at], vertices[at + 1], vertices[at + 2]));
  for (let at = 0; at < indices.length; at += 3)
    triangles.push_back(new Jolt.IndexedTriangle(indices[at], indices[at + 1], indices[at + 2], 0));
  const level = new Jolt.MeshShapeSettings(points, triangles, new Jolt.PhysicsMaterialList())
    .Create()
    .Get();
  const [start, upright] = [new Jolt.RVec3(START.x, START.y, START.z), new Jolt.Quat(0, 0, 0, 1)];
  const body = new Jolt.BodyCreationSettings(
    level,
    new Jolt.RVec3(0, 0, 0),
    upright,
    Jolt.EMotionType_Static,
    0,
  );
  system.GetBodyInterface().CreateAndAddBody(body, Jolt.EActivation_DontActivate);
  system.OptimizeBroadPhase();

  const [look, update] = [new Jolt.CharacterVirtualSettings(), new Jolt.ExtendedUpdateSettings()];
  look.mShape = new Jolt.CapsuleShape(0.5, 0.4);
  look.mMaxSlopeAngle = Math.PI / 4;
  update.mWalkStairsStepUp = new Jolt.Vec3(0, STEP_HEIGHT, 0);
  update.mStickToFloorStepDown = new Jolt.Vec3(0, -STEP_HEIGHT, 0);
  const hero = new Jolt.CharacterVirtual(look, start, upright, system);
  const [gravity, velocity, memory] = [
    new Jolt.Vec3(0, -9.81, 0),
    new Jolt.Vec3(0, 0, 0),
    engine.GetTempAllocator(),
  ];
  const broad = new Jolt.DefaultBroadPhaseLayerFilter(engine.GetObjectVsBroadPhaseLayerFilter(), 0);
  const [narrow, bodies, shapes] = [
    new Jolt.DefaultObjectLayerFilter(pairs, 0),
    new Jolt.BodyFilter(),
    new Jolt.ShapeFilter(),
  ];
  return ({ x, y, z }, isFirst) => {
    if (isFirst) hero.SetPosition(start);
    velocity.Set(60 * x, 60 * y, 60 * z);
    hero.SetLinearVelocity(velocity);
    hero.ExtendedUpdate(1 / 60, gravity, update, broad, narrow, bodies, shapes, memory);
    return hero.GetPosition().GetY() > -Infinity && hero.IsSupported();
  };
}

/**
 * @param {Float32Array} vertices
 * @param {Uint32Array} indices
 * @returns {Promise<Walker>}
 */
async function rapier(vertices, indices) {
  await RAPIER.init();
  const world = new RAPIER.World({ x: 0, y: 0, z: 0 });
  world.createCollider(RAPIER.ColliderDesc.trimesh(vertices, indices));
  const [capsule, controller] = [
    world.createCollider(RAPIER.ColliderDesc.capsule(0.5, 0.4)),
    world.createCharacterController(0.01),
  ];
  controller.enableAutostep(STEP_HEIGHT, 0.1, false);
  controller.enableSnapToGround(STEP_HEIGHT);
  world.step();
  let position = START;
  return (step, isFirst) => {
    if (isFirst) position = START;
    capsule.setTranslation(position);
    controller.computeColliderMovement(capsule, step);
    const { x, y, z } = controller.computedMovement();
    position = { x: position.x + x, y: position.y + y, z: position.z + z };
    return controller.computedGrounded();
  };
}
