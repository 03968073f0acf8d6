import { BoxGeometry, Mesh } from 'three';

export function mesh(geometry, x = 0, y = 0, z = 0) {
  const made = new Mesh(geometry);
  made.position.set(x, y, z);
  return made;
}

/** `size` is one number for a cube, or three. */
export function box(size, ...position) {
  return mesh(new BoxGeometry(...(Array.isArray(size) ? size : [size, size, size])), ...position);
}
