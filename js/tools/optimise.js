// Shrinks the module that rustc built: `node optimise.js FROM TO`.

import { readFileSync, writeFileSync } from 'node:fs';
import binaryen from 'binaryen';
import { withoutLocations } from './locations.js';

const [from, to] = process.argv.slice(2);
const module = binaryen.readBinary(withoutLocations(readFileSync(from)));

// A panic traps in the end, and has nowhere to print. Trapping at once drops the code that words it.
for (let at = 0; at < module.getNumFunctions(); at++) {
  const each = module.getFunctionByIndex(at);
  const { name, body } = binaryen.getFunctionInfo(each);
  if (body !== 0 && /panic|_fail|handle_error|alloc_error|capacity_overflow/.test(name)) {
    binaryen.Function.setBody(each, module.unreachable());
  }
}

binaryen.setOptimizeLevel(2);
binaryen.setShrinkLevel(2);
// The first kilobyte is the far end of the stack. Saying so lets sums become offsets of loads.
binaryen.setLowMemoryUnused(true);
// Inlining into one caller numbers the locals anew, which hides repeats from gzip.
binaryen.setOneCallerInlineMaxSize(0);
module.optimize();
module.optimize();
module.runPasses([
  'reorder-functions-by-name',
  'strip-debug',
  'strip-producers',
  'strip-target-features',
]);
if (!module.validate()) throw new Error('the optimised module is not valid');
writeFileSync(to, module.emitBinary());
