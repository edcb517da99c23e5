import { CircleAlert, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import './banner.css';

const ICONS = { error: CircleAlert, warning: TriangleAlert, info: Info };

interface BannerProps {
  tone: keyof typeof ICONS;
  children: ReactNode;
  /** Evidence, shown as it is. */
  detail?: string;
  actions?: ReactNode;
}

export function Banner({ tone, children, detail, actions }: BannerProps): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className={`banner tone-${tone}`} role={tone === 'error' ? 'alert' : 'status'}>
      <Icon />
      <div className="banner-text">
        <p>{children}</p>
        {detail && <pre tabIndex={0}>{detail}</pre>}
      </div>
      {actions}
    </div>
  );
}
