import './without-eval';
import './kit/base.css';
import { createRoot } from 'react-dom/client';
import { Window } from './panes/window';
import { startPage } from './stores/start-page';

void startPage();
const root = document.getElementById('root');
if (root) createRoot(root).render(<Window />);
