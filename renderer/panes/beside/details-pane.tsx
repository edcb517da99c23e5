import { Maximize2 } from 'lucide-react';
import { useState, type ComponentType, type ReactNode } from 'react';
import { IconButton } from '../../kit/button';
import { Dialog } from '../../kit/dialog';
import { Pane } from '../../kit/pane';
import { Tabs } from '../../kit/tabs';
import { usePanes, type DetailsTab } from '../../stores/panes';
import { DataTab } from './data-tab';
import { ModelTab } from './model-tab';
import { StateTab } from './state-tab';
import { TemplateTab } from './template-tab';
import { ViewToolsTab } from './view-tools-tab';
import { useHostState } from '../host-context';
import './details-pane.css';

const BODIES = {
  Model: ModelTab,
  Data: DataTab,
  State: StateTab,
  Template: TemplateTab,
  'View tools': ViewToolsTab,
} satisfies Record<DetailsTab, ComponentType>;

export function DetailsPane(): ReactNode {
  const hasViewTools = useHostState(({ slots }) => slots.some(({ view }) => view?.viewTools !== undefined));
  const chosen = usePanes((state) => state.details);
  const [isEnlarged, setEnlarged] = useState(false);
  const titles = (Object.keys(BODIES) as DetailsTab[]).filter(
    (title) => title !== 'View tools' || hasViewTools,
  );
  const selected = titles.includes(chosen) ? chosen : 'Model';
  const Body = BODIES[selected];
  const tabs = (
    <Tabs
      label="Details"
      tabs={titles.map((title) => ({ id: title, title }))}
      selected={selected}
      onSelect={(details) => usePanes.setState({ details })}
    />
  );
  return (
    <Pane
      name={selected}
      heading={<div className="details-tabs">{tabs}</div>}
      tools={<IconButton icon={Maximize2} label="Enlarge" onClick={() => setEnlarged(true)} />}
    >
      {isEnlarged ? (
        <Dialog title={selected} isWide onClose={() => setEnlarged(false)}>
          <Body />
        </Dialog>
      ) : (
        <Body />
      )}
    </Pane>
  );
}
