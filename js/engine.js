// Runs the WebAssembly module. cmd/wasm/internal/bridge is the other side.

const [SUCCESS, BAD_FILE] = [0, 8]; // WASI's error numbers
const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];

/** @typedef {(name: string) => string | Uint8Array} Supply gives Go what it asks for during a call */
/** @typedef {(fields: object, supply: Supply) => any} Call */

/** @param {BufferSource} module @returns {Promise<Call>} */
export async function start(module) {
  /** @type {{ supply: Supply, opened?: Uint8Array, failure?: unknown, reply: string }} */
  let current;
  /** @param {number} at @param {number} [size] */
  const bytes = (at, size) => new Uint8Array(exports.memory.buffer, at >>> 0, size);
  const host = {
    /** @param {number} at @param {number} size */
    open(at, size) {
      try {
        const data = current.supply(decoder.decode(bytes(at, size)));
        current.opened = typeof data === "string" ? encoder.encode(data) : data;
        return current.opened.length;
      } catch (error) {
        current.failure = error; // thrown from here, it would unwind Go's stack behind its back
        return -1;
      }
    },
    /** @param {number} at */
    read: (at) => bytes(at).set(current.opened ?? []),
    /** @param {number} at @param {number} size */
    reply(at, size) {
      current.reply = decoder.decode(bytes(at, size));
    },
  };
  const system = wasi(() => exports.memory.buffer);
  const { instance } = await WebAssembly.instantiate(module, { host, wasi_snapshot_preview1: system });
  const exports = /** @type {{ memory: WebAssembly.Memory, _initialize(): void, call(): void }} */ (instance.exports);
  exports._initialize();

  return (fields, supply) => {
    const call = JSON.stringify(fields);
    current = { supply: (name) => (name === "call" ? call : supply(name)), reply: "" };
    exports.call();
    const { value, error } = JSON.parse(current.reply);
    if (error) throw current.failure ?? new Error(error);
    return value;
  };
}

/**
 * Returns the little of an operating system that Go's runtime needs: a clock, random bytes and a console.
 * @param {() => ArrayBuffer} memory
 * @returns {WebAssembly.ModuleImports}
 */
function wasi(memory) {
  /** @param {number} at */
  const view = (at) => new DataView(memory(), at >>> 0);
  /** @param {...number} addresses */
  const zero = (...addresses) => {
    for (const at of addresses) view(at).setUint32(0, 0);
    return SUCCESS;
  };
  let line = "";
  /** @type {Record<string, (...numbers: number[]) => number>} */
  const calls = {
    args_sizes_get: zero,
    environ_sizes_get: zero,
    sched_yield: () => SUCCESS,
    poll_oneoff: (_subscriptions, _events, _count, happened) => zero(happened),
    clock_time_get(_clock, _precision, at) {
      view(at).setBigUint64(0, BigInt(Math.round((performance.timeOrigin + performance.now()) * 1e6)), true);
      return SUCCESS;
    },
    random_get(at, size) {
      crypto.getRandomValues(new Uint8Array(memory(), at >>> 0, size));
      return SUCCESS;
    },
    fd_write(_file, buffers, _count, written) {
      const [at, size] = [0, 4].map((offset) => view(buffers).getUint32(offset, true)); // Go writes one at a time
      const lines = (line + decoder.decode(new Uint8Array(memory(), at, size))).split("\n");
      line = lines.pop() ?? "";
      for (const text of lines) console.warn(`rlcard: ${text}`);
      view(written).setUint32(0, size, true);
      return SUCCESS;
    },
    proc_exit() {
      throw new Error("the engine has stopped: load it again");
    },
  };
  return new Proxy(calls, { get: (_, name) => calls[String(name)] ?? (() => BAD_FILE) });
}
