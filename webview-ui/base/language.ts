import { type Language, speak } from '../../src/base/l10n';

const language = JSON.parse(document.getElementById('language')?.textContent ?? '') as Language;
document.documentElement.lang = language.id;
speak(language);
