export const files = {
  files: {
    find: 'Find a file by name',
    noMatch: 'No file has that in its name.',
    emptyFolder: 'Empty',
    more: 'Show more',
    back: 'Back to the files',
    download: 'Download',
    edit: 'Edit',
    unsaved: 'Unsaved edits',
    localEditor: 'Open in a local editor…',
    binaryTitle: 'A binary file',
    binaryHint: 'It has {size, number} bytes. Download it to open it.',
    cut: 'Only the start of its {size, number} bytes is shown. Download it for the rest.',
  },
};
