import { PYTHON_ASSERTIONS } from './python-assertions';
import { PYTHON_TESTS } from './python-tests';

/**
 * Loads the answer as the module `solution`, then runs the tests as `__main__`. Its job comes as
 * JSON on stdin, and it reports on stderr in the marks of `outcome.ts`. Works from Python 3.6.
 */
export const PYTHON_HARNESS = String.raw`${PYTHON_TESTS}
import builtins, importlib.util, itertools, json, linecache, os, sys, textwrap, traceback, types

TESTS, ANSWER = '<tests>', os.path.abspath('solution.py')

${PYTHON_ASSERTIONS}

def compiles(source):
    try:
        return compile(source, ANSWER, 'exec')
    except (SyntaxError, ValueError):
        return None


def stub_of(prompt, entry):
    """The prompt, if it ends in the unwritten function. Finished code there would pass by itself."""
    prompt = re.sub(r'\n +(pass|\.\.\.)$', '', prompt.rstrip()) + '\n'
    if not compiles(prompt + '    pass'):
        return None
    last = ast.parse(prompt + '    pass').body[-1]
    if isinstance(last, FUNCTIONS) and last.name == entry:
        if all(isinstance(node, (ast.Pass, ast.Import, ast.ImportFrom)) or
               isinstance(node, ast.Expr) and not isinstance(node.value, ast.Call) for node in last.body):
            return prompt


def source_of(code, prompt, entry):
    stub = prompt and stub_of(prompt, entry)
    if not stub:
        return code
    if re.search(r'^((async +)?def +%s\b|%s *=)' % (entry, entry), code, re.M) and compiles(code):
        future = re.compile(r'^from __future__ .*\n', re.M)
        return ''.join(future.findall(code)) + stub + '    pass\n\n' + future.sub('', code)
    # A body, whose first line may have been trimmed of its indent.
    bodies = [stub + textwrap.indent(code, '    '), stub + '    ' + code, stub + code]
    return next(filter(compiles, bodies), code)


def parameters_of(test):
    """The arguments of each call that pytest.mark.parametrize asks for."""
    calls = [{}]
    for names, rows in (mark.args[:2] for mark in getattr(test, 'pytestmark', []) if mark.name == 'parametrize'):
        names = re.findall(r'\w+', names) if isinstance(names, str) else names
        rows = [row.values if hasattr(row, 'marks') else row if len(names) > 1 else [row] for row in rows]
        calls = [dict(call, **dict(zip(names, row))) for call in calls for row in rows]
    return calls


def awaiting(test):
    return __import__('functools').wraps(test)(lambda self: finished(test(self)))


def run_tests(text, answer, entry, requested):
    class Names(dict):
        """The tests see the answer's names as they are now, and replace none of them."""
        def __getitem__(self, name):
            return answer[name] if is_offered(name) else dict.__getitem__(self, name)

    tree, called = ast.parse(text, TESTS), set()
    found, is_offered, watch = tests_in(tree, entry), offered_by(answer, tree, requested), Watch(tree)
    exported = answer.get('__all__', [name for name in answer if name[0] != '_'])
    answer['__all__'] = list(filter(is_offered, exported))
    watch.visit(tree)
    for owner, node in found:
        note = ast.parse('__called__((%r, %r))' % (owner, node.name)).body[0]
        node.body.insert(0, ast.increment_lineno(note, node.lineno - 1))

    tests = sys.modules['__main__'] = types.ModuleType('__main__')
    vars(tests).update(__builtins__=Names(vars(builtins)), __called__=called.add, __watch__=watch,
                       __file__=os.path.abspath('tests.py'))
    linecache.cache[TESTS] = (len(text), None, text.splitlines(True), TESTS)
    try:
        exec(compile(tree, TESTS, 'exec'), vars(tests))
    except SystemExit as stop:
        by_answer = any(frame.filename == ANSWER for frame in traceback.extract_tb(stop.__traceback__))
        if stop.code or by_answer or not re.search('exit|quit', text, re.I):
            raise

    unittest = sys.modules.get('unittest')
    cases = [value for value in vars(tests).values() if unittest and isinstance(value, type)
             and issubclass(value, unittest.TestCase) and value.__module__ == '__main__']
    for owner, node in found:
        holder = getattr(tests, owner) if owner else tests
        if (owner, node.name) in called or holder in cases:
            continue
        if owner:
            holder = holder()
            setup = getattr(holder, 'setup_method', None)
            if setup:
                setup(*[getattr(holder, node.name)][:setup.__code__.co_argcount - 1])
        test = getattr(holder, node.name)
        for options in parameters_of(test):
            finished(test(*([answer[entry]] if node.name == 'check' and node.args.args else []), **options))
    for case in cases:
        # A plain TestCase calls an async test and never awaits it.
        for name in [] if hasattr(case, 'asyncSetUp') else unittest.defaultTestLoader.getTestCaseNames(case):
            if __import__('inspect').iscoroutinefunction(getattr(case, name)):
                setattr(case, name, awaiting(getattr(case, name)))
    if cases:
        result = unittest.TestResult()
        unittest.TestSuite(map(unittest.defaultTestLoader.loadTestsFromTestCase, cases)).run(result)
        if not result.wasSuccessful():
            return ''.join('%s\n%s' % fault for fault in (result.errors + result.failures)[:1]) or 'A test failed.'
        if 'skip' in text.lower() and len(result.skipped) >= max(result.testsRun, 1):
            watch.excuse()
    return watch.fault()


def main():
    job = json.load(sys.stdin)
    channel, write, leave, pid = os.dup(2), os.write, os._exit, os.getpid()

    def report(mark, text=''):
        if os.getpid() == pid:
            write(channel, ('%s:%s\n%s' % (job['key'], mark, text[-8000:])).encode('utf8', 'replace'))

    sys.path[0] = os.getcwd()
    skips = []
    if 'unittest' in job['tests']:
        # It would end the process, or drop the result. run_tests runs the cases.
        __import__('unittest').main = lambda *args, **options: None
        note_skips(sys.modules['unittest'], skips)
    instruments = Instruments(job['tests'])
    report('ready')
    try:
        with open(ANSWER, 'w', encoding='utf8', errors='replace') as file:
            file.write(source_of(job['code'], job['prompt'], job['entry']))
        spec = importlib.util.spec_from_file_location('solution', ANSWER)
        solution = sys.modules['solution'] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(solution)
        instruments.restore()
        fault = run_tests(job['tests'], vars(solution), job['entry'], job['requested'])
        fault = instruments.fault() or (skips[0] if skips else fault)
    except MemoryError:
        fault = 'MemoryError'
    except BaseException as error:
        trace = error.__traceback__
        while trace and trace.tb_frame.f_code.co_filename not in (TESTS, ANSWER):
            trace = trace.tb_next
        fault = ''.join(traceback.format_exception(type(error), error, trace))
        if isinstance(error, SystemExit):
            fault += 'The code exited before the tests finished.'
    report('failed' if fault else 'passed', fault or '')
    leave(1 if fault else 0)


if __name__ == '__main__':
    main()
`;
