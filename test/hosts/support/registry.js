import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';

const MANIFEST_TYPE = 'application/vnd.oci.image.manifest.v1+json';

/** A stand-in for an image registry on loopback, with just enough for a pull. */
export async function startRegistry(scratch) {
  const files = new Map([['/v2/', { mediaType: 'application/json', content: '{}' }]]);
  const registry = { requests: [], onRequest() {} };
  const server = createServer((request, response) => {
    registry.requests.push(request.url);
    registry.onRequest();
    const file = files.get(request.url);
    if (file) return response.writeHead(200, { 'content-type': file.mediaType }).end(file.content);
    const errors = [{ code: 'MANIFEST_UNKNOWN', message: 'manifest unknown' }];
    response.writeHead(404, { 'content-type': 'application/json' }).end(JSON.stringify({ errors }));
  }).listen(0, '127.0.0.1');
  scratch.cleanups.push(() => server.close().closeAllConnections());
  await once(server, 'listening');
  registry.host = `127.0.0.1:${server.address().port}`;

  function addBlob(repository, mediaType, content) {
    const digest = `sha256:${createHash('sha256').update(content).digest('hex')}`;
    files.set(`/v2/${repository}/blobs/${digest}`, { mediaType, content });
    return { mediaType, digest, size: content.length };
  }

  /** The image holds one file, `/init`: catatonit, which needs no library. */
  registry.publish = async (repository, tag) => {
    const folder = scratch.folder();
    copyFileSync(which.sync('catatonit'), join(folder, 'init'));
    const { stdout: archive } = await execa('tar', ['--create', 'init'], { cwd: folder, encoding: 'buffer' });
    const layer = addBlob(repository, 'application/vnd.oci.image.layer.v1.tar', archive);
    const settings = {
      os: 'linux',
      architecture: process.arch === 'x64' ? 'amd64' : process.arch,
      rootfs: { type: 'layers', diff_ids: [layer.digest] },
    };
    const config = addBlob(repository, 'application/vnd.oci.image.config.v1+json', JSON.stringify(settings));
    const content = JSON.stringify({ schemaVersion: 2, mediaType: MANIFEST_TYPE, config, layers: [layer] });
    files.set(`/v2/${repository}/manifests/${tag}`, { mediaType: MANIFEST_TYPE, content });
  };
  return registry;
}
