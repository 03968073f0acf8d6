// What is drawn: the whole model with a dot on each finding, or one finding picked out.

import { Camera, centerOf, radiusOf } from './camera.js';
import { Painter } from './painter.js';

/** @import { Drawing } from './painter.js' */
/** @import { Finding, Point, Scene } from './scene.js' */
/** @typedef {{ faces: Drawing, edges: Drawing | undefined }} Highlight */

/** Muted, so that the dots stand out, and many, so that neighbours differ. */
const PART_COLORS = ['#9db4d6', '#c9b99b', '#9cc5b4', '#c2a6bd', '#b9c2cc', '#8fb7c4', '#bfc49a'];

/** A finding that is a single point is shown with a view of this share of the smaller part. */
const LEAST_VIEW = 0.8;

/** @type {(hex: string, opacity?: number) => number[]} */
const rgba = (hex, opacity = 1) => [
  ...[1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255),
  opacity,
];

/** @type {(name: string, opacity?: number) => number[]} */
const themed = (name, opacity) =>
  rgba(getComputedStyle(document.documentElement).getPropertyValue(`--${name}`), opacity);

/** @type {(point: Point) => number[]} */
const movedTo = (point) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, ...point, 1];

export class Stage {
  #scene;
  #canvas;
  #painter;
  #camera;
  #meshes;
  #showsOthers = true;
  #isDue = false;
  /** @type {Map<string, Drawing>} */
  #dots = new Map();
  /** @type {{ finding: Finding, highlights: Highlight[], lines: Drawing, dots: Drawing } | undefined} */
  #picked;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Scene} scene
   */
  constructor(canvas, scene) {
    this.#scene = scene;
    this.#canvas = canvas;
    this.#painter = new Painter(canvas);
    this.#meshes = scene.meshes.map((mesh) =>
      this.#painter.upload(scene.floats(mesh.vertices), scene.ids(mesh.corners)),
    );
    const redraw = this.#redraw.bind(this);
    this.#camera = new Camera(canvas, scene.bounds, redraw);
    new ResizeObserver(redraw).observe(canvas);
  }

  /** @param {Finding[]} findings Those that get a dot in the view of the whole model. */
  mark(findings) {
    const center = centerOf(this.#scene.bounds);
    for (const drawing of this.#dots.values()) this.#painter.free(drawing);
    this.#dots.clear();
    for (const kind of new Set(findings.map((finding) => finding.kind))) {
      const points = findings
        .filter((finding) => finding.kind === kind)
        .flatMap(({ point }) => point);
      this.#dots.set(
        kind,
        this.#painter.upload(Float32Array.from(points, (value, at) => value - center[at % 3])),
      );
    }
    this.#redraw();
  }

  /** @param {boolean} showsOthers */
  showOthers(showsOthers) {
    this.#showsOthers = showsOthers;
    this.#redraw();
  }

  /** @param {Finding | undefined} finding Flies to it, or back to the whole model. */
  pick(finding) {
    const [scene, painter] = [this.#scene, this.#painter];
    if (this.#picked) {
      const { highlights, lines, dots } = this.#picked;
      for (const drawing of [
        lines,
        dots,
        ...highlights.flatMap(({ faces, edges }) => [faces, edges]),
      ]) {
        if (drawing && !this.#meshes.includes(drawing)) painter.free(drawing);
      }
    }
    this.#picked = finding && {
      finding,
      highlights: [0, 1].map((side) => this.#highlight(finding, side)),
      lines: painter.upload(scene.floats(finding.lines)),
      dots: painter.upload(
        finding.kind === 'clearance' ? scene.floats(finding.lines) : new Float32Array(3),
      ),
    };
    const { bounds } = finding ?? scene;
    const sizes = finding?.parts.map((part) => radiusOf(scene.parts[part].bounds)) ?? [0];
    const radius = Math.max(
      radiusOf(bounds) * (finding ? 1.5 : 1),
      LEAST_VIEW * Math.min(...sizes),
    );
    this.#camera.flyTo(centerOf(bounds), radius);
  }

  /**
   * @param {Finding} finding
   * @param {number} side
   * @returns {Highlight}
   */
  #highlight(finding, side) {
    const scene = this.#scene;
    const { mesh } = scene.parts[finding.parts[side]];
    if (finding.kind === 'inside' && side === 0)
      return { faces: this.#meshes[mesh], edges: undefined };
    const [vertices, corners] = [
      scene.floats(scene.meshes[mesh].vertices),
      scene.ids(scene.meshes[mesh].corners),
    ];
    const ids = scene.ids(finding.triangles[side]);
    const points = new Float32Array(9 * ids.length).map((_, at) => {
      const corner = corners[3 * ids[Math.floor(at / 9)] + (Math.floor(at / 3) % 3)];
      return vertices[3 * corner + (at % 3)];
    });
    const sides = new Uint32Array(6 * ids.length).map(
      (_, at) => 3 * Math.floor(at / 6) + ((((at % 6) + 1) >> 1) % 3),
    );
    return { faces: this.#painter.upload(points), edges: this.#painter.upload(points, sides) };
  }

  #redraw() {
    if (this.#isDue) return;
    this.#isDue = true;
    this.#canvas.ariaBusy = 'true';
    requestAnimationFrame(() => {
      const isFlying = this.#camera.advance();
      this.#painter.begin(this.#camera);
      if (this.#picked) this.#drawPicked();
      else this.#drawWhole();
      this.#isDue = false;
      this.#canvas.ariaBusy = 'false';
      if (isFlying) this.#redraw();
    });
  }

  #drawWhole() {
    const colors = PART_COLORS.map((color) => rgba(color));
    this.#scene.parts.forEach(({ mesh, matrix }, index) => {
      this.#painter.draw(this.#meshes[mesh], matrix, 'surface', colors[index % colors.length]);
    });
    for (const [kind, dots] of this.#dots) {
      this.#painter.draw(dots, movedTo(centerOf(this.#scene.bounds)), 'dots', themed(kind), {
        onTop: true,
      });
    }
  }

  #drawPicked() {
    if (!this.#picked) return;
    const [painter, { parts }] = [this.#painter, this.#scene];
    const { finding, highlights, lines, dots } = this.#picked;
    const ghost = themed('faint', 0.02);
    parts.forEach(({ mesh, matrix }, index) => {
      if (this.#showsOthers && !finding.parts.includes(index))
        painter.draw(this.#meshes[mesh], matrix, 'ghost', ghost);
    });
    const sides = ['first', 'second'].map((name, side) => ({
      name,
      ...parts[finding.parts[side]],
      ...highlights[side],
    }));
    for (const { name, mesh, matrix } of finding.kind === 'self' ? sides.slice(0, 1) : sides) {
      painter.draw(
        this.#meshes[mesh],
        matrix,
        'ghost',
        themed(finding.kind === 'self' ? 'text' : name, 0.07),
      );
    }
    sides.forEach(({ name, faces, matrix }, side) => {
      painter.draw(faces, matrix, 'surface', themed(name), { layer: 1 - side });
    });
    for (const { edges, matrix } of sides) {
      if (edges) painter.draw(edges, matrix, 'lines', [0, 0, 0, 0.3]);
    }
    const place = movedTo(finding.point);
    painter.draw(lines, place, 'lines', [1, 1, 1, 0.35], { onTop: true });
    painter.draw(lines, place, 'lines', [1, 1, 1, 1], {
      thick: true,
      onTop: finding.kind === 'clearance',
    });
    painter.draw(dots, place, 'dots', themed(finding.kind), { onTop: true });
  }
}
