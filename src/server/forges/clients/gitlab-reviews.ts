import type { DiscussionSchema, MergeRequestDiscussionNoteSchema, MergeRequestSchema } from '@gitbeaker/rest';
import type { ForgeClient, ForgeThread } from '../forge-client';
import { nullIfNotFound } from './failures';
import { type GitLabApi, onePage, toSeconds } from './gitlab-api';
import { escapeQuickActions, unescapeQuickActions } from './gitlab-text';
import { readPages } from './read-pages';

type Position = MergeRequestDiscussionNoteSchema['position'];

function placeOf(position: Position): Pick<ForgeThread, 'file' | 'line' | 'side'> {
  if (!position) return { file: null, line: null, side: 'new' };
  const file = position.new_path ?? position.old_path ?? null;
  // A line that did not change has both numbers, and a comment on a whole file or an image has neither.
  if (position.new_line) return { file, line: Number(position.new_line), side: 'new' };
  return position.old_line ? { file, line: Number(position.old_line), side: 'old' } : { file, line: null, side: 'new' };
}

function toThread(discussion: DiscussionSchema, request: MergeRequestSchema): ForgeThread | [] {
  // GitLab's own notes, such as "added 1 commit", are in the same list.
  const notes = (discussion.notes ?? []).filter((note) => !note.system) as MergeRequestDiscussionNoteSchema[];
  const [first] = notes;
  if (!first) return [];
  return {
    id: discussion.id,
    ...placeOf(first.position),
    hunk: null,
    isResolved: first.resolved === true,
    // At each push, GitLab moves a position on to the new commit, unless its line has changed.
    isOutdated: first.position ? first.position.head_sha !== request.sha : false,
    comments: notes.map((note) => ({
      id: String(note.id),
      author: String(note.author.username),
      body: unescapeQuickActions(note.body),
      url: `${request.web_url}#note_${note.id}`,
      createdAt: toSeconds(note.created_at),
    })),
  };
}

export function gitLabReviews(api: GitLabApi): Pick<ForgeClient, 'reviewState' | 'threads' | 'reply'> {
  return {
    async reviewState(path, number) {
      const reviewers = await api.MergeRequests.showReviewers(path, number);
      if (reviewers.some(({ state }) => state === 'requested_changes')) return 'changes_requested';
      const approvals = await api.MergeRequestApprovals.showConfiguration(path, { mergerequestIId: number });
      return approvals.approved_by?.length ? 'approved' : 'none';
    },

    async threads(path, number) {
      const request = await api.MergeRequests.show(path, number);
      const discussions = await readPages((paging) => api.MergeRequestDiscussions.all(path, number, onePage(paging)));
      return discussions.flatMap((discussion) => toThread(discussion, request));
    },

    async reply(path, number, thread, body) {
      const text = escapeQuickActions(body);
      const note = await api.MergeRequestDiscussions.addNote(path, number, thread.id, text).catch(nullIfNotFound);
      if (!note) await api.MergeRequestNotes.create(path, number, text);
    },
  };
}
