// What each library's WebAssembly weighs on the wire.

import { readFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';

const FILES = {
  tangere: 'tangere/dist/tangere.wasm',
  Jolt: 'jolt-physics/dist/jolt-physics.wasm.wasm',
  Rapier: '@dimforge/rapier3d-compat/dist/rapier_wasm3d_bg.wasm',
};

/** @param {import('./race.js').Setup} setup */
export function download({ withPeers }) {
  for (const [name, file] of Object.entries(FILES).slice(0, withPeers ? undefined : 1)) {
    const bytes = readFileSync(new URL(`node_modules/${file}`, import.meta.url));
    const [gzip, brotli] = [gzipSync(bytes, { level: 9 }), brotliCompressSync(bytes)].map(
      ({ length }) => Math.ceil(length / 1000),
    );
    console.log(
      `    ${name.padEnd(36)}${String(gzip).padStart(7)} kB with gzip, ${brotli} kB with Brotli`,
    );
  }
}
