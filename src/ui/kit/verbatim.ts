/** For a control whose text is for a machine, which a phone's keyboard must not improve. */
export const verbatim = {
  autoCapitalize: 'off',
  autoCorrect: 'off',
  autoComplete: 'off',
  spellCheck: false,
  className: 'font-mono',
};
