import '../base/language';
import { render } from 'preact';
import '../base/base.css';
import { App } from './app';

const root = document.getElementById('app');
if (root) render(<App />, root);
