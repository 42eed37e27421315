// The model's things, in the shapes of GitHub's REST API.

export const time = (milliseconds) => milliseconds && new Date(milliseconds).toISOString().replace(/\.\d+/, '');

const apiUrl = (repository) => `${repository.forge.url}/api/v3/repos/${repository.path}`;
const identity = (kind, id) => ({ id, node_id: `${kind}_${id}` });
const urlsUnder = (base, names) => Object.fromEntries(names.map((name) => [`${name}_url`, `${base}/${name}`]));
const links = (urls) => Object.fromEntries(Object.entries(urls).map(([name, href]) => [name, { href }]));
const association = (repository, user) => (repository.canWrite(user) ? 'COLLABORATOR' : 'NONE');
const words = (text) => text.trim().split(/\s+/);

const USER_URLS = words(
  'avatar events followers following gists organizations received_events repos starred subscriptions',
);

const REPOSITORY_URLS = words(`
  archive assignees blobs branches collaborators comments commits compare contents contributors deployments downloads
  events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels languages merges
  milestones notifications pulls releases stargazers statuses subscribers subscription tags teams trees`);

const REPOSITORY_COUNTS = words(
  'forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count',
);

export function user(forge, { id, login }) {
  const url = `${forge.url}/api/v3/users/${login}`;
  return {
    ...identity('U', id),
    ...urlsUnder(url, USER_URLS),
    login,
    url,
    html_url: `${forge.url}/${login}`,
    gravatar_id: '',
    type: 'User',
    site_admin: false,
  };
}

export const profile = (forge, account) => ({
  ...user(forge, account),
  name: null,
  company: null,
  blog: '',
  location: null,
  email: null,
  hireable: null,
  bio: null,
  public_repos: 0,
  public_gists: 0,
  followers: 0,
  following: 0,
  created_at: '2020-01-01T00:00:00Z',
  updated_at: '2020-01-01T00:00:00Z',
});

export function repository(hosted) {
  const { host } = new URL(hosted.url);
  return {
    ...identity('R', hosted.id),
    ...urlsUnder(apiUrl(hosted), REPOSITORY_URLS),
    ...Object.fromEntries(REPOSITORY_COUNTS.map((name) => [name, 0])),
    name: hosted.name,
    full_name: hosted.path,
    owner: user(hosted.forge, { id: hosted.owner.id, login: hosted.path.split('/')[0] }),
    description: hosted.description,
    private: hosted.isPrivate,
    fork: hosted.parent !== null,
    default_branch: hosted.defaultBranch,
    url: apiUrl(hosted),
    html_url: hosted.url,
    svn_url: hosted.url,
    clone_url: `${hosted.url}.git`,
    git_url: `git://${host}/${hosted.path}.git`,
    ssh_url: `git@${host}:${hosted.path}.git`,
    mirror_url: null,
    homepage: null,
    language: null,
    license: null,
    has_downloads: true,
    has_issues: true,
    has_projects: false,
    has_wiki: false,
    has_pages: false,
    has_discussions: false,
    archived: false,
    disabled: false,
    created_at: time(hosted.createdAt),
    updated_at: time(hosted.createdAt),
    pushed_at: time(hosted.createdAt),
  };
}

export const fullRepository = (hosted, viewer) => ({
  ...repository(hosted),
  network_count: 0,
  subscribers_count: 0,
  // Only those who can push are shown how it may be merged.
  ...(hosted.canWrite(viewer) && {
    allow_merge_commit: hosted.mergeMethods.includes('merge'),
    allow_squash_merge: hosted.mergeMethods.includes('squash'),
    allow_rebase_merge: hosted.mergeMethods.includes('rebase'),
  }),
});

const label = (hosted, name) => ({
  ...identity('LA', hosted.id),
  name,
  url: `${apiUrl(hosted)}/labels/${encodeURIComponent(name)}`,
  description: null,
  color: 'ededed',
  default: false,
  archived_at: null,
  archived_by: null,
});

export const webUrl = (item) => `${item.repository.url}/${item.ref ? 'pull' : 'issues'}/${item.number}`;
const issueUrl = (item) => `${apiUrl(item.repository)}/issues/${item.number}`;
const pullUrl = (item) => `${apiUrl(item.repository)}/pulls/${item.number}`;

const issueOrPull = (item) => ({
  number: item.number,
  html_url: webUrl(item),
  comments_url: `${issueUrl(item)}/comments`,
  title: item.title,
  body: item.body || null,
  state: item.state === 'open' ? 'open' : 'closed',
  user: user(item.forge, item.author),
  author_association: association(item.repository, item.author),
  labels: item.labels.map((name) => label(item.repository, name)),
  assignee: null,
  milestone: null,
  locked: false,
  created_at: time(item.createdAt),
  updated_at: time(item.updatedAt),
  closed_at: time(item.closedAt),
});

/** To GitHub, every pull request is an issue too. */
export const issue = (item) => ({
  ...identity('I', item.id),
  ...issueOrPull(item),
  ...urlsUnder(issueUrl(item), ['events', 'labels']),
  url: issueUrl(item),
  repository_url: apiUrl(item.repository),
  comments: item.comments.length,
  ...(item.ref && {
    pull_request: { ...diffUrls(item), url: pullUrl(item), html_url: webUrl(item) },
  }),
});

const diffUrls = (item) => ({ diff_url: `${webUrl(item)}.diff`, patch_url: `${webUrl(item)}.patch` });

export const labelEvent = (item, event) => ({
  ...identity('LE', event.id),
  url: `${apiUrl(item.repository)}/issues/events/${event.id}`,
  event: event.action === 'add' ? 'labeled' : 'unlabeled',
  label: { name: event.name, color: 'ededed' },
  actor: user(item.forge, event.user),
  commit_id: null,
  commit_url: null,
  performed_via_github_app: null,
  created_at: time(event.createdAt),
});

function branch(hosted, ref, sha) {
  const repo = repository(hosted);
  return { label: `${repo.owner.login}:${ref}`, ref, sha, repo, user: repo.owner };
}

export function listedPull(item) {
  const urls = urlsUnder(pullUrl(item), ['commits', 'review_comment', 'review_comments', 'statuses']);
  return {
    ...identity('PR', item.id),
    ...issueOrPull(item),
    ...urls,
    ...diffUrls(item),
    url: pullUrl(item),
    issue_url: issueUrl(item),
    draft: item.isDraft,
    head: branch(item.source, item.branch, item.commit),
    base: branch(item.repository, item.base, item.baseCommit),
    merged_at: item.merged && time(item.closedAt),
    merge_commit_sha: item.merged?.commit ?? null,
    auto_merge: null,
    _links: links({
      self: pullUrl(item),
      html: webUrl(item),
      issue: issueUrl(item),
      comments: `${issueUrl(item)}/comments`,
      commits: urls.commits_url,
      statuses: urls.statuses_url,
      review_comment: urls.review_comment_url,
      review_comments: urls.review_comments_url,
    }),
  };
}

export const pull = (item) => ({
  ...listedPull(item),
  merged: item.merged !== null,
  merged_by: item.merged && user(item.forge, item.merged.user),
  // GitHub works this out in the background, and says null until then.
  mergeable: null,
  mergeable_state: 'unknown',
  maintainer_can_modify: false,
  comments: item.comments.length,
  review_comments: item.threads.flatMap((thread) => thread.comments).length,
  commits: 1,
  additions: 0,
  deletions: 0,
  changed_files: 0,
});

const written = (item, { author, body }) => ({
  body,
  user: user(item.forge, author),
  author_association: association(item.repository, author),
});

export const comment = (item, note) => ({
  ...identity('IC', note.id),
  ...written(item, note),
  url: `${apiUrl(item.repository)}/issues/comments/${note.id}`,
  html_url: `${webUrl(item)}#issuecomment-${note.id}`,
  issue_url: issueUrl(item),
  created_at: time(note.createdAt),
  updated_at: time(note.createdAt),
});

export const REVIEW_STATES = { approve: 'APPROVED', request_changes: 'CHANGES_REQUESTED', comment: 'COMMENTED' };

export function review(item, note) {
  const html_url = `${webUrl(item)}#pullrequestreview-${note.id}`;
  return {
    ...identity('PRR', note.id),
    ...written(item, note),
    state: REVIEW_STATES[note.verdict],
    commit_id: note.commit,
    submitted_at: time(note.createdAt),
    html_url,
    pull_request_url: pullUrl(item),
    _links: links({ html: html_url, pull_request: pullUrl(item) }),
  };
}

export function lineComment(item, thread, note) {
  const [first] = thread.comments;
  const url = `${apiUrl(item.repository)}/pulls/comments/${note.id}`;
  const html_url = `${webUrl(item)}#discussion_r${note.id}`;
  return {
    ...identity('PRRC', note.id),
    ...written(item, note),
    ...(note !== first && { in_reply_to_id: first.id }),
    // GitHub's description has no null here, and its server sends one.
    ...(!thread.isOutdated && { line: thread.line }),
    original_line: thread.line,
    side: thread.side === 'old' ? 'LEFT' : 'RIGHT',
    subject_type: 'line',
    path: thread.file,
    diff_hunk: thread.hunk,
    commit_id: thread.isOutdated ? thread.commit : item.commit,
    original_commit_id: thread.commit,
    pull_request_review_id: note.review.id,
    url,
    html_url,
    pull_request_url: pullUrl(item),
    created_at: time(note.createdAt),
    updated_at: time(note.createdAt),
    _links: links({ self: url, html: html_url, pull_request: pullUrl(item) }),
  };
}

export const status = (hosted, result) => ({
  ...identity('SC', result.id),
  url: `${apiUrl(hosted)}/statuses/${result.commit}`,
  context: result.name,
  state: result.state,
  description: result.summary,
  target_url: result.url,
  avatar_url: null,
  created_at: time(result.createdAt),
  updated_at: time(result.createdAt),
});

export function combinedStatus(hosted, commit, all, page) {
  const has = (...states) => all.some(({ state }) => states.includes(state));
  const unfailed = all.length === 0 || has('pending') ? 'pending' : 'success';
  return {
    state: has('failure', 'error') ? 'failure' : unfailed,
    sha: commit,
    total_count: all.length,
    statuses: page.map((result) => status(hosted, result)),
    repository: repository(hosted),
    commit_url: `${apiUrl(hosted)}/commits/${commit}`,
    url: `${apiUrl(hosted)}/commits/${commit}/status`,
  };
}

const CONCLUSIONS = { pending: null, success: 'success', failure: 'failure', error: 'timed_out', skipped: 'skipped' };

const runUrl = (hosted, result) => `${apiUrl(hosted)}/actions/runs/${result.id}`;

/** What a check run, a job and a workflow's run all have. */
function progress(hosted, result) {
  const isDone = result.state !== 'pending';
  return {
    ...identity('CR', result.id),
    name: result.name,
    head_sha: result.commit,
    status: isDone ? 'completed' : 'in_progress',
    conclusion: CONCLUSIONS[result.state],
    html_url: `${hosted.url}/actions/runs/${result.id}/job/${result.id}`,
    started_at: time(result.createdAt),
    completed_at: isDone ? time(result.createdAt) : null,
  };
}

export const workflowRun = (hosted, result) => ({
  ...progress(hosted, result),
  ...urlsUnder(runUrl(hosted, result), words('jobs logs check_suite cancel rerun artifacts workflow')),
  url: runUrl(hosted, result),
  display_title: result.name,
  run_number: 1,
  event: 'push',
  path: '.github/workflows/ci.yml',
  workflow_id: 1,
  head_branch: null,
  head_commit: null,
  head_repository: repository(hosted),
  repository: repository(hosted),
  pull_requests: [],
  created_at: time(result.createdAt),
  updated_at: time(result.createdAt),
});

export const job = (hosted, result) => ({
  ...progress(hosted, result),
  url: `${apiUrl(hosted)}/actions/jobs/${result.id}`,
  check_run_url: `${apiUrl(hosted)}/check-runs/${result.id}`,
  run_id: result.id,
  run_url: runUrl(hosted, result),
  workflow_name: 'CI',
  head_branch: null,
  labels: [],
  runner_id: null,
  runner_name: null,
  runner_group_id: null,
  runner_group_name: null,
  created_at: time(result.createdAt),
});

export function checkRun(hosted, result) {
  const { forge } = hosted;
  const url = `${apiUrl(hosted)}/check-runs/${result.id}`;
  const run = progress(hosted, result);
  return {
    ...run,
    output: {
      title: result.summary,
      summary: null,
      text: null,
      annotations_count: 0,
      annotations_url: `${url}/annotations`,
    },
    url,
    details_url: run.html_url,
    external_id: null,
    check_suite: { id: result.id },
    pull_requests: [],
    app: {
      ...identity('A', 1),
      slug: 'github-actions',
      name: 'GitHub Actions',
      description: null,
      owner: user(forge, { id: 1, login: 'github' }),
      external_url: forge.url,
      html_url: `${forge.url}/apps/github-actions`,
      permissions: {},
      events: [],
      created_at: '2020-01-01T00:00:00Z',
      updated_at: '2020-01-01T00:00:00Z',
    },
  };
}
