// The pages' build parses the messages, so that browsers need no ICU parser.
import { en } from './en' with { turbopackAs: '*.js', turbopackLoader: '../../../../scripts/precompile-messages.cjs' };

export { en };
