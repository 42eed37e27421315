// A loader for the pages' build. Turbopack keeps all of a library that comes as one file; this keeps only `exports`.
const { build } = require('esbuild');

module.exports = async function trimLibrary() {
  const { outputFiles } = await build({
    stdin: {
      contents: `export { ${this.getOptions().exports} } from ${JSON.stringify(this.resourcePath)};`,
      resolveDir: this.context,
    },
    bundle: true,
    packages: 'external',
    format: 'esm',
    write: false,
  });
  return outputFiles[0].text;
};
