import { connect } from './bridge.js';
import { TangereError } from './error.js';

/** The `.wasm` file: where it is, its bytes, or the compiled module. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

let loading: Promise<void> | undefined;

/**
 * Loads the WebAssembly module. Await it once, before anything else; later calls do nothing.
 *
 * @param source Only where a bundler does not copy `tangere/tangere.wasm` by itself.
 */
export function init(source?: WasmSource): Promise<void> {
  // Bundlers look for this very expression.
  const from = source ?? new URL('./tangere.wasm', import.meta.url);
  loading ??= instantiate(from).then(connect, (cause: unknown) => {
    loading = undefined;
    const place = typeof from === 'string' || from instanceof URL ? ` from ${String(from)}` : '';
    throw new TangereError('init', `could not load tangere.wasm${place}: ${String(cause)}`);
  });
  return loading;
}

async function instantiate(source: WasmSource): Promise<WebAssembly.Instance> {
  const loaded = typeof source === 'string' || source instanceof URL ? await load(source) : source;
  const file: unknown = 'arrayBuffer' in loaded ? await bytesOf(loaded as Response) : loaded;
  const isCompiled = file instanceof WebAssembly.Module;
  return WebAssembly.instantiate(
    isCompiled ? file : await WebAssembly.compile(file as BufferSource),
  );
}

async function load(place: string | URL): Promise<Response | BufferSource> {
  if (!String(place).startsWith('file:') || !('process' in globalThis)) return fetch(place);
  // A name in a variable keeps bundlers for the browser from looking for it.
  const name = 'node:fs/promises';
  const files = (await import(/* @vite-ignore */ /* webpackIgnore: true */ name)) as {
    readFile(path: URL): Promise<BufferSource>;
  };
  return files.readFile(new URL(place));
}

function bytesOf(response: Response): Promise<ArrayBuffer> {
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response.arrayBuffer();
}
