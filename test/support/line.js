import { once } from 'node:events';
import { connect, createServer } from 'node:net';

/** The network between a runner and its server: a TCP relay on loopback that a test can break, silence or slow. */
export class Line {
  sockets = new Set();
  isDown = false;
  /** How long bytes take each way. */
  delayMs = 0;
  /** Bytes are taken and never delivered, in the directions named here: `up` to the server, `down` to the runner. */
  swallows = new Set();
  swallowed = { up: 0, down: 0 };

  static async to(serverUrl, scratch) {
    const line = new Line();
    const { hostname, port } = new URL(serverUrl);
    const listener = createServer({ noDelay: true }, (near) => {
      if (line.isDown) return near.destroy();
      const far = connect({ host: hostname, port, noDelay: true });
      line.relay(near, far, 'up');
      line.relay(far, near, 'down');
    });
    await once(listener.listen(0, '127.0.0.1'), 'listening');
    line.url = `http://127.0.0.1:${listener.address().port}`;
    scratch.cleanups.push(() => {
      line.cut();
      listener.close();
    });
    return line;
  }

  relay(from, to, direction) {
    const later = (act) => (this.delayMs > 0 ? setTimeout(act, this.delayMs) : act());
    this.sockets.add(from);
    from.on('error', () => {});
    from.on('data', (bytes) => {
      if (this.swallows.has(direction)) this.swallowed[direction] += bytes.length;
      else later(() => to.write(bytes));
    });
    from.on('close', () => {
      this.sockets.delete(from);
      if (!this.swallows.has(direction)) later(() => to.end());
    });
  }

  /** Neither end is told, and what they send is lost. */
  silence(...directions) {
    this.swallows = new Set(directions.length > 0 ? directions : ['up', 'down']);
  }

  /** Both ends see their connections close, and get no new ones. */
  cut() {
    this.isDown = true;
    for (const socket of this.sockets) socket.destroy();
  }

  /** A connection that has lost bytes cannot go on, so those are closed. */
  mend() {
    if (this.swallows.size > 0) this.cut();
    this.swallows.clear();
    this.isDown = false;
  }
}
