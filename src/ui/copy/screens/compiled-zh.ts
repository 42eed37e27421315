// The pages' build parses the messages, so that browsers need no ICU parser.
import { zh } from './zh' with { turbopackAs: '*.js', turbopackLoader: '../../../../scripts/precompile-messages.cjs' };

export { zh };
