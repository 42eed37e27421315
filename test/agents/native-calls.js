// Calls of each agent's own tools, for `model.script`.

export const shellCall = {
  claude: (command, more) => ({ name: 'Bash', input: { command, description: 'Run it', ...more } }),
  codex: (cmd, more) => ({ name: 'exec_command', input: { cmd, ...more } }),
  gemini: (command, more) => ({ name: 'run_shell_command', input: { command, ...more } }),
  opencode: (command) => ({ name: 'bash', input: { command, description: 'Run it' } }),
  qwen: (command, more) => ({ name: 'run_shell_command', input: { command, is_background: false, ...more } }),
};

/** Makes Codex's command an edit, which it asks about as such. */
const addFile = (path) => `apply_patch <<'END'\n*** Begin Patch\n*** Add File: ${path}\n+hello\n*** End Patch\nEND`;

export const writeCall = {
  claude: (path) => ({ name: 'Write', input: { file_path: path, content: 'hello\n' } }),
  codex: (path) => shellCall.codex(addFile(path)),
  gemini: (path, content = 'hello\n') => ({ name: 'write_file', input: { file_path: path, content } }),
  opencode: (path) => ({ name: 'write', input: { filePath: path, content: 'hello\n' } }),
  qwen: (path) => ({ name: 'write_file', input: { file_path: path, content: 'hello\n' } }),
};

/** The model gives these answers, one to each call that offers it tools, and then its usual ones. */
export function answerInOrder(model, ...answers) {
  model.script(({ tools }) => (tools.length > 0 ? answers.shift() : undefined));
}
