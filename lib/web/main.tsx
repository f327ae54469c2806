import './styles/index.js';
import { render } from 'preact';
import { takeKeyFromAddress } from './api/key.js';
import { followLinks } from './router.js';
import { App } from './shell/app.js';

takeKeyFromAddress();
followLinks();
render(<App />, document.getElementById('app') as HTMLElement);
