import { randomUUID } from 'node:crypto';
import { freePort } from '../../support/free-port.js';
import { Program } from '../../support/program.js';

/** Such as `POST pulls`, `POST statuses failure` or `POST git-receive-pack`. Null for a request that changes nothing. */
function kindOfWrite({ method, path, body }) {
  if (method === 'GET' || path.endsWith('git-upload-pack')) return null;
  const route = path.split('/').findLast((part) => !/^(\d+|[0-9a-f]{40})$/.test(part));
  return route === 'statuses' ? `${method} ${route} ${JSON.parse(body).state}` : `${method} ${route}`;
}

/** Runs the built program. When it is on, it kills that after each step, and in the middle of each write to the forge. */
export class Killer {
  /** Where each kill came, in order. */
  kills = [];
  #step = 'set-up';
  #queue = Promise.resolve();

  static async start(scratch, forge, { isOn }) {
    const program = await Program.create(scratch);
    // It comes back at the same address, which the forge's webhook has.
    program.url = `http://127.0.0.1:${await freePort()}`;
    await program.serve();
    const killer = Object.assign(new Killer(), { program, forge, isOn });
    scratch.cleanups.push(() => killer.stop());
    return killer;
  }

  /** From now on, the first write of each kind in each step reaches the forge, and its reply never comes back. */
  watchWrites() {
    const isNewWrite = (request) => kindOfWrite(request) && !this.kills.includes(this.#placeOf(request));
    this.killAt(isNewWrite, { again: true });
    this.killAt(isNewWrite, { again: true, git: true });
  }

  /** Kills once the forge has answered the next such request. */
  killAt(matches, { again = false, git = false } = {}) {
    if (!this.isOn) return;
    const held = this.forge.intercept(matches, 'holdReply', { once: true, git });
    void held.reached.then((request) =>
      this.#kill(this.#placeOf(request), () => {
        held.cut();
        if (again) this.killAt(matches, { again, git });
      }),
    );
  }

  async step(name, work) {
    this.#step = name;
    await work();
    await this.#kill(`after ${name}`);
  }

  /** No kill comes during `work`. It is for an agent's turn, which is by design not run again after a crash. */
  sparing(work) {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** As a client does it: if a kill cuts the call off, it is sent again with the same request key. */
  async call(send) {
    const requestKey = randomUUID();
    for (;;) {
      await this.#queue;
      const killsBefore = this.kills.length;
      try {
        return await send(this.program.api, requestKey);
      } catch (error) {
        if (this.kills.length === killsBefore) throw this.failedStart ?? error;
      }
    }
  }

  async stop() {
    this.isOn = false;
    await this.#queue;
  }

  #placeOf(request) {
    return `${this.#step}: ${kindOfWrite(request) ?? 'a read'}`;
  }

  #kill(place, whileDown = () => {}) {
    return this.sparing(async () => {
      if (!this.isOn) return whileDown();
      this.kills.push(place);
      await this.program.kill('SIGKILL');
      whileDown();
      await this.program.serve().catch((error) => {
        this.failedStart = error;
      });
    });
  }
}
