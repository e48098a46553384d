/** Words after which the next one is still a command. */
const LEADING = new Set(
  '! { if then elif else while until do time exec env nohup timeout'.split(' '),
);
const BUILT_IN = new Set(
  `: . [ [[ } alias break case cd command continue done echo esac eval exit export false fi for
  function getopts hash kill local printf pwd read readonly return set shift source test trap true
  type ulimit umask unset wait`.split(/\s+/),
);
const CMD_BUILT_IN = /^(call|copy|del|dir|md|mkdir|move|rd|rem|ren|rmdir|not|exist|errorlevel)$/i;

const HEREDOC = /<<-?\s*['"]?(\w+)['"]?(.*)\n[^]*?^\s*\1$/gm;
/** Neither holds commands that must exist, and their brackets would confuse the rest. */
const OPAQUE = /\$\(\([^]*?\)\)|\bcase\s+\S+\s+in\b[^]*?\besac\b/g;
const TOKEN =
  /#.*|\d*[<>]+&?\s*[^\s;&|()]*|[;&|()\n]|(?:'[^']*'|"(?:\\[^]|[^"\\])*"|\\[^]|[^\s;&|()<>])+/g;

/**
 * The simple commands of a shell script, each as its words, without those that the shell has itself
 * and those that are not plain names or absolute paths. When in doubt it leaves one out.
 */
export function commandsIn(script: string): string[][] {
  const text = script.replace(HEREDOC, '$2').replace(OPAQUE, '$$_').replaceAll('\\\n', ' ');
  const commands: string[][] = [[]];
  const opened: string[][] = [];
  for (const token of text.match(TOKEN) ?? []) {
    const words = commands.at(-1) ?? [];
    if (token === '(') opened.push(words);
    // After `$(...)`, the words are arguments again.
    if (token === ')') commands.push(opened.pop()?.at(-1)?.endsWith('$') ? ['$'] : []);
    else if (/^[;&|(\n]$/.test(token)) commands.push([]);
    else if (/^(#|\d*[<>])/.test(token)) continue;
    else if (words.length > 0 || !(LEADING.has(token) || /^(\w+=|-|[\d.]+[smh]?$)/.test(token)))
      words.push(token);
  }
  const functions: string[] = text.match(/\b\w+(?=\s*\(\s*\))/g) ?? [];
  return commands.filter(
    ([name = '']) =>
      /^(\/[\w./+-]+|\w[\w.+-]*)$/.test(name) &&
      !BUILT_IN.has(name) &&
      !functions.includes(name) &&
      !(process.platform === 'win32' && CMD_BUILT_IN.test(name)),
  );
}

export function quotedForShell(text: string): string {
  return /^[\w./:=@,+-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
