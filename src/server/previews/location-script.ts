import { PREVIEW_LOCATION_MESSAGE } from '@/domain/preview';

export const LOCATION_SCRIPT_PATH = '/.taskproof/location.js';

/** Added after the end of each page, where it disturbs no framework's markup. */
export const LOCATION_SCRIPT_TAG = `<script src="${LOCATION_SCRIPT_PATH}"></script>`;

/** Tells the panel's address bar where the framed app is, also when it moves without loading a page. */
export const locationScript = (pageOrigins: string[]) => `(() => {
  document.currentScript.remove();
  if (parent === window) return;
  const report = () => {
    const path = location.pathname + location.search + location.hash;
    for (const origin of ${JSON.stringify(pageOrigins)}) {
      parent.postMessage({ type: '${PREVIEW_LOCATION_MESSAGE}', path }, origin);
    }
  };
  for (const name of ['pushState', 'replaceState']) {
    const original = history[name];
    history[name] = function (...parameters) {
      original.apply(this, parameters);
      report();
    };
  }
  addEventListener('popstate', report);
  report();
})();
`;
