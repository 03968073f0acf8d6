// Joins the list to the 3D view.

import { List, describe, textElement } from './list.js';
import { element, readScene } from './scene.js';
import { Stage } from './stage.js';

/** @import { Finding } from './scene.js' */

const HINT = 'Drag to turn, right-drag to slide, scroll to zoom. ↑ and ↓ go through the list.';

const scene = readScene();
const canvas = element('view', HTMLCanvasElement);
const others = element('context', HTMLInputElement);
const stage = openStage();
const list = new List(scene, pick, (shown) => stage?.mark(shown));

/** @param {string} cause */
function showTrouble(cause) {
  Object.assign(element('trouble', HTMLElement), {
    hidden: false,
    textContent: `The model cannot be shown: ${cause}.`,
  });
}

/** @returns {Stage | undefined} The list is still of use without one. */
function openStage() {
  try {
    return new Stage(canvas, scene);
  } catch (error) {
    showTrouble(error instanceof Error ? error.message : String(error));
    return undefined;
  }
}

/** @param {Finding} [finding] None for the whole model. */
function pick(finding) {
  const caption = element('caption', HTMLElement);
  if (finding) describe(caption, scene, finding, `${finding.detail}, at ${finding.place}`);
  else caption.replaceChildren(textElement('small', '', HINT));
  others.parentElement?.toggleAttribute('hidden', !finding);
  list.setCurrent(finding);
  stage?.pick(finding);
}

document.title = `${scene.title} · tangere report`;
element('title', HTMLElement).textContent = scene.title;
element('summary', HTMLElement).textContent = scene.summary;
element('overview', HTMLElement).addEventListener('click', () => {
  pick();
});
others.addEventListener('change', () => stage?.showOthers(others.checked));
canvas.addEventListener('webglcontextlost', () => {
  showTrouble('the graphics card has dropped it; reload the page');
});
document.addEventListener('keydown', (event) => {
  if (event.target instanceof HTMLSelectElement) return;
  if (event.key === 'Escape') pick();
  if (event.key === 'ArrowDown' || event.key === 'ArrowUp') {
    event.preventDefault();
    list.step(event.key === 'ArrowDown' ? 1 : -1);
  }
});
pick();
