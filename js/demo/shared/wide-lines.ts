// Lines wider than a pixel, which show faintly through what hides them.

import type { Vector3 } from 'three';
import { LineMaterial } from 'three/addons/lines/LineMaterial.js';
import { LineSegments2 } from 'three/addons/lines/LineSegments2.js';
import { LineSegmentsGeometry } from 'three/addons/lines/LineSegmentsGeometry.js';
import { scene } from './stage.js';

const layers = [
  { linewidth: 4, polygonOffset: true, polygonOffsetUnits: -3000 },
  { linewidth: 1.5, depthTest: false, transparent: true, opacity: 0.3 },
].map((look) => new LineSegments2(undefined, new LineMaterial({ ...look, toneMapped: false })));
scene.add(...layers);

/** Replaces the lines. Each two ends make one. */
export function drawLines(ends: Vector3[], color: number): void {
  layers[0].geometry.dispose();
  const geometry = new LineSegmentsGeometry().setPositions(ends.flatMap((end) => end.toArray()));
  for (const layer of layers) {
    layer.geometry = geometry;
    layer.material.color.set(color);
  }
}
