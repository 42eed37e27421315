export const copyable = {
  copyable: {
    copy: 'Copy: {label}',
    copied: 'Copied',
    byHand: 'This browser does not allow copying. The text is selected: copy it yourself.',
  },
};
