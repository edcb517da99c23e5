import { useState, type ReactNode } from 'react';
import { asString } from '../../../shared/json';
import type { Prompt, Resource, ResourceTemplate } from '../../../shared/servers';
import { List } from '../../kit/list';
import { PromptDialog, TemplateDialog } from './fetch-dialogs';
import { ResourceDialog } from './resource-dialog';

export const ROW_HEIGHT = 26;

interface Row {
  key: string;
  description: unknown;
  tag?: string;
  dialog(onClose: () => void): ReactNode;
}

export function ResourceList({
  serverId,
  resources,
  templates,
}: {
  serverId: string;
  resources: Resource[];
  templates: ResourceTemplate[];
}): ReactNode {
  const rows: Row[] = [
    ...resources.map(({ uri, description }): Row => ({
      key: uri,
      description,
      dialog: (onClose) => <ResourceDialog serverId={serverId} uri={uri} onClose={onClose} />,
    })),
    ...templates.map((template): Row => ({
      key: template.uriTemplate,
      description: template.description,
      tag: 'template',
      dialog: (onClose) => <TemplateDialog serverId={serverId} template={template} onClose={onClose} />,
    })),
  ];
  return <OpeningList label="Resources" rows={rows} />;
}

export function PromptList({ serverId, prompts }: { serverId: string; prompts: Prompt[] }): ReactNode {
  const rows = prompts.map((prompt): Row => ({
    key: prompt.name,
    description: prompt.description,
    dialog: (onClose) => <PromptDialog serverId={serverId} prompt={prompt} onClose={onClose} />,
  }));
  return <OpeningList label="Prompts" rows={rows} />;
}

function OpeningList({ label, rows }: { label: string; rows: Row[] }): ReactNode {
  const [selectedKey, setSelectedKey] = useState<string>();
  const [opened, setOpened] = useState<Row>();
  return (
    <>
      <List
        label={label}
        items={rows}
        rowHeight={ROW_HEIGHT}
        selectedKey={selectedKey}
        keyOf={({ key }) => key}
        onSelect={({ key }) => setSelectedKey(key)}
        onOpen={(row) => setOpened(row)}
        render={({ key, description, tag }) => (
          <div className="row" title={asString(description) ?? key}>
            <span className="mono clip grow">{key}</span>
            {tag && <span className="tag">{tag}</span>}
          </div>
        )}
      />
      {opened?.dialog(() => setOpened(undefined))}
    </>
  );
}
