/** Compares paths as a tree lists them: whatever lies in one folder stays together. */
export function byTreeOrder(a: string, b: string) {
  const [left, right] = [a.replaceAll('/', '\0'), b.replaceAll('/', '\0')];
  return left < right ? -1 : Number(left > right);
}

export type TreeNode<File> =
  { kind: 'file'; name: string; file: File } | { kind: 'folder'; name: string; children: TreeNode<File>[] };

/** Keeps the files' order. A folder that holds only another folder shares a node with it, as in `src/ui`. */
export function buildTree<File extends { path: string }>(files: File[]) {
  const top: TreeNode<File>[] = [];
  const folders = new Map<string, TreeNode<File>[]>();
  for (const file of files) {
    // A nested repository is one entry, which ends in a slash.
    const names = file.path.split('/').filter(Boolean);
    let siblings = top;
    let folder = '';
    for (const name of names.slice(0, -1)) {
      folder += `${name}/`;
      const children = folders.get(folder) ?? [];
      if (!folders.has(folder)) siblings.push({ kind: 'folder', name, children });
      folders.set(folder, children);
      siblings = children;
    }
    siblings.push({ kind: 'file', name: names.at(-1) ?? '', file });
  }
  return top.map(joinLoneFolders);
}

function joinLoneFolders<File>(node: TreeNode<File>): TreeNode<File> {
  if (node.kind === 'file') return node;
  const children = node.children.map(joinLoneFolders);
  const [only] = children;
  if (children.length === 1 && only?.kind === 'folder') return { ...only, name: `${node.name}/${only.name}` };
  return { ...node, children };
}
