// Translations of the server's phrases. They are fetched at the first error, since most pages never show one.
import { create } from 'zustand';

type Translations = Record<string, string>;

export const usePhrases = create<Translations>(() => ({}));

let source = async (): Promise<Translations> => ({});
let loading: Promise<void> | undefined;

export function setPhraseSource(load: typeof source) {
  if (load === source) return;
  source = load;
  loading = undefined;
  usePhrases.setState({}, true);
}

/** Never fails: without its translation, a phrase is shown in English. */
export function loadPhrases() {
  const asked = source;
  loading ??= asked().then(
    (phrases) => {
      if (asked === source) usePhrases.setState(phrases, true);
    },
    () => {
      loading = undefined;
    },
  );
  return loading;
}

export function translatePhrase(key: string) {
  void loadPhrases();
  const phrases = usePhrases.getState();
  return (Object.hasOwn(phrases, key) && phrases[key]) || key;
}
