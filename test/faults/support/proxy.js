import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';

/** A bad network in front of one port on loopback. */
export class FaultyProxy {
  links = new Set();
  /** Sees each reply with its link, and cuts the link instead of passing it on by returning true. */
  cutsAt = () => false;
  /** While true, a new connection is reset as soon as it speaks. */
  resetsNewLinks = false;

  static async start(scratch, target) {
    const proxy = new FaultyProxy();
    const server = createServer({ noDelay: true }, (near) => {
      if (proxy.resetsNewLinks) near.once('data', () => near.resetAndDestroy());
      else proxy.join(near, connect({ port: target, host: '127.0.0.1', noDelay: true }));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    scratch.cleanups.push(() => {
      server.close();
      proxy.drop();
    });
    return Object.assign(proxy, { port: server.address().port, stopListening: () => server.close() });
  }

  join(near, far) {
    const link = { flowing: Promise.resolve(), isSlow: false, lastSent: '' };
    link.cut = () => {
      near.destroy();
      if (link.keepsFarEnd) return;
      this.links.delete(link);
      far.destroy();
    };
    this.links.add(link);
    const pump = async (from, to) => {
      for await (const data of from.on('error', link.cut)) {
        if (from === far && this.cutsAt(data, link)) return;
        if (from === near) link.lastSent = (link.lastSent + data).slice(-100_000);
        for (let at = 0; at < data.length; ) {
          await link.flowing;
          const piece = data.subarray(at, link.isSlow ? at + 211 : undefined);
          await new Promise((done) => to.write(piece, done));
          at += piece.length;
          if (link.isSlow) await pause(10);
        }
      }
    };
    for (const pumping of [pump(near, far), pump(far, near)]) pumping.catch(() => {}).finally(link.cut);
  }

  drop() {
    for (const link of this.links) Object.assign(link, { keepsFarEnd: false }).cut();
  }

  /** As a router does that has forgotten a connection: the far end never hears of it. */
  dropNearEnds() {
    for (const link of this.links) Object.assign(link, { keepsFarEnd: true }).cut();
  }

  /** The open connections carry nothing for a while, and are not closed. */
  stall(milliseconds) {
    for (const link of this.links) link.flowing = pause(milliseconds);
  }

  /** The open connections carry a few bytes at a time. */
  async slow(milliseconds) {
    const links = [...this.links];
    for (const link of links) link.isSlow = true;
    await pause(milliseconds);
    for (const link of links) link.isSlow = false;
  }
}
