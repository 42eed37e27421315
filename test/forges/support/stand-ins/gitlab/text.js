const DRAFT_MARK = /^(?:\[draft\]|\(draft\)|draft:)\s*/i;

export const readTitle = (title) => ({ title: title.replace(DRAFT_MARK, ''), isDraft: DRAFT_MARK.test(title) });

/** A few of GitLab's many. */
const ACTIONS = {
  close: (pull) => pull.setState('closed'),
  merge: (pull, user) => pull.merge({ user, method: 'merge' }),
  approve: (pull, author) => pull.addReview({ author, verdict: 'approve' }),
  draft: (pull) => pull.edit({ isDraft: true }),
  ready: (pull) => pull.edit({ isDraft: false }),
};

const COMMAND = new RegExp(`^/(${Object.keys(ACTIONS).join('|')})(?: .*)?(?:\\n|$)`, 'gim');

/** Runs the lines that are quick actions, and returns what is left. GitLab spares code blocks, and this does not. */
export function runQuickActions(pull, user, text) {
  const rest = text.replaceAll('\r', '').replace(COMMAND, (_line, name) => {
    ACTIONS[name.toLowerCase()](pull, user);
    return '';
  });
  return rest.trimEnd();
}
