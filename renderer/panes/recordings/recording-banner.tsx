import type { ReactNode } from 'react';
import type { OpenRecording } from '../../../shared/recording/steps';
import { Banner } from '../../kit/banner';
import { Button } from '../../kit/button';
import { allowNetwork } from '../../stores/playback';
import { useHostState } from '../host-context';

export function RecordingBanner({
  serverId,
  recording: { fileName, allowsNetwork },
}: {
  serverId: string;
  recording: OpenRecording;
}): ReactNode {
  const isKeptOffline =
    useHostState(({ slots }) => slots.some(({ view }) => view?.wantsNetwork)) && !allowsNetwork;
  const network = allowsNetwork
    ? 'Its widgets may use the network.'
    : isKeptOffline
      ? 'The widget wants the network, and has none.'
      : 'Its widgets have no network.';
  return (
    <Banner
      tone={isKeptOffline ? 'warning' : 'info'}
      actions={
        <Button onClick={() => void allowNetwork(serverId, !allowsNetwork)}>
          {allowsNetwork ? 'Block' : 'Allow'} network
        </Button>
      }
    >
      <strong>{fileName}</strong> is a recording: calls are answered from the file. {network}
    </Banner>
  );
}
