import {
  ChevronDown,
  ChevronRight,
  CircleAlert,
  CornerDownRight,
  MousePointerClick,
  TriangleAlert,
} from 'lucide-react';
import { memo, type ReactNode } from 'react';
import type { EventHeader } from '../../../shared/events';
import { formatDuration, revealControls } from '../../../shared/text';
import { setChainFolded } from '../../stores/log';
import type { LogRow } from '../../stores/log-rows';
import { useServers } from '../../stores/servers';

const clock = new Intl.DateTimeFormat('en-GB', {
  hour: '2-digit',
  minute: '2-digit',
  second: '2-digit',
  fractionalSecondDigits: 3,
});

export function directionOf({ source, direction }: EventHeader): string {
  if (!direction) return source;
  return direction === 'in' ? `${source} → host` : `host → ${source}`;
}

interface LogRowProps extends LogRow {
  /** Given apart from the entry, which stays the same object when its answer arrives. */
  pair: LogRow['entry']['pair'];
  isPairSelected: boolean;
}

export const LogRowView = memo(function LogRowView({
  entry,
  place,
  folded,
  pair,
  isPairSelected,
}: LogRowProps): ReactNode {
  const { header } = entry;
  const isLink = place === 'link' || place === 'last-link';
  const serverName = useServers(({ servers }) =>
    servers.length > 1 && !isLink ? servers.find(({ id }) => id === header.serverId)?.name : undefined,
  );
  const level = folded?.some((hidden) => hidden.header.level === 'error') ? 'error' : header.level;
  const [family = ''] = /^(?:ui\/)?notifications\//.exec(header.method) ?? [];
  const durationMs = header.durationMs ?? pair?.header.durationMs;
  const classes = ['log-row', `is-${place}`, level && `level-${level}`, isPairSelected && 'is-pair'];
  return (
    <div className={classes.filter(Boolean).join(' ')} title={clock.format(header.time)}>
      <span
        className="log-chain"
        onClick={(event) => {
          if (place !== 'head') return;
          event.stopPropagation();
          setChainFolded(entry.chainId, !folded);
        }}
      >
        {place === 'head' && (folded ? <ChevronRight /> : <ChevronDown />)}
      </span>
      <span className={`log-direction from-${header.source}`}>{directionOf(header)}</span>
      <span className="log-method">
        {header.kind === 'response' && (
          <CornerDownRight className="muted" role="img" aria-label="response to" />
        )}
        {header.kind === 'gesture' && <MousePointerClick />}
        <span className="clip">
          <span className="log-method-family">{family}</span>
          {revealControls(header.method.slice(family.length))}
        </span>
      </span>
      {level === 'error' && <CircleAlert role="img" aria-label="error" />}
      {level === 'warning' && <TriangleAlert role="img" aria-label="warning" />}
      <span className="log-summary clip">{revealControls(header.summary)}</span>
      {header.isMocked && <span className="tag is-warning">mocked</span>}
      {serverName && <span className="tag">{serverName}</span>}
      {folded && <span className="tag">{folded.length} more</span>}
      <span className="log-duration">{durationMs !== undefined && formatDuration(durationMs)}</span>
    </div>
  );
});
