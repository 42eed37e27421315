/** Saves text as a file that is named after the words of `title`. */
export function download(text: string, { title, extension, type }: { title: string; extension: string; type: string }) {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['taskproof'];
  const href = URL.createObjectURL(new Blob([text], { type }));
  Object.assign(document.createElement('a'), { href, download: `${words.join('-')}.${extension}` }).click();
  URL.revokeObjectURL(href);
}
