import { defineConfig } from 'vite';

const pages = ['index', 'walk', 'cut', 'swarm'].map(
  (name) => `${import.meta.dirname}/${name}.html`,
);

export default defineConfig({
  base: './',
  server: { host: '127.0.0.1' },
  // Three.js alone is above the usual limit.
  build: { chunkSizeWarningLimit: 1000, rolldownOptions: { input: pages } },
});
