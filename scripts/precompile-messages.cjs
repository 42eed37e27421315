// A loader for the pages' build. It turns a catalogue into parsed messages, so that browsers need no ICU parser.
const { resolve } = require('node:path');
const { build } = require('esbuild');

module.exports = async function precompileMessages() {
  const { default: compile } = await import('@eloqnt/icu-minify/compile');
  const { outputFiles, metafile } = await build({
    entryPoints: [this.resourcePath],
    bundle: true,
    format: 'esm',
    metafile: true,
    write: false,
  });
  for (const input of Object.keys(metafile.inputs)) this.addDependency(resolve(input));
  const exported = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const compileAll = (messages) =>
    typeof messages === 'string'
      ? compile(messages)
      : Object.fromEntries(Object.entries(messages).map(([key, inner]) => [key, compileAll(inner)]));
  // The mark tells the service worker's build which script holds which language.
  return Object.entries(exported)
    .map(
      ([name, messages]) =>
        `export const ${name} = ${JSON.stringify({ ...compileAll(messages), _: `catalogue:${name}` })};`,
    )
    .join('\n');
};
