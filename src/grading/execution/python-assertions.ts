/** The part of the Python harness that sees to it that assertions run, and that they mean what they say. */
export const PYTHON_ASSERTIONS = String.raw`
class Watch(ast.NodeTransformer):
    """Rewrites tests to note each assertion that held, and each callback that was handed over."""

    def __init__(self, tree):
        self.lines, self.held, self.due, self.is_excused = set(), set(), set(), False
        self.nodes = list(ast.walk(tree))
        self.functions = {node.name: node for node in self.nodes if isinstance(node, FUNCTIONS)}
        self.values = {node.targets[0].id: node.value for node in self.nodes
                       if isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)}
        mentioned = names_in(tree)
        self.unused = [node for node in tree.body if isinstance(node, FUNCTIONS) and not (
            node.name in mentioned or node.decorator_list or re.match('test|check$', node.name))]
        # A function that the tests compare or take back is not there to be called.
        self.idle = {one.id for node in self.nodes if isinstance(node, ast.Compare) or isinstance(node, ast.Call) and (
            self.is_assertion(node) or re.match(TAKES_BACK, callee_of(node)))
            for one in (node.args if isinstance(node, ast.Call) else [node.left] + node.comparators)
            if isinstance(one, ast.Name)}
        asserted = {one for node in self.nodes if isinstance(node, (ast.Assert, ast.Call)) and self.is_assertion(node)
                    for one in ast.walk(node)}
        self.callbacks = {node: (self.handed_by(node), node.lineno, node in asserted, self.is_bundled(node),
                                 self.is_result_called(node)) for node in self.nodes if isinstance(node, ast.Call)}

    def is_assertion(self, node):
        """Not one that right code never reaches, such as assert False."""
        if isinstance(node, ast.Assert):
            return is_reachable(node.test)
        if isinstance(node, ast.If):
            return any(isinstance(one, (ast.Raise, ast.Assert)) and not self.is_assertion(one) or
                       isinstance(one, ast.Expr) and names_in(one) & {'exit', 'quit', 'fail'}
                       for one in node.body + node.orelse) and '__name__' not in names_in(node.test)
        if isinstance(node, ast.With):
            return any(self.is_assertion(item.context_expr) for item in node.items)
        if isinstance(node, ast.Expr):
            return self.is_assertion(node.value)
        return isinstance(node, ast.Call) and bool(re.match('assert|raises$', callee_of(node))) and all(
            map(is_reachable, node.args[:1] if callee_of(node) == 'assertTrue' else []))

    def certain_in(self, function):
        """The lines of the assertions that every call of it reaches, unless it must not be called at all."""
        if any(map(self.always_fails, function.body)):
            return ()
        before = itertools.takewhile(
            lambda node: not any(isinstance(one, ast.Return) for one in ast.walk(node)), function.body)
        return tuple(node.lineno for node in before if self.is_assertion(node) and not denies_error(node))

    def always_fails(self, node):
        return isinstance(node, (ast.Assert, ast.Raise)) and not self.is_assertion(node) or (
            isinstance(node, ast.Expr) and 'fail' in names_in(node))

    def carried_by(self, node, seen=()):
        """The lines that are certain in the callbacks which a value is or holds."""
        if isinstance(node, ast.Name):
            if node.id in self.idle or node.id in seen or re.search(ON_FAILURE, node.id):
                return ()
            if node.id in self.functions:
                return self.certain_in(self.functions[node.id])
            return self.carried_by(self.values.get(node.id), seen + (node.id,))
        if isinstance(node, ast.Lambda):
            return (node.body.lineno,) if self.is_assertion(node.body) else ()
        if isinstance(node, ast.Dict):
            parts = [value for key, value in zip(node.keys, node.values) if not re.search(ON_FAILURE, str(literal(key)))]
        elif isinstance(node, ast.keyword):
            parts = [] if re.search(ON_FAILURE, node.arg or '') else [node.value]
        elif isinstance(node, ast.Call):
            parts = node.keywords if callee_of(node) in BUNDLES else []
        else:
            parts = [node.value] if isinstance(node, ast.Starred) else getattr(node, 'elts', [])
        return sum((self.carried_by(part, seen) for part in parts), ())

    def handed_by(self, call):
        """The lines of which one has to hold once this call is made."""
        callee, given = callee_of(call), call.args + [keyword.value for keyword in call.keywords]
        first = self.values.get(getattr(given[0], 'id', ''), given[0]) if given else None
        if (callee in self.functions or callee in BUNDLES or re.match(MAY_NOT_CALL, callee) or
                re.match(TAKES_BACK, callee) or self.is_assertion(call) or is_empty(first) or
                literal(first) == 'error' or len(given) == 2 and literal(first) == 0 or
                any(literal(one) == [] for one in given)):
            return ()
        return sum(map(self.carried_by, call.args + call.keywords), ())

    def is_bundled(self, call):
        return not any(isinstance(one, ast.Lambda) or getattr(one, 'id', '') in self.functions
                       for one in call.args + [keyword.value for keyword in call.keywords])

    def is_result_called(self, call):
        names = {name for name, value in self.values.items() if value is call}
        return any(isinstance(node, ast.Call) and node.args and (node.func is call or callee_of(node) in names)
                   for node in self.nodes) and not any(
            isinstance(node, ast.Attribute) and getattr(node.value, 'id', '') in names for node in self.nodes)

    def guards(self, branch):
        """Whether it lets the tests choose not to assert."""
        return any(self.is_assertion(node) or isinstance(node, ast.Continue) or
                   isinstance(node, ast.Return) and not node.value or
                   isinstance(node, ast.Name) and node.id in self.functions for node in ast.walk(branch))

    def wrapped(self, method, lines, node):
        call = ast.parse('__watch__.%s(%r)' % (method, lines), mode='eval').body
        for part in ast.walk(call):
            ast.copy_location(part, node)
        call.args.append(node)
        return call

    def noted(self, line, node):
        self.lines.add(line)
        return self.wrapped('hold', line, node)

    def visit_FunctionDef(self, node):
        return node if node in self.unused else self.generic_visit(node)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Assert(self, node):
        if not self.is_assertion(node):
            return node
        note = self.noted(node.lineno, ast.copy_location(ast.Tuple([], ast.Load()), node))
        return [self.generic_visit(node), ast.copy_location(ast.Expr(note), node)]

    def visit_If(self, node):
        asserts, guards = self.is_assertion(node), self.guards(node) and '__name__' not in names_in(node.test)
        self.generic_visit(node)
        if asserts:
            node.test = self.noted(node.lineno, node.test)
        elif guards:
            node.test = self.wrapped('excuse', (), node.test)
        return node

    visit_IfExp = visit_If

    def visit_For(self, node):
        is_idle = any(map(is_empty, [node.iter] + getattr(node.iter, 'args', [])[:1]))
        self.generic_visit(node)
        if is_idle:
            node.iter = self.wrapped('excuse', (), node.iter)
        return node

    def visit_Try(self, node):
        """An error that leaves the body either fails the tests, or is one that they allow."""
        lines = [one.lineno for part in node.body for one in ast.walk(part) if hasattr(one, 'lineno')]
        self.generic_visit(node)
        noting = ast.parse('try: pass\nexcept:\n __watch__.raised(%d, %d)\n raise' % (min(lines), max(lines))).body[0]
        for part in ast.walk(noting):
            ast.copy_location(part, node)
        noting.body, node.body = node.body, [noting]
        return node

    visit_TryStar = visit_With = visit_AsyncWith = visit_Try

    def visit_Call(self, node):
        asserts, handover = self.is_assertion(node), self.callbacks[node]
        self.generic_visit(node)
        if asserts:
            return self.noted(node.lineno, node)
        return self.wrapped('expect', handover, node) if handover[0] else node

    def visit_Expr(self, node):
        call = node.value
        is_dropped = isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and isinstance(
            self.functions.get(call.func.id), ast.AsyncFunctionDef)
        self.generic_visit(node)
        if is_dropped:
            node.value = self.wrapped('finish', (), node.value)
        return node

    def hold(self, line, value):
        self.held.add(line)
        return value

    def expect(self, handover, value):
        lines, line, is_asserted, is_bundled, is_called = handover
        # The code may have kept the callback for later, passed it on as data, or refused it.
        is_kept = callable(value) and not is_called or (is_asserted or is_bundled) and type(value).__module__ == 'solution'
        is_data = is_bundled and isinstance(value, (dict, list, tuple, set))
        if not (is_kept or is_data or is_asserted and value is False):
            self.due.add((lines, line))
        return value

    def excuse(self, _=(), value=None):
        self.is_excused = True
        return value

    def raised(self, first, last):
        error = sys.exc_info()[1]
        if isinstance(error, Exception) and not isinstance(error, (AssertionError, NameError)):
            self.due = {(lines, line) for lines, line in self.due if not first <= line <= last}
            self.excuse()

    def finish(self, _, value):
        return finished(value)

    def fault(self):
        for lines, _ in sorted(self.due):
            if self.held.isdisjoint(lines):
                return 'The assertion on line %d of the tests never held: its callback was not called, or its error was swallowed.' % lines[0]
        if self.lines and not self.held and not self.is_excused:
            return 'No assertion of the tests ran and held. The first is on line %d.' % min(self.lines)


MAY_NOT_CALL = r'(map|filter|print|partial|patch|object|\w*Mock|FunctionTestCase|addCleanup|register|len|isinstance|callable)$'
TAKES_BACK = r'(off|un(subscribe|register)|disconnect|cancel|remove\w*)$'
ON_FAILURE = r'(?i)err(or|back|$)|fail|reject|timeout|never'
BUNDLES = ('dict', 'SimpleNamespace')


def callee_of(call):
    return getattr(call.func, 'id', None) or getattr(call.func, 'attr', '')


def literal(node):
    """Its value, or else the node itself."""
    try:
        return ast.literal_eval(node)
    except (ValueError, TypeError):
        return node


def is_empty(node):
    return literal(node) in ([], (), {}, '')


def is_reachable(condition):
    """Not a constant that is false, such as 1 == 2."""
    try:
        return bool(names_in(condition) or eval(compile(ast.Expression(condition), TESTS, 'eval'), {}))
    except Exception:
        return True


def denies_error(node):
    """As in assert error is None, which a handler that is never called may hold."""
    return bool(names_in(node) & {'e', 'err', 'error', 'exc'}) and bool(
        re.search(r'value=None|IsNone|Not\(', ast.dump(node)))


def finished(value):
    """Runs a coroutine that nothing awaits."""
    if isinstance(value, types.CoroutineType):
        return __import__('asyncio').new_event_loop().run_until_complete(value)
    return value


class Instruments:
    """The functions that tests measure with, as they were before the answer could replace them."""

    def __init__(self, text):
        names = [name for name in ('math', 'cmath', 'operator', 'json', 're', 'unittest') if name in text]
        names += re.findall(r'^import (pytest)$', text, re.M)
        holders = [builtins, sys] + [__import__(name) for name in names]
        if 'unittest' in names:
            holders += [sys.modules['unittest'].TestCase, sys.modules['unittest'].TestResult]
        self.kept = [(holder, name, value) for holder in holders for name, value in vars(holder).items()
                     if callable(value) and (holder is not sys or name == 'exit')]

    def replaced(self):
        return [(holder, name, value) for holder, name, value in self.kept if vars(holder).get(name) is not value]

    def restore(self):
        for holder, name, value in self.replaced():
            type(holder).__setattr__(holder, name, value)

    def fault(self):
        for holder, name, _ in self.replaced():
            if getattr(getattr(vars(holder).get(name), '__code__', None), 'co_filename', '') == ANSWER:
                self.restore()
                return 'The code replaced %s.%s while the tests ran.' % (holder.__name__, name)


def offered_by(answer, tree, requested):
    """Whether the tests see a name of the answer. It hides a built-in one only if it is what they test."""
    bound = {getattr(node, 'name', None) for node in ast.walk(tree)} | {
        node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)} - bound
    built_in = set(vars(builtins))
    has_subject = any(callable(answer.get(name)) for name in used - built_in) or any(
        isinstance(node, (ast.Import, ast.ImportFrom)) and 'solution' in ast.dump(node) for node in ast.walk(tree))
    if has_subject or built_in.intersection(requested, used, answer):
        hidden = built_in - set(requested)
    else:
        hidden = {name for name in built_in if not callable(answer.get(name))}
    return lambda name: name in answer and name not in hidden


def note_skips(unittest, skips):
    """unittest counts a skipped test as a success, whoever skipped it."""
    def note(self, *args):
        if any(frame.filename == ANSWER for frame in traceback.extract_stack()):
            skips.append('The code skipped a test by raising %s.' % type(self).__name__)
    unittest.SkipTest.__init__ = unittest.case._ShouldStop.__init__ = note
`;
