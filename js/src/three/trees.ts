// The shapes of geometries: built on first use, refitted on change, and freed with the geometry.

import type { BufferGeometry, Mesh } from 'three';
import { begin, wasm } from '../bridge.js';
import { putBuffer } from '../buffers.js';
import { put } from '../put.js';
import { Shape } from '../shape.js';
import { type Drawn, readDrawn, watchDrawn } from './drawn.js';
import { type Deformation, deformationOf, readVertices, watchVertices } from './vertices.js';
import { Watch } from './watch.js';

/** What is made of a geometry. `solid` falls back to a surface where it is open. */
export type Form = 'solid' | 'surface' | 'box' | 'sphere' | 'capsule' | 'hull';

const FORMS: readonly Form[] = ['solid', 'surface', 'box', 'sphere', 'capsule', 'hull'];

/** A shape, with the way back from its triangles to the geometry's faces. */
export interface Tree {
  readonly shape: Shape;
  /** `undefined` for a fitted shape. */
  readonly drawn: Drawn | undefined;
}

export function fit(form: Form, vertices: ArrayLike<number>): Shape {
  if (form === 'box') return Shape.fitCuboid(vertices);
  if (form === 'sphere') return Shape.fitSphere(vertices);
  return form === 'capsule' ? Shape.fitCapsule(vertices) : Shape.convexHull(vertices);
}

/** One form of one part of a geometry, in one deformation at a time. */
class Cached {
  private tree: Tree | undefined;
  private readonly triangles = new Watch();
  private readonly vertices = new Watch();
  private drawn: Drawn | undefined;

  current(
    mesh: Mesh,
    form: Form,
    batched: number,
    deformation: Deformation | undefined,
  ): Tree | undefined {
    watchDrawn(this.triangles, mesh, batched);
    watchVertices(this.vertices, mesh, deformation);
    if (this.triangles.hasChanged || this.vertices.hasChanged) this.renew(mesh, form, deformation);
    return this.tree;
  }

  dispose(): void {
    this.tree?.shape.dispose();
  }

  private renew(mesh: Mesh, form: Form, deformation: Deformation | undefined): void {
    const before = this.drawn;
    const drawn =
      before && !this.triangles.hasChanged ? before : readDrawn(this.triangles, mesh.geometry);
    const vertices = readVertices(mesh, drawn.vertices, deformation);
    const refits =
      before && areEqual(before.triangles, drawn.triangles) ? this.tree?.shape : undefined;
    const tree = vertices.length === 0 ? undefined : build(form, vertices, drawn, refits);
    this.dispose();
    [this.tree, this.drawn] = [tree, drawn];
    this.triangles.hasChanged = this.vertices.hasChanged = false;
  }
}

function areEqual(a: Uint32Array, b: Uint32Array): boolean {
  return a === b || (a.length === b.length && a.every((value, at) => value === b[at]));
}

function build(form: Form, vertices: Float64Array, drawn: Drawn, before: Shape | undefined): Tree {
  if (form === 'surface') {
    return {
      shape: before?.withVertices(vertices) ?? Shape.mesh(vertices, drawn.triangles),
      drawn,
    };
  }
  if (form !== 'solid') return { shape: fit(form, vertices), drawn: undefined };
  begin();
  put(Number(before !== undefined));
  before?.handle.put();
  putBuffer(vertices);
  putBuffer(drawn.triangles);
  return { shape: Shape.made(wasm.shape_of_scene), drawn };
}

type Shelf = Map<number, Cached>;

/** All that is cached for one geometry. */
class Cache {
  readonly shared: Shelf = new Map();
  /** A skinned or morphed mesh has its own, which must not outlive it. */
  private readonly own = new WeakMap<Mesh, Shelf>();
  private owned: WeakRef<Shelf>[] = [];
  private pruneAt = 16;

  shelfOf(mesh: Mesh): Shelf {
    let shelf = this.own.get(mesh);
    if (shelf !== undefined) return shelf;
    this.own.set(mesh, (shelf = new Map<number, Cached>()));
    if (this.owned.push(new WeakRef(shelf)) > this.pruneAt) {
      this.owned = this.owned.filter((each) => each.deref() !== undefined);
      this.pruneAt += this.owned.length;
    }
    return shelf;
  }

  dispose(): void {
    for (const shelf of [this.shared, ...this.owned.map((each) => each.deref())]) {
      for (const cached of shelf?.values() ?? []) cached.dispose();
    }
  }
}

const caches = new WeakMap<BufferGeometry, Cache>();

function forget({ target }: { target: BufferGeometry }): void {
  target.removeEventListener('dispose', forget);
  caches.get(target)?.dispose();
  caches.delete(target);
}

/**
 * The tree of a mesh as it is now, unless it has no triangles.
 *
 * @param instance Of an `InstancedMesh`, or −1.
 * @param batched A geometry's id in a `BatchedMesh`, or −1.
 */
export function treeOf(
  mesh: Mesh,
  form: Form,
  instance: number,
  batched: number,
): Tree | undefined {
  const { geometry } = mesh;
  if (!('position' in geometry.attributes)) return undefined;
  let cache = caches.get(geometry);
  if (cache === undefined) {
    caches.set(geometry, (cache = new Cache()));
    geometry.addEventListener('dispose', forget);
  }
  const deformation = batched < 0 ? deformationOf(mesh, instance) : undefined;
  const shelf = deformation === undefined ? cache.shared : cache.shelfOf(mesh);
  const part = batched >= 0 ? batched : deformation === undefined ? -1 : instance;
  const key =
    2 * (FORMS.length * (part + 1) + FORMS.indexOf(form)) + Number(Array.isArray(mesh.material));
  let cached = shelf.get(key);
  if (cached === undefined) shelf.set(key, (cached = new Cached()));
  return cached.current(mesh, form, batched, deformation);
}
