// The demo's pages, served as `cargo xtask demo` serves them, and played with keys and a pointer.

import { join } from 'node:path';
import { createServer } from 'vite';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { launch, open, screenshot } from '../support/browser.js';
import { CUBE, deck } from '../support/helpers.js';

let server, browser, page, errors;

beforeAll(async () => {
  server = await createServer({
    root: join(import.meta.dirname, '../../demo'),
    logLevel: 'error',
    server: { port: 0 },
  });
  await server.listen();
  browser = await launch();
});
afterAll(() => Promise.all([browser?.close(), server?.close()]));
afterEach(async () => {
  await page.close();
  expect(errors).toEqual([]);
});

async function visit(name) {
  ({ page, errors } = await open(browser, `${server.resolvedUrls.local[0]}${name}.html`));
}

const figure = (name) => page.locator(`dd[title="${name}"]`).textContent();
const number = async (name) => parseFloat((await figure(name)).replace(',', ''));
const position = async () => (await figure('Position')).split(/\s+/).map(Number);
/** Software rendering is slow and uneven, so everything waits for a state and not for a time. */
const until = (read) => expect.poll(read, { timeout: 120_000, interval: 20 });

/** Waits in the page, frame by frame, for a state that may not last. */
const glimpse = (name, text) =>
  page.waitForFunction(
    ([title, wanted]) => document.querySelector(`dd[title="${title}"]`)?.textContent === wanted,
    [name, text],
  );

async function holding(key, wait) {
  await page.keyboard.down(key);
  await wait();
  await page.keyboard.up(key);
}

async function drag(from, to) {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

test('the cube lands, jumps, falls off, and is hit', async () => {
  await visit('index');
  // Every enemy is then a sphere that comes straight at the cube.
  await page.evaluate(() => (Math.random = () => 0.5));
  const restart = async () => {
    await page.keyboard.press('Enter');
    await glimpse('Cube', 'in the air');
    await glimpse('Cube', 'on the platform');
  };
  await glimpse('Cube', 'on the platform');
  await restart();
  expect(await position()).toEqual([0, 0.5, 2]);
  await holding('Space', () => glimpse('Cube', 'in the air'));
  await glimpse('Cube', 'out: press Enter');
  expect((await position())[1]).toBeGreaterThanOrEqual(0.5);

  await restart();
  await holding('d', () => glimpse('Cube', 'out: press Enter'));
  const [x, y] = await position();
  expect([x > 5.5, y < -12]).toEqual([true, true]);
  await page.reload();
  await glimpse('Cube', 'on the platform');
  await screenshot(page, 'dodge');
});

test('the character climbs the stairs, is stopped by a wall, and walks in a dropped file', async () => {
  await visit('walk');
  await glimpse('Standing on', 'floor');
  await screenshot(page, 'walk');
  await holding('w', () => glimpse('Standing on', 'terrace'));
  await holding('w', () => until(() => figure('Stopped by')).toBe('wall'));
  // The wall's face is at −17; then come the skin and the radius.
  await until(position).toEqual([0, 0.91, -16.59]);

  await drag([700, 300], [386, 300]);
  await holding('w', () => until(async () => (await position())[0]).toBeLessThan(-1));
  await page.keyboard.press('c');
  await screenshot(page, 'walk-colliders');

  const rows = (letter, numbers) =>
    numbers.map((value, at) => (at % 3 ? value : `\n${letter} ${value}`)).join(' ');
  const obj =
    'o <b>plinth</b>' +
    rows(
      'v',
      CUBE.vertices.map((part) => 20 * part),
    ) +
    rows(
      'f',
      CUBE.triangles.map((index) => index + 1),
    );
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], 'PLINTH.OBJ'));
    return transfer;
  }, obj);
  await page.dispatchEvent('canvas', 'drop', { dataTransfer });
  await glimpse('Standing on', '<b>plinth</b>');
  await until(position).toEqual([0, 10.91, 0]);

  const file = (name, content) => ({
    name,
    mimeType: 'application/octet-stream',
    buffer: Buffer.from(content),
  });
  const { gltf, corners } = deck(9, 2, 'deck.bin');
  await page.setInputFiles('input', [file('deck.bin', corners), file('deck.gltf', gltf)]);
  await until(position).toEqual([0, 2.91, 0]);
  await page.setInputFiles('input', file('notes.txt', 'hello'));
  await until(() => figure('Level')).toContain('none of these is a .glb');
});

test('dragging the meshes apart turns the curve into a distance', async () => {
  await visit('cut');
  await until(() => number('Segments')).toBeGreaterThan(200);
  expect(await number('Distance')).toBe(0);
  await screenshot(page, 'cut');
  await drag([640, 320], [900, 400]);
  await until(() => number('Segments')).toBe(0);
  expect(await number('Distance')).toBeGreaterThan(0.05);
  await screenshot(page, 'cut-apart');
});

test('instances light up, and fewer of them touch less', async () => {
  await visit('swarm');
  await until(() => number('Touching pairs')).toBeGreaterThan(100);
  expect([await number('Instances'), await figure('world.update()')]).toEqual([
    3000,
    expect.stringMatching(/^\d+\.\d\d ms$/),
  ]);
  await screenshot(page, 'swarm');
  await page.locator('input').press('Home');
  await until(() => number('Instances')).toBe(500);
  expect(await number('Touching pairs')).toBeLessThan(60);
});
