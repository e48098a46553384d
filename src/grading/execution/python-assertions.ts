/** The part of the Python harness that sees to it that assertions run, and that they mean what they say. */
export const PYTHON_ASSERTIONS = String.raw`
class Watch(ast.NodeTransformer):
    """Rewrites tests to note each assertion that held, and each callback that was handed over."""

    def __init__(self, tree):
        self.lines, self.held, self.due = set(), set(), set()
        self.functions = {node.name: node for node in ast.walk(tree) if isinstance(node, FUNCTIONS)}
        self.certain = {name: self.certain_in(node) for name, node in self.functions.items()}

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
        """The lines of the assertions that every call of it reaches."""
        before = itertools.takewhile(
            lambda node: not any(isinstance(one, ast.Return) for one in ast.walk(node)), function.body)
        return tuple(node.lineno for node in before if self.is_assertion(node) and not denies_error(node))

    def wrapped(self, method, lines, node):
        call = ast.parse('__watch__.%s(%r)' % (method, lines), mode='eval').body
        for part in ast.walk(call):
            ast.copy_location(part, node)
        call.args.append(node)
        return call

    def noted(self, line, node):
        self.lines.add(line)
        return self.wrapped('hold', line, node)

    def visit_Assert(self, node):
        # A callback that an assertion hands over may be one that right code refuses.
        if not self.is_assertion(node):
            return node
        note = self.noted(node.lineno, ast.copy_location(ast.Tuple([], ast.Load()), node))
        return [node, ast.copy_location(ast.Expr(note), node)]

    def visit_If(self, node):
        asserts = self.is_assertion(node)
        self.generic_visit(node)
        if asserts:
            node.test = self.noted(node.lineno, node.test)
        return node

    def visit_Call(self, node):
        if self.is_assertion(node):
            return self.noted(node.lineno, node)
        given = node.args + [keyword.value for keyword in node.keywords]
        lines = sum((self.certain.get(one.id, ()) if isinstance(one, ast.Name) else
                     (one.body.lineno,) if isinstance(one, ast.Lambda) and self.is_assertion(one.body) else ()
                     for one in given), ())
        may_not_call = callee_of(node) in self.functions or re.match(MAY_NOT_CALL, callee_of(node)) or any(
            isinstance(one, ast.List) and not one.elts for one in given)
        self.generic_visit(node)
        return self.wrapped('expect', lines, node) if lines and not may_not_call else node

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

    def expect(self, lines, value):
        self.due.add(lines)
        return value

    def finish(self, _, value):
        return finished(value)

    def fault(self):
        for lines in sorted(self.due):
            if self.held.isdisjoint(lines):
                return 'The assertion on line %d of the tests never held: its callback was not called, or its error was swallowed.' % lines[0]
        if self.lines and not self.held:
            return 'No assertion of the tests ran and held. The first is on line %d.' % min(self.lines)


MAY_NOT_CALL = r'(map|filter|print|partial|patch|object|\w*Mock|FunctionTestCase|addCleanup|register|off|unsubscribe|remove\w*)$'


def callee_of(call):
    return getattr(call.func, 'id', None) or getattr(call.func, 'attr', '')


def is_reachable(condition):
    try:
        return bool(ast.literal_eval(condition))
    except (ValueError, TypeError):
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
