/** Puts text on the clipboard, and says whether that worked. Call it while handling a tap or a key. */
export async function copyText(text: string) {
  // The clipboard API is absent over plain HTTP.
  if (!navigator.clipboard) return copyBySelection(text);
  return navigator.clipboard.writeText(text).then(
    () => true,
    () => copyBySelection(text),
  );
}

/** Safari copies only while something is selected. Unlike a text field, a selection leaves the focus where it is. */
function copyBySelection(text: string) {
  const holder = Object.assign(document.createElement('pre'), { textContent: text, className: 'sr-only' });
  function write(event: ClipboardEvent) {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
  }
  document.body.append(holder);
  getSelection()?.selectAllChildren(holder);
  document.addEventListener('copy', write);
  const isCopied = document.execCommand('copy');
  document.removeEventListener('copy', write);
  holder.remove();
  return isCopied;
}
