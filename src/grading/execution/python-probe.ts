import { PYTHON_TESTS } from './python-tests';

/**
 * Reads Python tests, or a command's script, without running them, and prints the `ProbeFinding` of
 * `probe.ts`. When in doubt it finds nothing. Works from Python 3.6.
 */
export const PYTHON_PROBE = String.raw`${PYTHON_TESTS}
import importlib.util, itertools, json, os, sys

IMPORTS, DEFINITIONS = (ast.Import, ast.ImportFrom), FUNCTIONS + (ast.ClassDef,)


def is_filler(node):
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and type(node.value).__name__ in ('Constant', 'Str', 'Ellipsis'))


def imported(body):
    """Not those under an if or a try, which the code may do without."""
    for node in body:
        if isinstance(node, ast.Import):
            yield from (alias.name.split('.')[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.split('.')[0]
        elif isinstance(node, DEFINITIONS):
            yield from imported(node.body)


def unfilled(owner, test):
    """The parameters that nothing gives a value."""
    names = [arg.arg for arg in test.args.args]
    names = names[1 if owner or test.name == 'check' else 0:len(names) - len(test.args.defaults)]
    for decorator in test.decorator_list:
        words = names_in(decorator)
        # Any other may supply them, as mock.patch does.
        if not words & {'mark', 'parametrize'}:
            return []
        if 'parametrize' in words:
            try:
                given = re.findall(r'\w+', str(ast.literal_eval(decorator.args[0])))
            except (AttributeError, IndexError, ValueError):
                return []
            names = [name for name in names if name not in given]
    return names


def yields(node):
    return any(isinstance(child, (ast.Yield, ast.YieldFrom)) or
               not isinstance(child, DEFINITIONS + (ast.Lambda,)) and yields(child)
               for child in ast.iter_child_nodes(node))


def asserts(tree):
    return any(isinstance(node, (ast.Assert, ast.Raise)) for node in ast.walk(tree)) or any(
        re.search('assert|raises|exit|quit|fail|testmod', name, re.I) for name in names_in(tree))


def reached(tree, tests):
    """The top-level statements that can run. A decorator or a base class may run a definition."""
    names, live = {owner or test.name for owner, test in tests}, []
    while True:
        more = [node for node in tree.body if node not in live and (
            not isinstance(node, DEFINITIONS) or node.name in names or node.decorator_list or
            any(names_in(base) != {'object'} for base in getattr(node, 'bases', [])))]
        if not more:
            return live
        live += more
        names.update(*map(names_in, more))


def never_decides(case, tree):
    """Whether unittest would find no test in this class, or only those whose failure does not count."""
    def is_off(node):
        return any(names_in(one) & {'skip', 'expectedFailure'} and 'mark' not in names_in(one)
                   for one in node.decorator_list)
    is_case = isinstance(case, ast.ClassDef) and case.name not in names_in(tree) and len(case.bases) == 1 and any(
        name.endswith('TestCase') for name in names_in(case.bases[0]) - {getattr(node, 'name', '') for node in tree.body})
    return is_case and (is_off(case) or all(
        is_off(node) for node in case.body if isinstance(node, FUNCTIONS) and re.match('test|runTest$', node.name)))


def fault_in(tree, entry):
    tests, mentioned = tests_in(tree, entry), names_in(tree)
    # Such tests can call a function without naming it.
    if mentioned & {'globals', 'locals', 'vars', 'eval', 'exec', 'getmembers', 'modules'}:
        return None
    if 'usefixtures' in mentioned or any(
            isinstance(node, ast.keyword) and node.arg == 'autouse' for node in ast.walk(tree)):
        return 'they use a pytest fixture, which needs a command check'
    for owner, test in tests:
        if test.name in mentioned:
            continue
        for name in unfilled(owner, test):
            return '%s takes "%s", which nothing supplies. A pytest fixture needs a command check' % (test.name, name)
        if yields(test) and not test.decorator_list:
            return '%s yields, so its body never runs' % test.name
    live = reached(tree, tests)
    idle = [node.name for node in tree.body if node not in live and asserts(node)]
    if idle and not any(map(asserts, live)):
        return 'nothing calls %s, so no assertion runs' % idle[0]
    asserting = [node for node in live if asserts(node)]
    if asserting and all(never_decides(node, tree) for node in asserting):
        return 'every test of %s is skipped, expected to fail or not named test*, so none decides' % asserting[0].name
    if all(is_filler(node) or isinstance(node, IMPORTS) for node in live) and 'solution' not in imported(live):
        return 'nothing in them runs'


def find(job):
    text, script = job['tests'].lstrip('\ufeff') if job['script'] else job['tests'], job['script']
    try:
        compile(text, '<tests>', 'exec')
    except (SyntaxError, ValueError) as error:
        return {'fault': '%s: %s' % (type(error).__name__, str(error).replace('<tests>', script or 'tests'))}
    tree = ast.parse(text)
    # A script's other statements may make a module, or say where it is.
    body = itertools.takewhile(lambda node: is_filler(node) or isinstance(node, IMPORTS), tree.body) if (
        script or 'sys.path' in text) else tree.body
    sys.path[0] = os.path.abspath(os.path.dirname(script))
    for name in imported(body):
        if name not in job['own'] and name not in sys.modules and not importlib.util.find_spec(name):
            return {'missing': 'The Python module ' + name}
    return {} if script else {'fault': fault_in(tree, job['entry'])}


print(json.dumps(find(json.load(sys.stdin))))
`;
