import { useMemo, type ReactNode } from 'react';
import { formatBytes } from '../../../shared/text';
import { Empty } from '../../kit/pane';
import { profileOf, usePreferences } from '../../stores/preferences';
import { JsonBlock } from '../content-blocks';
import { Entry } from './entry';
import { useShownResult } from './exact-result';

const CHANNELS = ['content', 'structuredContent', '_meta'] as const;

export function DataTab(): ReactNode {
  const result = useShownResult();
  const { model } = usePreferences(profileOf);
  const sizes = useMemo(
    () => CHANNELS.map((name) => new Blob([JSON.stringify(result?.[name]) ?? '']).size),
    [result],
  );
  if (!result) return <Empty>A result’s three channels, and who sees each.</Empty>;

  const reachesModel = { content: true, structuredContent: model.structuredContent, _meta: false };
  return (
    <div className="pane-body">
      {CHANNELS.map((name, index) => (
        <Entry
          key={name}
          title={name}
          about={reachesModel[name] ? 'model and widget' : 'widget only'}
          aside={result[name] === undefined ? 'absent' : formatBytes(sizes[index] ?? 0)}
          startsOpen={name === 'structuredContent'}
        >
          {result[name] === undefined ? (
            <p className="muted">The result has none.</p>
          ) : (
            <JsonBlock value={result[name]} />
          )}
        </Entry>
      ))}
    </div>
  );
}
