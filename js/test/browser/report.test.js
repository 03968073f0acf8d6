// The page that `tangere check --report` writes, opened from disk as a user opens it.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { launch, open, screenshot } from '../support/browser.js';

/** @import { Browser, Page } from 'playwright-core' */

const ROOT = resolve(import.meta.dirname, '../../..');
const COMMAND = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? 'target', 'debug/tangere');
const MARKUP = '</script><img src=x onerror="document.title=1">';

/** The lowest corner and the size of each part's cubes. Only the named pairs are near each other. */
const CUBES = {
  [MARKUP]: [[0, 0, 0, 2]],
  cutter: [[1, 1, 1, 2]],
  case: [[10, 0, 0, 3]],
  seed: [[11, 1, 1, 1]],
  left: [[0, 0, 10, 2]],
  right: [[2.25, 0.5, 10.5, 1]],
  knot: [
    [10, 0, 10, 2],
    [11, 1, 11, 2],
  ],
};

const folder = mkdtempSync(join(tmpdir(), 'tangere-report-'));
/** @type {Browser} */
let browser;

beforeAll(async () => {
  browser = await launch();
  /** @type {(cube: number[]) => string[]} */
  const lines = ([x, y, z, size]) => [
    ...[0, 1, 2, 3, 4, 5, 6, 7].map(
      (bits) => `v ${[x, y, z].map((low, axis) => low + size * ((bits >> axis) & 1)).join(' ')}`,
    ),
    ...['0231', '4576', '0154', '2673', '0462', '1375'].map(
      (face) => `f ${[...face].map((corner) => Number(corner) - 8).join(' ')}`,
    ),
  ];
  const parts = Object.entries(CUBES).flatMap(([name, cubes]) => [
    `o ${name}`,
    ...cubes.flatMap(lines),
  ]);
  writeFileSync(join(folder, 'cubes.obj'), parts.join('\n'));
});

afterAll(async () => {
  await browser?.close();
  rmSync(folder, { recursive: true });
});

/** @param {string[]} words What follows `tangere check`. */
async function report(...words) {
  const all = ['check', ...words, '--json', '--report', 'out.html'];
  const done = spawnSync(COMMAND, all, { cwd: folder, encoding: 'utf8' });
  expect(done.stderr).toBe('');
  const { page, errors } = await open(browser, pathToFileURL(join(folder, 'out.html')).href);
  const { collisions } = JSON.parse(done.stdout);
  return { page, errors, collisions, rows: page.locator('#findings button') };
}

/**
 * Once the camera is at rest: the shares of the picture that are solid, orange and blue, and where
 * the middles of the orange and of the red dots are, with (0.5, 0.5) at the centre.
 * @param {Page} page
 */
async function picture(page) {
  const canvas = await page.waitForSelector('canvas[aria-busy=false]');
  return canvas.evaluate((view) => {
    const { width, height } = view;
    const context = new OffscreenCanvas(width, height).getContext('2d');
    context.drawImage(view, 0, 0);
    const { data } = context.getImageData(0, 0, width, height);
    const [solid, orange, blue, dots] = [[], [], [], []];
    for (let pixel = 0; pixel < width * height; pixel++) {
      const [r, g, b, opacity] = data.subarray(4 * pixel, 4 * pixel + 4);
      if (opacity < 255) continue;
      const place = [(pixel % width) / width, pixel / width / height];
      solid.push(place);
      if (g > 2 * b && r > 1.5 * g) orange.push(place);
      if (b > 3 * r) blue.push(place);
      if (r === 0xff && g === 0x5c) dots.push(place);
    }
    /** @type {(places: number[][]) => number} */
    const share = (places) => places.length / (width * height);
    /** @type {(places: number[][]) => number[]} */
    const mean = (places) =>
      [0, 1].map((axis) => places.reduce((sum, at) => sum + at[axis], 0) / places.length);
    return {
      solid: share(solid),
      orange: share(orange),
      blue: share(blue),
      middle: mean(orange),
      dot: mean(dots),
    };
  });
}

test('the list has each kind of collision, with names as text, and can be filtered', async () => {
  const { page, errors, collisions, rows } = await report(
    'cubes.obj',
    '--self',
    '--clearance',
    '0.5',
  );
  expect(await rows.allTextContents()).toEqual([
    `${MARKUP} intersects cutter${collisions[0].triangle_pairs} triangle pairs`,
    'seed is inside caseburied',
    'left is too near right0.25 apart',
    `knot crosses itself ${collisions[3].triangle_pairs} triangle pairs`,
  ]);
  await rows.first().click();
  expect(await page.textContent('#caption')).toContain(MARKUP);
  expect(await page.locator('img').count()).toBe(0);
  expect(await page.title()).toBe('cubes.obj · tangere report');

  await page.fill('#filter', 'SEE');
  expect(await rows.allTextContents()).toEqual(['seed is inside caseburied']);
  await page.selectOption('#kind', 'self');
  expect([await rows.count(), await page.isVisible('#none')]).toEqual([0, true]);
  expect(errors).toEqual([]);
});

test.each(['0,0,0', '1e9,0,0'])(
  'a click flies to a collision, in a model moved by %s',
  async (move) => {
    const { page, errors, rows } = await report(
      'cubes.obj',
      '--translate',
      move,
      '--self',
      '--clearance',
      '0.5',
    );
    const whole = await picture(page);
    expect(whole.solid).toBeGreaterThan(0.03);
    expect([whole.orange, whole.blue]).toEqual([0, 0]);

    for (const [index, kind] of ['intersect', 'inside', 'clearance', 'self'].entries()) {
      await (index === 0 ? rows.first().click() : page.keyboard.press('ArrowDown'));
      const near = await picture(page);
      await screenshot(page, `report-${kind}`);
      expect(await page.getAttribute('#findings [aria-current]', 'data-kind')).toBe(kind);
      expect(near.orange, kind).toBeGreaterThan(0.01);
      // Only the buried part is highlighted, not the one around it.
      expect(near.blue > 0.005, kind).toBe(kind !== 'inside');
      // For these two, all that shows in orange is a cube around the target.
      if (index < 2) expect(near.middle).toEqual([expect.closeTo(0.5, 1), expect.closeTo(0.5, 1)]);
    }
    await page.keyboard.press('Escape');
    expect(await picture(page)).toEqual(whole);
    expect(errors).toEqual([]);
  },
);

test('the pointer turns, slides and zooms the view', async () => {
  const { page } = await report('cubes.obj');
  const start = await picture(page);
  /** @type {(button: 'left' | 'right') => ReturnType<typeof picture>} */
  const drag = async (button) => {
    await page.mouse.move(650, 300);
    await page.mouse.down({ button });
    await page.mouse.move(650, 360, { steps: 2 });
    await page.mouse.up({ button });
    return picture(page);
  };
  const slid = await drag('right');
  // The dot is further away than the target, so it moves a little less than the pointer: 0.1.
  expect(slid.dot[0]).toBeCloseTo(start.dot[0], 2);
  expect(slid.dot[1] - start.dot[1]).toBeCloseTo(0.08, 1);
  const turned = await drag('left');
  expect(turned.dot[1]).toBeLessThan(slid.dot[1] - 0.02);
  await page.mouse.wheel(0, 600);
  await expect
    .poll(async () => (await picture(page)).solid, { timeout: 60_000 })
    .toBeLessThan(turned.solid / 4);
});

test('a long list comes a page at a time', async () => {
  const { page, rows } = await report('--only', 'cutter', ...Array(30).fill('cubes.obj'));
  expect(await rows.count()).toBe(400);
  await page.click('#more');
  expect([await rows.count(), await page.isVisible('#more')]).toEqual([(30 * 29) / 2, false]);
});

test('a model without collisions is still shown', async () => {
  const { page, errors, rows } = await report('cubes.obj', '--only', 'left', '--only', 'right');
  expect(await page.textContent('#summary')).toBe('No collisions among 2 parts (24 triangles)');
  expect([await rows.count(), errors]).toEqual([0, []]);
  expect((await picture(page)).solid).toBeGreaterThan(0.1);
});

test('the engine opens, with all its collisions', async ({ skip }) => {
  skip(!process.env.TANGERE_DATA, 'TANGERE_DATA is not set');
  const engine = 'formats/glTF/2CylinderEngine-glTF-Binary/2CylinderEngine.glb';
  const { page, errors, collisions, rows } = await report(
    resolve(process.env.TANGERE_DATA, engine),
  );
  expect(await rows.count()).toBe(collisions.length);
  expect((await picture(page)).solid).toBeGreaterThan(0.1);
  await screenshot(page, 'report-engine');
  await rows.first().click();
  const near = await picture(page);
  await screenshot(page, 'report-engine-collision');
  expect(Math.min(near.orange, near.blue)).toBeGreaterThan(0.001);
  expect(errors).toEqual([]);
});
