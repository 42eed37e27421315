import { EventEmitter } from 'node:events';
import { buffer } from 'node:stream/consumers';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { AppError } from '@/domain/error';
import { phrase } from '@/domain/phrase';
import { WINDOW_BYTES } from '@/host/link/call-stream';
import { Calls } from '@/host/link/calls';
import { countValues } from '@/host/link/count-values';
import { FRAME_BYTES, HEARTBEAT_MS, Link, SILENT_HEARTBEATS } from '@/host/link/link';
import { encodeMessage } from '@/host/link/messages';
import { ManualClock } from './support/clock.js';

/** One end of a connection. What it sends stays in `inFlight` until the test delivers it. */
class HeldSocket extends EventEmitter {
  inFlight = [];

  send(data) {
    this.inFlight.push(data);
  }

  terminate() {
    this.emit('close', 1006);
  }

  deliverTo(other, count = Infinity) {
    for (const data of this.inFlight.splice(0, count))
      other.emit('message', Buffer.from(data), typeof data !== 'string');
  }
}

function linkedEnds(clock = new ManualClock(0)) {
  const ends = [0, 1].map(() => {
    const end = { sent: [], got: [], detached: 0, violations: [] };
    end.link = new Link(clock, {
      onMessage: (message) => end.got.push(`${message[0]} ${message.length}`),
      onDetached: () => end.detached++,
      onViolation: (cause) => end.violations.push(cause),
    });
    return end;
  });
  function reconnect() {
    const received = ends.map(({ link }) => link.received);
    for (const [index, end] of ends.entries()) {
      end.socket = new HeldSocket();
      end.link.attach(end.socket, received[1 - index]);
    }
  }
  reconnect();
  return { ends, reconnect };
}

test('whatever is lost with a socket, every message arrives once and in order', () => {
  const side = fc.constantFrom(0, 1);
  const step = fc.oneof(
    fc.record({ sends: side, bytes: fc.constantFrom(1, 100, FRAME_BYTES, FRAME_BYTES + 1, 2.5 * FRAME_BYTES) }),
    fc.record({ delivers: side, frames: fc.integer({ min: 1, max: 4 }) }),
    fc.record({ breaks: side }),
    fc.constantFrom('reconnect', 'heartbeat'),
  );
  fc.assert(
    fc.property(fc.array(step, { maxLength: 30 }), (steps) => {
      const clock = new ManualClock(0);
      const { ends, reconnect } = linkedEnds(clock);
      const deliver = (from, frames) => ends[from].socket.deliverTo(ends[1 - from].socket, frames);
      for (const [number, next] of steps.entries()) {
        if (next === 'reconnect') reconnect();
        else if (next === 'heartbeat') clock.set(clock.time + HEARTBEAT_MS);
        else if ('breaks' in next) ends[next.breaks].socket.terminate();
        else if ('delivers' in next) deliver(next.delivers, next.frames);
        else {
          ends[next.sends].sent.push(`${number} ${next.bytes}`);
          ends[next.sends].link.send(Buffer.allocUnsafe(next.bytes).fill(number, 0, 1));
        }
      }
      reconnect();
      deliver(0);
      deliver(1);
      expect([ends[1].got, ends[0].got]).toEqual([ends[0].sent, ends[1].sent]);
      expect(ends.flatMap(({ violations }) => violations)).toEqual([]);
    }),
  );
});

test('a socket is given up once it has been silent, and not while heartbeats arrive', () => {
  const clock = new ManualClock(0);
  const [near, far] = linkedEnds(clock).ends;
  for (let beats = 0; beats <= SILENT_HEARTBEATS; beats++) {
    near.socket.deliverTo(far.socket);
    clock.set(clock.time + HEARTBEAT_MS);
  }
  expect([near.detached, far.detached]).toEqual([1, 0]);
});

test.for(['5', '-1', 'many'])('confirming %s frames of none breaks the rules', (count) => {
  const [near] = linkedEnds().ends;
  near.socket.emit('message', Buffer.from(count), false);
  expect(near.violations).toEqual(['it confirmed frames that were not sent']);
});

test('an end that never confirms cannot make the other keep frames without bound', () => {
  const violations = [];
  const link = new Link(new ManualClock(0), { onViolation: (cause) => violations.push(cause) }, 1000);
  link.send(Buffer.alloc(500));
  expect(violations).toEqual([]);
  link.send(Buffer.alloc(500));
  expect(violations).toEqual(['it left too much unconfirmed']);
});

test('values are counted without being made', () => {
  const countOf = (value) => {
    if (value === null || typeof value !== 'object' || value instanceof Uint8Array || value instanceof Date) return 1;
    const items = Array.isArray(value) ? value : Object.entries(value).flat();
    const announced = Array.isArray(value) && value.length > 15 ? value.length : 0;
    return items.reduce((sum, item) => sum + countOf(item), 1 + announced);
  };
  const long = fc
    .constantFrom(40, 300, 70_000)
    .chain((length) => fc.constantFrom('é'.repeat(length), new Uint8Array(length)));
  const leaf = fc.oneof(fc.jsonValue(), fc.integer(), fc.maxSafeInteger(), fc.date({ noInvalidDate: true }), long);
  fc.assert(
    fc.property(fc.array(leaf, { maxLength: 20, size: 'max' }), (value) => {
      expect(countValues(Buffer.from(encode(value)))).toBe(countOf(value));
    }),
  );
});

function calledEnds(handlers) {
  const to = (name) => (message) => queueMicrotask(() => ends[name].receive(message));
  const ends = {
    server: new Calls({ side: 'server', handlers: {}, mostIncoming: 1, send: to('runner') }),
    runner: new Calls({ side: 'runner', handlers, mostIncoming: 2, send: to('server') }),
  };
  return ends;
}

test('a call gives its result or its error, and only what is offered can be called', async () => {
  const { server } = calledEnds({
    double: (number) => 2 * number,
    refuse: () => Promise.reject(new AppError('conflict', phrase`There is no runner ${'one'}.`)),
  });
  expect(await server.start('double', 21).result).toBe(42);
  await expect(server.start('refuse').result).rejects.toMatchObject({ code: 'conflict', phrase: { values: ['one'] } });
  await expect(server.start('constructor').result).rejects.toThrow('There is no operation "constructor".');
});

test('a stream that nobody reads holds its writer back, and no other call', async () => {
  const content = Buffer.alloc(5 * WINDOW_BYTES, 'abc');
  let isWritten = false;
  const { server } = calledEnds({
    async flood(_, call) {
      await new Promise((done) => call.stream('out').end(content, done));
      isWritten = true;
    },
    ping: () => 'pong',
  });
  const { call } = server.start('flood');
  expect(await server.start('ping').result).toBe('pong');
  await nextTurn();
  expect([isWritten, call.stream('out').readableLength]).toEqual([false, WINDOW_BYTES]);
  expect((await buffer(call.stream('out'))).equals(content)).toBe(true);
});

test('closing fails the calls that were made, and waits for those that are answered to stop', async () => {
  const stopped = [];
  const { server, runner } = calledEnds({
    async wait(name, call) {
      await call.cancelled();
      await nextTurn();
      stopped.push(name);
    },
  });
  const calls = ['one', 'two', 'three'].map((name) => server.start('wait', name));
  await expect(calls[2].result).rejects.toThrow('Too many calls are under way.');
  const cause = new Error('Lost');
  await Promise.all([server.close(cause), runner.close(cause)]);
  expect(stopped).toEqual(['one', 'two']);
  await expect(calls[0].result).rejects.toBe(cause);
  await expect(server.start('wait').result).rejects.toBe(cause);
});

test('a message that breaks the rules is refused', () => {
  const server = new Calls({ side: 'server', handlers: {}, mostIncoming: 1, send() {} });
  const { id } = server.start('anything').call;
  const receive = (message) => () => server.receive(encodeMessage(message));
  expect(() => server.receive(Buffer.from('not a message'))).toThrow();
  expect(() => server.receive(Buffer.alloc(5_000_000, 0x91))).toThrow('it holds too many values');
  expect(receive({ type: 'call', id: 2, operation: 'anything' })).toThrow('it used a wrong id');
  expect(receive({ type: 'data', id, stream: 'out', bytes: Buffer.alloc(2 * WINDOW_BYTES) })).toThrow(
    'more than was read',
  );
});
