import type { RecordingApi } from '../../shared/recording-api';
import { openRecording, Playback } from './recordings/playback';
import { noticeIfUnrepeatable } from './recordings/recorder';
import { exportRecording } from './recordings/write';
import type { Workspace } from './workspace';

export function recordingApi(workspace: Workspace): RecordingApi {
  const { journal } = workspace;
  const playback = (serverId: string): Playback | undefined =>
    [workspace.session(serverId)].find((session) => session instanceof Playback);

  return {
    notePassword: (field, value) => journal.passwords.add(field, value),
    exportRecording: (serverId) => {
      journal
        .select((header) => header.serverId === serverId)
        .forEach((header) => noticeIfUnrepeatable(workspace, header));
      return exportRecording(workspace, serverId);
    },
    openRecording: (source) => openRecording(workspace, source),
    allowNetwork: (serverId, isAllowed) => playback(serverId)?.allowNetwork(isAllowed),
    rewind: (serverId, stepIndex) => playback(serverId)?.rewind(stepIndex),
    mask: (text) => journal.credentials.mask(text),
  };
}
