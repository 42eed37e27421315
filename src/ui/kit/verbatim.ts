/** Props for a field that takes a command, a path or an id, which a phone's keyboard must not correct. */
export const verbatim = {
  autoCapitalize: 'off',
  autoCorrect: 'off',
  autoComplete: 'off',
  spellCheck: false,
  className: 'font-mono',
};
