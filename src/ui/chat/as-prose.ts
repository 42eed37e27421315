/** A reply's Markdown as running text: without its code blocks, its marks and the addresses of its links. */
export const asProse = (markdown: string) =>
  markdown
    .replace(/^```[\s\S]*?(^```|$(?![\s\S]))/gm, ' ')
    .replace(/!?\[([^\]]*)\]\([^)]*\)/g, '$1')
    .replace(/^\s*(#+|>|[-*])\s+|\*\*|`/gm, '');
