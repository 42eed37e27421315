export const composer = {
  composer: {
    label: 'Message',
    placeholder: 'Message, @file or /command',
    placeholderBusy: 'Queue a message for after this turn',
    send: 'Send',
    queue: 'Add to queue',
    stop: 'Stop',
    mode: 'Mode',
    model: 'Model',
    attach: 'Attach images',
    detach: 'Remove {name}',
    tooLarge: '{name} is larger than the attachment limit of {limit}.',
    suggestions: 'Suggestions',
  },
};
