// The list of findings, and its filters.

import { element } from './scene.js';

/** @import { Finding, Scene } from './scene.js' */

/** A browser slows to a crawl with many thousands of rows. */
const ROWS_A_PAGE = 400;

/**
 * Names go in as text, never as markup.
 * @param {string} tag
 * @param {string} className
 * @param {string} textContent
 * @returns {HTMLElement}
 */
export function textElement(tag, className, textContent) {
  return Object.assign(document.createElement(tag), { className, textContent });
}

/**
 * @param {HTMLElement} holder
 * @param {Scene} scene
 * @param {Finding} finding
 * @param {string} note
 */
export function describe(holder, scene, finding, note) {
  const [first, second] = finding.parts.map((part) => scene.parts[part].label);
  holder.dataset.kind = finding.kind;
  holder.replaceChildren(
    textElement('span', 'first', first),
    textElement('span', 'verb', ` ${finding.verb} `),
    textElement('span', 'second', finding.kind === 'self' ? '' : second),
    textElement('small', '', note),
  );
}

export class List {
  /** @type {Finding[]} Those that pass the filters. */
  shown = [];
  /** @type {Map<Finding, HTMLElement>} */
  #rows = new Map();
  /** @type {Finding | undefined} */
  #current;
  #scene;
  #picked;

  /**
   * @param {Scene} scene
   * @param {(finding: Finding) => void} picked
   * @param {(shown: Finding[]) => void} filtered
   */
  constructor(scene, picked, filtered) {
    this.#scene = scene;
    this.#picked = picked;
    const [name, kind] = [element('filter', HTMLInputElement), element('kind', HTMLSelectElement)];
    const filter = () => {
      const matches = scene.parts.map(({ label }) =>
        label.toLowerCase().includes(name.value.toLowerCase()),
      );
      this.shown = scene.findings.filter(
        (finding) =>
          [finding.kind, ''].includes(kind.value) && finding.parts.some((part) => matches[part]),
      );
      this.#rows.clear();
      element('findings', HTMLElement).replaceChildren();
      element('none', HTMLElement).hidden = this.shown.length > 0;
      this.#extend();
      filtered(this.shown);
    };
    element('filters', HTMLElement).addEventListener('input', filter);
    element('more', HTMLElement).addEventListener('click', this.#extend.bind(this));
    filter();
  }

  /** @param {Finding | undefined} finding */
  setCurrent(finding) {
    if (this.#current) this.#rows.get(this.#current)?.removeAttribute('aria-current');
    this.#current = finding;
    if (!finding) return;
    while (this.shown.indexOf(finding) >= this.#rows.size) this.#extend();
    this.#rows.get(finding)?.setAttribute('aria-current', 'true');
    this.#rows.get(finding)?.focus();
  }

  /** @param {number} rows Picks the finding this far down the list. */
  step(rows) {
    const next = (this.#current ? this.shown.indexOf(this.#current) : -1) + rows;
    if (next >= 0 && next < this.shown.length) this.#picked(this.shown[next]);
  }

  #extend() {
    for (const finding of this.shown.slice(this.#rows.size, this.#rows.size + ROWS_A_PAGE)) {
      const button = document.createElement('button');
      describe(button, this.#scene, finding, finding.detail);
      if (finding === this.#current) button.ariaCurrent = 'true';
      button.addEventListener('click', this.#picked.bind(this, finding));
      element('findings', HTMLElement).appendChild(document.createElement('li')).append(button);
      this.#rows.set(finding, button);
    }
    element('more', HTMLElement).hidden = this.#rows.size === this.shown.length;
  }
}
