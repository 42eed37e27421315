export const localEditors = { vscode: 'VS Code', cursor: 'Cursor', zed: 'Zed' };
export type LocalEditor = keyof typeof localEditors;

/** `host` or `user@host`, and never something that ssh could take for an option. */
export const SSH_HOST = '(\\w[\\w.\\-]*@)?\\w[\\w.\\-]*';

/** The link that opens a folder in an editor: over SSH, or without a host on the browser's own machine. */
export function editorLink(editor: LocalEditor, folder: string, sshHost: string) {
  const path = folder.split('/').map(encodeURIComponent).join('/');
  if (!sshHost) return `${editor}://file${path}`;
  return editor === 'zed' ? `zed://ssh/${sshHost}${path}` : `${editor}://vscode-remote/ssh-remote+${sshHost}${path}`;
}
