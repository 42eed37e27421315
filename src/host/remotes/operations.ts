import { listServerFolders } from '../repositories/server-folders';
import * as baseTip from './base-tip';
import * as cloneState from './clone-state';
import * as remoteSettings from './remote-settings';

export const remoteOperations = { ...baseTip, ...cloneState, ...remoteSettings, listServerFolders };
