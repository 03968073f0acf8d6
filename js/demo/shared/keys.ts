import { Vector3 } from 'three';

const held = new Set<string>();
/** A tap between two frames still counts for the second. */
const tapped = new Set<string>();

addEventListener('keydown', (event) => {
  if (event.code === 'Space' || event.code.startsWith('Arrow')) event.preventDefault();
  held.add(event.code);
  tapped.add(event.code);
});
addEventListener('keyup', (event) => held.delete(event.code));
addEventListener('blur', () => held.clear());

export function isDown(code: string): boolean {
  return tapped.delete(code) || held.has(code);
}

/** Where WASD or the arrows point, as a unit vector or zero. Forward is −z. */
export function steering(): Vector3 {
  const either = (...codes: string[]): number => Number(codes.some(isDown));
  const x = either('KeyD', 'ArrowRight') - either('KeyA', 'ArrowLeft');
  return new Vector3(x, 0, either('KeyS', 'ArrowDown') - either('KeyW', 'ArrowUp')).normalize();
}
