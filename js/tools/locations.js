// Rust records where each panic is. Nothing reads that once panics only trap.

const DATA_SECTION = 11;

/**
 * A module's first data segment, which holds its constants, and its address in memory.
 * @param {Buffer} file
 */
function constantsOf(file) {
  let at = 8;
  function number() {
    let value = 0;
    for (let scale = 1; ; scale *= 128) {
      value += (file[at] % 128) * scale;
      if (file.readUInt8(at++) < 128) return value;
    }
  }
  while (file[at++] !== DATA_SECTION) {
    const length = number();
    at += length;
  }
  // The section's length and count; the segment's kind; `i32.const`, the address and `end`; a length.
  const [, , , , address, , length] = Array.from({ length: 7 }, number);
  return { address, bytes: file.subarray(at, at + length) };
}

/**
 * Zeroes each record: the address and length of a file's name, a line and a column.
 * @param {Buffer} file
 */
export function withoutLocations(file) {
  const { address, bytes } = constantsOf(file);
  const before = Buffer.from(bytes);
  for (let at = 0; at + 16 <= before.length; at += 4) {
    const start = before.readUInt32LE(at) - address;
    const end = start + before.readUInt32LE(at + 4);
    if (start >= 0 && /^[ -~]+\.rs\0$/.test(before.toString('latin1', start, end + 1))) {
      bytes.fill(0, start, end).fill(0, at, at + 16);
    }
  }
  return file;
}
