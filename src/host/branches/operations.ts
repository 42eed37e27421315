import { findConflictMarkers } from '../git/conflict-markers';
import { replaceFiles } from '../git/snapshot';
import * as applyMove from './apply-move';
import * as compare from './compare';
import { coversPullRequest } from './judged-base';
import { adaptMove, planMergeMove, planRebaseMove } from './plan-move';
import { readBranchTips } from './tips';

export const branchOperations = {
  ...applyMove,
  ...compare,
  adaptMove,
  coversPullRequest,
  findConflictMarkers,
  planMergeMove,
  planRebaseMove,
  readBranchTips,
  replaceFiles,
};
