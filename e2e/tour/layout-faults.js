/** Runs in the page. Lists what is wider than its box and, for a finger, the targets under 44 px. */
export function layoutFaults(isPhone) {
  const TARGETS = 'a[href], button, input, select, textarea, summary, [role=menuitem], [role=option], [role=tab]';
  const describe = (element) => {
    const name = element.ariaLabel || element.textContent.trim() || element.getAttribute('class') || '';
    return `<${element.localName}> “${name.slice(0, 50)}”`;
  };
  // The terminal draws its own grid, and is one large target.
  const shown = [...document.querySelectorAll('html, body *')].filter(
    (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest('.xterm, .sr-only, [inert]'),
  );

  function overflows(element) {
    const { overflowX, textOverflow, clipPath, clip } = getComputedStyle(element);
    if (element.scrollWidth <= element.clientWidth + 1) return false;
    if (element === document.documentElement) return true;
    if (element.localName === 'button' && overflowX === 'visible' && !element.querySelector('.absolute')) return true;
    const isClippedOnPurpose = textOverflow === 'ellipsis' || clipPath !== 'none' || clip !== 'auto';
    const keepsItsLines = element.matches('input, select, pre, .markdown table');
    return isPhone && overflowX !== 'visible' && !isClippedOnPurpose && !keepsItsLines;
  }

  function isInSentence(element) {
    const isInline = element.localName === 'a' && getComputedStyle(element).display === 'inline';
    return isInline && element.parentElement.textContent.trim() !== element.textContent.trim();
  }

  /** A label passes a tap on to its input, and a link can stretch over its whole row. */
  function tappedBox(element) {
    const isStretched = getComputedStyle(element, '::after').position === 'absolute';
    return (isStretched ? element.offsetParent : (element.closest('label') ?? element)).getBoundingClientRect();
  }

  const small = shown
    .filter((element) => isPhone && element.matches(TARGETS) && !isInSentence(element))
    .map((element) => [describe(element), tappedBox(element)])
    .filter(([, { width, height }]) => Math.round(Math.min(width, height)) < 44)
    .map(([name, { width, height }]) => `small target: ${name} is ${Math.round(width)}×${Math.round(height)}`);
  return [...shown.filter(overflows).map((element) => `sideways: ${describe(element)}`), ...small];
}
