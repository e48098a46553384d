// Reads enough of the shell's syntax to catch a mistake. A script or a variable can still hide a call.

const ASSAY = /(^|[\\/])(skill-)?assay(\.(js|cmd|ps1)|@[\w.-]+)?$/;
const SHELL = /(^|\/)((ba|da|z)?sh|eval|pwsh|script)$/;
const HERE_DOCUMENT = /^(.*<<-?\s*['"]?(\w+)['"]?.*)\n[^]*?^\s*\2$/gm;
const TOKEN = /#.*|(?:"(?:\\[^]|[^"\\])*"|'[^']*'|\\.|[<>]&|&>|[^\s;&|()`"'\\])+|[;&|\n]/g;
const SEPARATOR = /^[;&|\n]$/;

const unquoted = (word) => word.replace(/"((?:\\[^]|[^"\\])*)"|'([^']*)'/g, '$1$2');

/** The words of each command, still in their quotes. */
function commandsIn(script) {
  const code = script
    .replace(HERE_DOCUMENT, (all, start) =>
      start.split(/[\s<|]+/).some((word) => SHELL.test(word)) ? all : start,
    )
    .replace(/\\\r?\n/g, ' ');
  const commands = [[]];
  for (const token of code.match(TOKEN) ?? []) {
    if (SEPARATOR.test(token)) commands.push([]);
    else if (!token.startsWith('#')) commands.at(-1).push(token);
  }
  return commands;
}

/** The arguments of each call of `assay` in a shell script. */
export function assayCalls(script) {
  return commandsIn(script).flatMap((quoted) => {
    const words = quoted.map(unquoted);
    const startsShell = words.some((word) => SHELL.test(word));
    const inner = words.filter(
      (word, index) =>
        word !== quoted[index] && (startsShell || /^[^']*"[^]*\$\(/.test(quoted[index])),
    );
    const at = words.findIndex((word) => ASSAY.test(word));
    return [...(at < 0 ? [] : [words.slice(at + 1)]), ...inner.flatMap(assayCalls)];
  });
}
