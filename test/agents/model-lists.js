// How to get the models that an installed agent offers, without a network, and those that have no list price.
// Claude Code and OpenCode log their own costs.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';

export const modelLists = {
  codex: {
    async read(modules, options) {
      const { stdout } = await execa(join(modules, '.bin/codex'), ['debug', 'models', '--bundled'], options);
      return JSON.parse(stdout).models.flatMap(({ slug, visibility }) => (visibility === 'list' ? slug : []));
    },
    unpriced: [],
  },
  gemini: {
    async read(modules, options) {
      const bundle = join(modules, '@google/gemini-cli/bundle');
      const core = readdirSync(bundle).find((name) => name.startsWith('core-'));
      const script = `
        const { VALID_GEMINI_MODELS } = await import(process.argv[1]);
        console.log(JSON.stringify([...VALID_GEMINI_MODELS]));`;
      const argv = ['--input-type=module', '--eval', script, pathToFileURL(join(bundle, core)).href];
      const { stdout } = await execa(process.execPath, argv, options);
      return JSON.parse(stdout).filter((model) => model !== 'none');
    },
    // The first stands for different models at different providers. Google lists no price for Gemma.
    unpriced: ['gemini-3-flash', 'gemma-4-26b-a4b-it', 'gemma-4-31b-it'],
  },
};
