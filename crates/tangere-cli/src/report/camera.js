// A camera that circles a target, is steered by pointers, and can fly to a box.

/** @import { Bounds, Point } from './scene.js' */
/** @typedef {{ target: Point, distance: number }} Aim */

const HALF_VIEW_TANGENT = Math.tan(Math.PI / 10);
const FLIGHT_MILLISECONDS = 550;
const RADIANS_A_PIXEL = 0.006;

/** @type {(coordinate: (axis: number) => number) => Point} */
export const pointOf = (coordinate) => [coordinate(0), coordinate(1), coordinate(2)];

/** @type {(bounds: Bounds) => Point} */
export const centerOf = ([low, high]) => pointOf((axis) => (low[axis] + high[axis]) / 2);

/** @type {(bounds: Bounds) => number} */
export const radiusOf = ([low, high]) =>
  Math.hypot(...pointOf((axis) => high[axis] - low[axis])) / 2;

export class Camera {
  /** @type {Aim} */
  aim;
  #yaw = 0.6;
  #pitch = 0.45;
  /** @type {{ from: Aim, to: Aim, start: number } | undefined} */
  #flight;
  #canvas;
  #bounds;
  #changed;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Bounds} bounds Of all that is drawn.
   * @param {() => void} changed
   */
  constructor(canvas, bounds, changed) {
    this.#canvas = canvas;
    this.#bounds = bounds;
    this.#changed = changed;
    this.aim = this.#framing(centerOf(bounds), radiusOf(bounds));
    this.#listen();
  }

  /**
   * @param {Point} center
   * @param {number} radius
   */
  flyTo(center, radius) {
    const isCalm = matchMedia('(prefers-reduced-motion: reduce)').matches;
    const start = isCalm ? -Infinity : performance.now();
    this.#flight = { from: this.aim, to: this.#framing(center, radius), start };
    this.#changed();
  }

  /** @returns {boolean} Whether the flight goes on. */
  advance() {
    if (!this.#flight) return false;
    const { from, to, start } = this.#flight;
    const time = Math.min((performance.now() - start) / FLIGHT_MILLISECONDS, 1);
    const eased = time * time * (3 - 2 * time);
    this.aim = {
      target: pointOf((axis) => from.target[axis] * (1 - eased) + to.target[axis] * eased),
      distance: from.distance * (to.distance / from.distance) ** eased,
    };
    if (time === 1) this.#flight = undefined;
    return time < 1;
  }

  /**
   * Takes a matrix into the camera's space, where the target is at distance 1. This is done here, in
   * double precision, so that the GPU sees only small numbers.
   * @returns {(matrix: number[]) => number[]}
   */
  viewer() {
    const [axes, { target, distance }] = [this.#axes(), this.aim];
    return (matrix) =>
      matrix.map((value, at) => {
        const [row, column] = [at % 4, at - (at % 4)];
        if (row === 3) return value;
        let sum = 0;
        for (let axis = 0; axis < 3; axis++) {
          sum += axes[row][axis] * (matrix[column + axis] - (column === 12 ? target[axis] : 0));
        }
        return sum / distance - (at === 14 ? 1 : 0);
      });
  }

  /** @returns {number[]} */
  projection() {
    const { target, distance } = this.aim;
    const reach = radiusOf(this.#bounds) + 2 * radiusOf([target, centerOf(this.#bounds)]);
    const [near, far] = [0.02, 2 + reach / distance];
    const focal = 1 / HALF_VIEW_TANGENT;
    const [scale, shift] = [(far + near) / (near - far), (2 * far * near) / (near - far)];
    return [focal / this.#aspect(), 0, 0, 0, 0, focal, 0, 0, 0, 0, scale, -1, 0, 0, shift, 0];
  }

  /** @returns {number} */
  #aspect() {
    return Math.max(this.#canvas.clientWidth, 1) / Math.max(this.#canvas.clientHeight, 1);
  }

  /**
   * @param {Point} target
   * @param {number} radius
   * @returns {Aim}
   */
  #framing(target, radius) {
    const tangent = HALF_VIEW_TANGENT * Math.min(this.#aspect(), 1);
    return { target, distance: (1.05 * (radius || 1)) / tangent };
  }

  /** @returns {Point[]} Right, up and back. */
  #axes() {
    const [sin, cos] = [Math.sin(this.#yaw), Math.cos(this.#yaw)];
    const [rise, level] = [Math.sin(this.#pitch), Math.cos(this.#pitch)];
    return [
      [cos, 0, -sin],
      [-sin * rise, level, -cos * rise],
      [sin * level, rise, cos * level],
    ];
  }

  /**
   * @param {number} x Pixels to slide by.
   * @param {number} y
   * @param {number} factor On the distance.
   */
  #slide(x, y, factor) {
    const [[right, up], { target, distance }] = [this.#axes(), this.aim];
    const pixel = (2 * distance * HALF_VIEW_TANGENT) / this.#canvas.clientHeight;
    const size = radiusOf(this.#bounds) || 1;
    this.#flight = undefined;
    this.aim = {
      target: pointOf((axis) => target[axis] + (up[axis] * y - right[axis] * x) * pixel),
      distance: Math.min(Math.max(distance * factor, size * 1e-9), size * 100),
    };
  }

  #listen() {
    const canvas = this.#canvas;
    /** @type {Map<number, PointerEvent>} */
    const pressed = new Map();
    /** @type {(a: PointerEvent, b: PointerEvent) => number} */
    const gap = (a, b) => Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) || 1;
    canvas.addEventListener('pointerdown', (event) => {
      canvas.setPointerCapture(event.pointerId);
      pressed.set(event.pointerId, event);
    });
    canvas.addEventListener('lostpointercapture', (event) => pressed.delete(event.pointerId));
    canvas.addEventListener('pointermove', (event) => {
      const last = pressed.get(event.pointerId);
      if (!last) return;
      const [x, y] = [event.clientX - last.clientX, event.clientY - last.clientY];
      const other = [...pressed.values()].find((pointer) => pointer !== last);
      pressed.set(event.pointerId, event);
      if (other) {
        this.#slide(x / 2, y / 2, gap(last, other) / gap(event, other));
      } else if (event.shiftKey || event.buttons > 1) {
        this.#slide(x, y, 1);
      } else {
        this.#yaw -= x * RADIANS_A_PIXEL;
        this.#pitch = Math.min(
          Math.max(this.#pitch + y * RADIANS_A_PIXEL, -Math.PI / 2),
          Math.PI / 2,
        );
      }
      this.#changed();
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      this.#slide(0, 0, Math.exp(pixels / 600));
      this.#changed();
    });
    canvas.addEventListener('contextmenu', (event) => {
      event.preventDefault();
    });
  }
}
