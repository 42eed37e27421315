import { useState } from 'react';

/** A way of showing diffs, which this browser remembers. */
export function useViewSetting(name: 'split-diffs' | 'hide-whitespace' | 'hide-file-tree') {
  const key = `taskproof.${name}`;
  const [isOn, setIsOn] = useState(() => localStorage.getItem(key) === 'true');
  function toggle() {
    localStorage.setItem(key, String(!isOn));
    setIsOn(!isOn);
  }
  return { isOn, toggle };
}

export type Toggle = ReturnType<typeof useViewSetting>;
