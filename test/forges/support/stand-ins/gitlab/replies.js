// The model's things, in the shapes of GitLab's REST API.

const time = (milliseconds) => milliseconds && new Date(milliseconds).toISOString();
const apiUrl = (project) => `${project.forge.url}/api/v4/projects/${project.id}`;

export const webUrl = (item) => `${item.repository.url}/-/${item.ref ? 'merge_requests' : 'issues'}/${item.number}`;

export const user = (forge, { id, login }) => ({
  id,
  username: login,
  name: login,
  state: 'active',
  avatar_url: null,
  web_url: `${forge.url}/${login}`,
});

export const token = (account) => ({
  id: account.id,
  name: 'taskproof',
  user_id: account.id,
  scopes: account.scopes,
  active: true,
  revoked: false,
  created_at: '2020-01-01T00:00:00.000Z',
  last_used_at: null,
});

export function project(hosted) {
  const groups = hosted.path.split('/').slice(0, -1);
  const allows = (method) => hosted.mergeMethods.includes(method);
  const squashing = allows('merge') || allows('rebase') ? 'default_off' : 'always';
  return {
    id: hosted.id,
    name: hosted.name,
    path: hosted.name,
    name_with_namespace: hosted.path.replaceAll('/', ' / '),
    path_with_namespace: hosted.path,
    description: hosted.description,
    visibility: hosted.isPrivate ? 'private' : 'public',
    default_branch: hosted.defaultBranch,
    merge_method: allows('rebase') && !allows('merge') ? 'ff' : 'merge',
    squash_option: allows('squash') ? squashing : 'never',
    web_url: hosted.url,
    http_url_to_repo: `${hosted.url}.git`,
    ssh_url_to_repo: `git@${new URL(hosted.url).hostname}:${hosted.path}.git`,
    readme_url: null,
    avatar_url: null,
    topics: [],
    forks_count: 0,
    star_count: 0,
    created_at: time(hosted.createdAt),
    last_activity_at: time(hosted.createdAt),
    namespace: {
      id: hosted.owner.id,
      name: groups.at(-1),
      path: groups.at(-1),
      full_path: groups.join('/'),
      kind: groups.length > 1 ? 'group' : 'user',
      avatar_url: null,
      web_url: `${hosted.forge.url}/${groups.join('/')}`,
    },
  };
}

const summary = (item) => ({
  id: item.id,
  iid: item.number,
  project_id: item.repository.id,
  title: `${item.isDraft ? 'Draft: ' : ''}${item.title}`,
  description: item.body || null,
  state: item.state === 'open' ? 'opened' : item.state,
  created_at: time(item.createdAt),
  updated_at: time(item.updatedAt),
});

function issueOrPull(item, sign) {
  const reference = `${sign}${item.number}`;
  return {
    ...summary(item),
    author: user(item.forge, item.author),
    labels: item.labels,
    web_url: webUrl(item),
    closed_at: item.state === 'closed' ? time(item.closedAt) : null,
    closed_by: null,
    assignees: [],
    milestone: null,
    upvotes: 0,
    downvotes: 0,
    user_notes_count: item.comments.length,
    discussion_locked: null,
    references: { short: reference, relative: reference, full: `${item.repository.path}${reference}` },
    time_stats: { time_estimate: 0, total_time_spent: 0, human_time_estimate: null, human_total_time_spent: null },
    task_completion_status: { count: 0, completed_count: 0 },
  };
}

export function issue(item) {
  const self = `${apiUrl(item.repository)}/issues/${item.number}`;
  return {
    ...issueOrPull(item, '#'),
    type: 'ISSUE',
    confidential: false,
    due_date: null,
    has_tasks: false,
    task_status: '',
    merge_requests_count: 0,
    subscribed: false,
    _links: { self, notes: `${self}/notes`, award_emoji: `${self}/award_emoji`, project: apiUrl(item.repository) },
  };
}

export const labelEvent = (item, event) => ({
  id: event.id,
  action: event.action,
  user: user(item.forge, event.user),
  resource_type: 'Issue',
  resource_id: item.id,
  created_at: time(event.createdAt),
  label: { id: 1, name: event.name, description: null, description_html: '', color: '#ededed', text_color: '#000000' },
});

const MERGE_STATUSES = {
  not_open: 'not_open',
  draft: 'draft_status',
  statuses: 'ci_must_pass',
  approvals: 'not_approved',
  changes_requested: 'requested_changes',
};

export const pull = (item) => ({
  ...issueOrPull(item, '!'),
  reference: `!${item.number}`,
  draft: item.isDraft,
  work_in_progress: item.isDraft,
  sha: item.commit,
  source_branch: item.branch,
  source_project_id: item.source.id,
  target_branch: item.base,
  target_project_id: item.repository.id,
  merge_status: 'can_be_merged',
  detailed_merge_status: MERGE_STATUSES[item.obstacle()] ?? 'mergeable',
  merged_at: item.merged && time(item.closedAt),
  merged_by: item.merged && user(item.forge, item.merged.user),
  merge_commit_sha: item.merged?.commit ?? null,
  squash_commit_sha: null,
  squash: false,
  assignee: null,
  reviewers: item.standingReviews().map(({ author }) => user(item.forge, author)),
  merge_when_pipeline_succeeds: false,
  should_remove_source_branch: null,
  force_remove_source_branch: false,
  has_conflicts: false,
  blocking_discussions_resolved: true,
  approvals_before_merge: null,
  prepared_at: time(item.createdAt),
});

export const reviewer = (item, review) => ({
  user: user(item.forge, review.author),
  state: review.verdict === 'approve' ? 'approved' : 'requested_changes',
  created_at: time(review.createdAt),
});

export function approvals(item, approvers) {
  const required = item.repository.protections.get(item.base)?.approvals ?? 0;
  return {
    ...summary(item),
    merge_status: 'can_be_merged',
    approvals_required: required,
    approvals_left: Math.max(0, required - approvers.length),
    approved_by: approvers.map((approver) => ({ user: user(item.forge, approver) })),
  };
}

const position = (item, thread) => ({
  position_type: 'text',
  base_sha: item.baseCommit,
  start_sha: item.baseCommit,
  head_sha: thread.isOutdated ? thread.commit : item.commit,
  old_path: thread.file,
  new_path: thread.file,
  old_line: thread.side === 'old' ? thread.line : null,
  new_line: thread.side === 'old' ? null : thread.line,
});

export function note(item, comment, { thread = null, isAlone = true } = {}) {
  const isResolvable = thread !== null || !isAlone;
  const typeOnTheWhole = isAlone ? null : 'DiscussionNote';
  return {
    id: comment.id,
    type: thread ? 'DiffNote' : typeOnTheWhole,
    body: comment.body,
    author: user(item.forge, comment.author),
    system: comment.isSystem ?? false,
    attachment: null,
    noteable_type: 'MergeRequest',
    noteable_id: item.id,
    noteable_iid: item.number,
    created_at: time(comment.createdAt),
    updated_at: time(comment.createdAt),
    resolvable: isResolvable,
    ...(isResolvable && { resolved: thread?.isResolved ?? false }),
    ...(thread && { position: position(item, thread) }),
  };
}

export function discussion(item, { id, comments, thread }) {
  const isAlone = !thread && comments.length === 1;
  return { id, individual_note: isAlone, notes: comments.map((comment) => note(item, comment, { thread, isAlone })) };
}

export const STATUS_STATES = { pending: 'pending', success: 'success', failure: 'failed', error: 'canceled' };

export const status = (hosted, result) => ({
  id: result.id,
  sha: result.commit,
  ref: result.ref ?? hosted.defaultBranch,
  name: result.name,
  status: STATUS_STATES[result.state],
  description: result.summary,
  target_url: result.url,
  allow_failure: result.mayFail ?? false,
  author: user(hosted.forge, result.author),
  created_at: time(result.createdAt),
});
