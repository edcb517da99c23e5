import { Component, type ReactNode } from 'react';
import { Banner } from './banner';
import { Button } from './button';

/** Keeps a failure in drawing one pane from blanking the window. */
export class FaultBoundary extends Component<{ children: ReactNode }, { fault?: string }> {
  override state: { fault?: string } = {};

  static getDerivedStateFromError(error: unknown): { fault: string } {
    return { fault: String(error) };
  }

  override render(): ReactNode {
    if (this.state.fault === undefined) return this.props.children;
    return (
      <Banner
        tone="error"
        detail={this.state.fault}
        actions={<Button onClick={() => this.setState({ fault: undefined })}>Try again</Button>}
      >
        This pane could not be drawn.
      </Banner>
    );
  }
}
