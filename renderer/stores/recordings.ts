import { create } from 'zustand';
import { MAX_RECORDING_BYTES, type FileSource } from '../../shared/stored';
import { errorMessage } from '../../shared/text';
import { safeFileName } from '../../shared/widgets/downloads';
import { sourceOfFile } from '../read-file';
import { saveFile } from '../save-file';
import { backend } from './backend';
import { closeServerDialog, selectedServer, useServers } from './servers';

/** The dialog that opens a recording, and why the last file was refused. */
export const useOpening = create<{ isShown: boolean; refusal?: string }>(() => ({ isShown: false }));

export function setOpeningShown(isShown: boolean): void {
  useOpening.setState({ isShown, refusal: undefined });
}

export async function openRecording(file: File | FileSource): Promise<void> {
  try {
    await backend.openRecording(file instanceof File ? await sourceOfFile(file, MAX_RECORDING_BYTES) : file);
    setOpeningShown(false);
    closeServerDialog();
  } catch (error) {
    useOpening.setState({ isShown: true, refusal: errorMessage(error) });
  }
}

export async function exportRecording(): Promise<void> {
  const server = selectedServer(useServers.getState());
  if (!server || server.recording) return;
  const name = safeFileName(server.name.toLowerCase().replace(/[^\p{L}\d]+/gu, '-'));
  saveFile(`${name}.jsonl`, await backend.exportRecording(server.id));
}
