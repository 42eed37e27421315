import { type Fields, fieldsOf, textOf } from '@/server/usage/logs/values';

const SCRIPT = '(?:test|lint|check|typecheck|build)(?::[\\w-]+)?';
const RUNNERS = [
  `(?:npm|pnpm|yarn|bun|make|just|deno)(?: run| task)? ${SCRIPT}`,
  '(?:cargo|go|dotnet|swift|mix|mvn|gradle|\\./gradlew|\\./mvnw) (?:test|check|build|vet|clippy|verify)',
  'python3? -m (?:pytest|unittest|mypy)',
  'node --test|playwright test|ruff check|biome check',
  'pytest|vitest|jest|mocha|tsc|eslint|mypy|rspec|phpunit|tox|ctest',
];
const CHECK = new RegExp(`^(?:(?:npx|uv run|poetry run|bundle exec) )?(?:${RUNNERS.join('|')})(?= |$)`);

/**
 * The name of the check that a command runs, without its arguments, which may hold secrets. A pipeline or a list of
 * commands gets no name, because its exit code may be another program's.
 */
export function checkNameIn(command: string) {
  const own = command
    .trim()
    .replace(/^cd [^\s;&|]+ && /, '')
    .replace(/ 2>&1$/, '');
  return /[|;&\n]/.test(own) ? undefined : CHECK.exec(own)?.[0];
}

/** Undefined unless the command ran to its end. */
export function exitCodeIn(event: Fields) {
  const response = fieldsOf(event.tool_response) ?? {};
  const numberIn = (found: RegExpExecArray | null | undefined) => (found ? Number(found[1]) : undefined);
  switch (event.hook_event_name) {
    // Claude Code has one event for success and one for failure.
    case 'PostToolUse': {
      const { interrupted, backgroundTaskId, returnCodeInterpretation } = response;
      return interrupted === false && !backgroundTaskId && !returnCodeInterpretation ? 0 : undefined;
    }
    case 'PostToolUseFailure':
      return event.is_interrupt ? undefined : numberIn(/^Exit code (\d{1,3})\b/.exec(textOf(event.error) ?? ''));
    // Gemini CLI names only a code that is not 0, after the output.
    case 'AfterTool': {
      const text = textOf(response.llmContent) ?? '';
      const code = numberIn([...text.matchAll(/^Exit Code: (\d{1,3})$/gm)].at(-1));
      const hasEnded = /^(<.*>\s*)?Output: /.test(text) && !/^(Signal|Error): /m.test(text) && !response.error;
      return code ?? (hasEnded && !fieldsOf(event.tool_input)?.is_background ? 0 : undefined);
    }
    // Our plugin for OpenCode.
    default:
      return typeof event.exit_code === 'number' ? event.exit_code : undefined;
  }
}
