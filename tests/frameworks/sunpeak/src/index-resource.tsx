/* oxlint-disable no-unused-vars -- `sunpeak build` puts their uses in place of the two markers. */
import { createRoot } from 'react-dom/client';
import { AppProvider } from 'sunpeak';
import '../src/styles/globals.css';
// RESOURCE_IMPORT

const root = document.querySelector('#root');
// RESOURCE_MOUNT
