// Calls a function in a child process, so that a driver that crashes or hangs costs one call.
import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';

/** Deno's WebGPU is wgpu. */
export const IN_DENO = {
  execPath: fileURLToPath(new URL('../../node_modules/.bin/deno', import.meta.url)),
  execArgv: ['run', '--allow-all', '--no-check'],
  serialization: 'json',
};

/** Node cannot read what Deno serializes, so there messages go as JSON, with arrays and big integers tagged. */
function encode(message) {
  return JSON.stringify(message, function (key, value) {
    const own = this[key];
    if (typeof own === 'bigint') return { bigint: String(own) };
    if (!ArrayBuffer.isView(own)) return value;
    const bytes = Buffer.from(own.buffer, own.byteOffset, own.byteLength).toString('base64');
    return { array: own instanceof Uint8Array ? 'Uint8Array' : own.constructor.name, bytes };
  });
}

function decode(text) {
  return JSON.parse(text, (_, value) => {
    if (value?.bigint) return BigInt(value.bigint);
    return value?.array
      ? new globalThis[value.array](Uint8Array.from(Buffer.from(value.bytes, 'base64')).buffer)
      : value;
  });
}

const codecFor = (inDeno) => (inDeno ? [encode, decode] : [(message) => message, (message) => message]);

/** In the child: answers each message with `handle(message)`. */
export function serve(handle) {
  const [pack, unpack] = codecFor('Deno' in globalThis);
  process.on('message', async (message) => {
    try {
      process.send({ result: pack(await handle(unpack(message))) });
    } catch (error) {
      process.send({ error: error.name === 'VoluteError' ? error.message : error.stack });
    }
  });
  process.on('disconnect', () => process.exit(0));
}

/** In the parent: gives a function that sends a message to `script` and awaits the answer. Calls run one at a time. */
export function worker(script, options = {}) {
  const { args = [], env = process.env, execArgv = process.execArgv, timeout = 60_000, inDeno = false } = options;
  let child: ChildProcess | undefined;
  const [pack, unpack] = codecFor(inDeno);
  let output = '';
  let last = Promise.resolve();

  function start() {
    child = fork(script, args, { env, execArgv, serialization: 'advanced', ...(inDeno && IN_DENO), silent: true });
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text)).unref();
    child.on('exit', () => (child = undefined)).unref();
    child.channel.unref();
  }

  function call(message) {
    return new Promise((resolve, reject) => {
      if (!child) start();
      const current = child;
      // The timer also keeps this process alive while the child works.
      const timer = setTimeout(() => {
        output = `no answer in ${timeout / 1000} s`;
        current.ref();
        current.kill('SIGKILL');
      }, timeout);
      const settle = ({ result, error }) => {
        clearTimeout(timer);
        current.off('message', settle).off('exit', died);
        if (error === undefined) resolve(result && unpack(result));
        else reject(new Error(error));
      };
      const died = (status, signal) => {
        settle({ error: `the process died (${signal ?? status}): ${output.trim().slice(0, 2000)}` });
      };
      output = '';
      current.on('message', settle).on('exit', died).send(pack(message));
    });
  }

  return (message) => {
    last = last.catch(() => {}).then(() => call(message));
    return last;
  };
}
