import { begin, wasm } from './bridge.js';
import { TangereError } from './error.js';
import { matrix, putMatrix, putNumber, putPose, putQuaternion, putVector, vector } from './put.js';
import { ask, askOptional, take, takeVector } from './take.js';
import type { PoseLike, QuaternionLike, Vec3, Vec3Like } from './types.js';

/** Where a shape is: a position, rotation and scale. It may also mirror and shear. It never changes. */
export class Pose {
  /** Leaves a shape where it is. */
  static readonly IDENTITY: Pose = new Pose([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1]);

  /** The column-major 4×4 matrix. */
  readonly elements: readonly number[];

  private constructor(elements: number[]) {
    this.elements = elements;
  }

  /** Rotates by a quaternion, which need not have unit length, and then translates. */
  static from(translation: Vec3Like, rotation: QuaternionLike): Pose {
    begin();
    putVector(translation, 'translation');
    putQuaternion(rotation, 'rotation');
    return ask(wasm.pose_new, Pose.take);
  }

  /** Translates only. */
  static fromTranslation(translation: Vec3Like): Pose {
    return Pose.IDENTITY.withTranslation(translation);
  }

  /** Rotates about an axis through the origin, anticlockwise as seen from the axis's tip. */
  static fromAxisAngle(axis: Vec3Like, radians: number): Pose {
    if (vector(axis, 'axis').every((part) => part === 0)) {
      throw new TangereError('number', 'axis is zero, but it must give a direction', 'axis');
    }
    begin();
    putVector(axis, 'axis');
    putNumber(radians, 'radians');
    return ask(wasm.pose_from_axis_angle, Pose.take);
  }

  /** Copies a column-major 4×4 matrix, whose translation is in elements 12 to 14. */
  static fromMatrix(source: PoseLike): Pose {
    return new Pose(Array.from(matrix(source, 'matrix')));
  }

  /** @internal */
  static take(this: void): Pose {
    return Pose.fromMatrix(Array.from({ length: 16 }, take));
  }

  /** Where the shape's origin is. */
  get translation(): Vec3 {
    return [this.elements[12], this.elements[13], this.elements[14]];
  }

  /** This pose with another translation. */
  withTranslation(translation: Vec3Like): Pose {
    return new Pose([...this.elements.slice(0, 12), ...vector(translation, 'translation'), 1]);
  }

  /** This pose, with the shape first scaled along its own axes. A negative factor mirrors. */
  withScale(scale: Vec3Like): Pose {
    this.begin();
    putVector(scale, 'scale');
    return ask(wasm.pose_with_scale, Pose.take);
  }

  /** The pose that applies `child` first, and then this. */
  multiply(child: PoseLike): Pose {
    this.begin();
    putPose(child, 'child');
    return ask(wasm.pose_multiply, Pose.take);
  }

  /** The pose that undoes this one, unless this one flattens. */
  inverse(): Pose | null {
    this.begin();
    return askOptional(wasm.pose_inverse, Pose.take);
  }

  /** The pose at a fraction of the way to `end`, along the path that `sweepTo` takes. */
  interpolate(end: PoseLike, fraction: number): Pose {
    this.begin();
    putPose(end, 'end');
    putNumber(fraction, 'fraction');
    return ask(wasm.pose_interpolate, Pose.take);
  }

  /** Where a point of the shape is in the world. Queries are exact on these coordinates. */
  transformPoint(point: Vec3Like): Vec3 {
    this.begin();
    putVector(point, 'point');
    return ask(wasm.pose_transform_point, takeVector);
  }

  private begin(): void {
    begin();
    putMatrix(this.elements);
  }
}
