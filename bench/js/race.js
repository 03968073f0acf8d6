// Timing contenders on one piece of work, as `bench/src/race.rs` does.

/**
 * @typedef {object} Setup
 * @property {number} runs The best of this many counts.
 * @property {boolean} withPeers
 */

/** @param {number} seconds */
function time(seconds) {
  const [unit, name] = /** @type {const} */ ([
    [1, 's'],
    [1e-3, 'ms'],
    [1e-6, 'µs'],
  ]).find(([unit]) => seconds >= unit) ?? [1e-9, 'ns'];
  return `${(seconds / unit).toPrecision(3)} ${name}`;
}

/**
 * Times each contender, and prints how it compares with the first. They take turns, so that a busy
 * moment does not fall on one alone.
 *
 * @param {Setup} setup
 * @param {{ title: string, queries: number, tolerance: number }} work An infinite tolerance compares no answers.
 * @param {Record<string, (query: number) => number>} contenders
 */
export function race({ runs }, { title, queries, tolerance }, contenders) {
  const entries = Object.entries(contenders).map(([name, answer]) => ({
    name,
    answer,
    answers: new Float64Array(queries),
    seconds: Infinity,
  }));
  // The first run only warms up the compiler.
  for (let run = 0; run <= runs; run++) {
    for (const entry of entries) {
      const start = performance.now();
      let repeats = 0;
      for (; repeats === 0 || performance.now() - start < 200; repeats++) {
        for (let query = 0; query < queries; query++) entry.answers[query] = entry.answer(query);
      }
      if (run > 0)
        entry.seconds = Math.min(entry.seconds, (performance.now() - start) / 1000 / repeats);
    }
  }
  console.log(`  ${title}`);
  const [ours] = entries;
  for (const { name, seconds, answers } of entries) {
    const differing = answers.filter(
      (value, at) =>
        value !== ours.answers[at] && !(Math.abs(value - ours.answers[at]) <= tolerance),
    ).length;
    const total = answers.reduce((sum, value) => sum + value);
    const ratio = name === ours.name ? '' : `${(seconds / ours.seconds).toFixed(2)}×`;
    const verdict =
      tolerance === Infinity
        ? `${total} in all`
        : name === ours.name
          ? ''
          : differing
            ? `${differing} of ${queries} answers differ`
            : 'same answers';
    console.log(
      `    ${name.padEnd(36)}${time(seconds / queries).padStart(10)}${ratio.padStart(10)}  ${verdict}`.trimEnd(),
    );
  }
}
