import type { ReactNode } from 'react';
import { PRODUCT } from '../../shared/product';
import logo from '../logo.svg';
import { ServerPicker } from './servers/server-picker';
import './welcome.css';

export function Welcome(): ReactNode {
  return (
    <div className="welcome">
      <div>
        <header>
          <img src={logo} alt="" width={44} height={44} />
          <div>
            <h1>{PRODUCT.name}</h1>
            <p className="muted">Run a tool, click its widget, and see every message that follows.</p>
          </div>
        </header>
        <ServerPicker />
      </div>
    </div>
  );
}
