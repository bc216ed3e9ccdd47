"""The parser for Jinja's expressions: one method per precedence level, loosest first."""

import operator
from collections.abc import Callable, Container
from functools import partial
from typing import Any, cast

from ...language.jinja import methods, operators
from ...language.jinja.library import FILTERS, QUICK_TESTS, TESTS, call_filter, call_test, filter_shortcut
from ...language.jinja.values import MISSING, attribute
from ...language.limits import MAX_CHAIN, MAX_NESTING
from ...language.problems import COMPUTE_IT_FIRST, FAILS_IF_REACHED, nearest
from ..expressions import Expression, Literal, Not
from ..token_reader import FilterProblem
from ..tokens import TagError, Token, TooDeep
from .calls import Apply, Arguments, binder, failing
from .expressions import Callee, Conditional, Lookup, Operation, Predicate
from .loops import path_of
from .reader import JinjaReader

_CONSTANTS = {"true": True, "True": True, "false": False, "False": False, "none": None, "None": None}

# The tokens that end an expression.
_ENDS = frozenset({"", ")", "]", "}", ",", ":"})


class JinjaParser(JinjaReader):
    def expression(self, *, conditional: bool = True) -> Expression:
        if self.after_next.text in _ENDS and self.next.text != "not" and self.next.kind != "operator":
            return self._primary()  # A fast path: most expressions are one name or one literal.
        result = self._or()
        while conditional and self.accept("if"):
            result = Conditional(result, self._or(), self.expression() if self.accept("else") else Literal(MISSING))
        return result

    def expression_after(self, sign: str) -> Expression:
        self.expect(sign)
        return self.expression()

    def tuple(self, *, conditional: bool = True) -> Expression:
        """Parse one expression, or several with commas between."""
        start, items = self.next.start, [self.expression(conditional=conditional)]
        if self.next.text != ",":
            return items[0]
        while self.accept(",") and self.next.text not in (")", "", "recursive"):
            items.append(self.expression(conditional=conditional))
        return self._operation(lambda scope, *values: values, items, start)

    def _or(self) -> Expression:
        return self.bool_op("or", self._and)

    def _and(self) -> Expression:
        return self.bool_op("and", self._not)

    def _not(self) -> Expression:
        return Not(self._not()) if self.accept("not") else self._comparison()

    def _comparison(self) -> Expression:
        start, operands, signs = self.next.start, [self._sum()], []
        while sign := self._comparison_sign():
            signs.append(sign)
            operands.append(self._sum())
        if not signs:
            return operands[0]
        if signs in (["=="], ["!="]) and isinstance(operands[1], Literal):
            return Predicate(partial(operator.eq if signs == ["=="] else operator.ne, operands[1].value), operands[0])
        chain = [operators.COMPARISONS[sign] for sign in signs]

        def compare(scope: Any, *values: Any) -> bool:
            return all(each(scope, *pair) for each, *pair in zip(chain, values, values[1:], strict=False))

        operation = self._operation(compare if chain[1:] else chain[0], operands, start, prints_operands=False)
        if not chain[1:] and isinstance(operands[1], Literal):
            operation.shortcut = operators.comparison_shortcut(signs[0], operands[1].value)
        return operation

    def _comparison_sign(self) -> str:
        sign = self.next.text
        if sign == "not" and self.after_next.text == "in":
            sign = "not in"
            self.accept("not")
        return sign if sign in operators.COMPARISONS and self.accept(self.next.text) else ""

    def _sum(self) -> Expression:
        return self._arithmetic(("+", "-"), self._concatenation)

    def _concatenation(self) -> Expression:
        start, operands = self.next.start, [self._product()]
        while self.accept("~"):
            operands.append(self._product())
        join = operators.concatenate_xml if self._around.is_xml else operators.concatenate
        return self._operation(join, operands, start) if operands[1:] else operands[0]

    def _product(self) -> Expression:
        return self._arithmetic(("*", "/", "//", "%"), self._power)

    def _power(self) -> Expression:
        return self._arithmetic(("**",), self._filtered)

    def _arithmetic(self, signs: Container[str], operand: Callable[[], Expression]) -> Expression:
        start, result = self.next.start, operand()
        while (sign := self.next.text) in signs and self.accept(sign):
            result = self._operation(operators.ARITHMETIC[sign], [result, operand()], start)
        return result

    def _filtered(self) -> Expression:
        start, result = self.next.start, self._signed()
        while True:
            if self.accept("|"):
                result = self.filter(result, start)
            elif self.accept("is"):
                result = Not(self._test(result, start)) if self.accept("not") else self._test(result, start)
            elif self.next.text == "(":
                result = self._call(result, start)
            else:
                return result

    def _signed(self) -> Expression:
        sign, start = self.next.text, self.next.start
        if sign not in operators.SIGNS or not self.accept(sign):
            return self._postfix()
        operand = self._signed()
        if isinstance(operand, Literal) and type(operand.value) in (int, float):
            return Literal(cast(float, operand.value) * (-1 if sign == "-" else 1))
        return self._operation(operators.SIGNS[sign], [operand], start)

    def _postfix(self) -> Expression:
        first, start, result = self.position, self.next.start, self._primary()
        while self.next.text in (".", "[", "("):
            if self.next.text == "(":
                result = self._call(result, start)
            else:
                result = self._attribute(result, start) if self.accept(".") else self._subscript(result, start)
            if isinstance(result, Lookup) and result.start == start:
                self.tokens[first] = self.tokens[first]._replace(end=result.end)  # It is highlighted as one.
        return result

    def _primary(self) -> Expression:
        kind, text, start, end = self.next
        if text in _CONSTANTS and self.accept(text):
            return Literal(_CONSTANTS[text])
        if kind == "path":
            is_called = self.after_next.text == "("
            self.name("function" if is_called else "path")
            return (Callee if is_called else Lookup)((text,), (), start, end)
        if kind in ("number", "string"):
            return Literal(self._number() if kind == "number" else self.string())
        if self.open("("):
            inner = Literal(()) if self.next.text == ")" else self.tuple()
            self.close(")")
            return inner
        if self.open("["):
            return self._operation(operators.list_of, self._items("]", self.expression), start)
        if self.open("{"):
            pairs = self._items("}", lambda: (self.expression(), self.expression_after(":")))
            return self._operation(operators.mapping_of, [each for pair in pairs for each in pair], start)
        raise self.unexpected()

    def _attribute(self, subject: Expression, start: int) -> Expression:
        if self.next.kind == "number" and self.next.text.isdecimal():
            return self._step(subject, int(self._number()), start, is_dotted=False)
        name = (token := self.name("function" if self.after_next.text == "(" else "path")).text
        if self.next.text != "(":
            return self._step(subject, name, start, is_dotted=True)
        root = subject.root if isinstance(subject, Lookup) else ""
        is_own_change = name in methods.CHANGING_METHODS and root in self._around.own_names
        is_known = name in methods.READING_METHODS or name in methods.HELPER_METHODS
        if not (is_known or is_own_change or root in self._around.modules):
            reason = f"There is no method {name}: a template can only read its values."
            if not (self._around.is_in_an_if and methods.is_own_method(name)):
                raise TagError(f"{reason} {COMPUTE_IT_FIRST}")
            return self._applied(self._own_call(token, reason), subject, start)
        operation = self._applied(partial(methods.call_method, name), subject, start)
        operation.shortcut = None if operation.operands[1:] else methods.method_shortcut(name)
        return operation

    def _subscript(self, subject: Expression, start: int) -> Expression:
        self.open("[")
        bounds = [Literal(None) if self.next.text == ":" else self.tuple()]
        while len(bounds) < 3 and self.accept(":"):
            bounds.append(Literal(None) if self.next.text in (":", "]") else self.expression())
        self.close("]")
        if bounds[1:]:
            return self._operation(operators.sliced, [subject, *bounds], start)
        if isinstance(bounds[0], Literal) and type(bounds[0].value) in (int, str):
            return self._step(subject, cast("int | str", bounds[0].value), start, is_dotted=False)
        return self._operation(operators.subscript, [subject, bounds[0]], start)

    def _step(self, subject: Expression, key: int | str, start: int, *, is_dotted: bool) -> Expression:
        if isinstance(subject, Lookup) and subject.start == start and len(subject.keys) < MAX_NESTING:
            return path_of((*subject.keys, key), (*subject.dotted, is_dotted), start, self.previous.end)
        if is_dotted:
            return self._operation(lambda scope, value: attribute(value, str(key)), [subject], start)
        return self._operation(operators.subscript, [subject, Literal(key)], start)

    def _call(self, function: Expression, start: int) -> Expression:
        # What a macro prints of its arguments is up to the macro.
        return self._applied(methods.call, function, start, prints_operands=False)

    def filter(self, subject: Expression, start: int) -> Expression:
        name, own_call = self.next.text, self._unless_known(FILTERS, "filter")
        given, apply = self._arguments(), own_call or partial(call_filter, name, self._around.is_xml)
        operation = self._applied(apply, subject, start, given, has_default=name in ("default", "d"))
        literals = [each.value for each in given.operands if isinstance(each, Literal)]
        if len(literals) == len(given.operands) and not any(given.labels):
            operation.shortcut = filter_shortcut(name, literals)
        return operation

    def _test(self, subject: Expression, start: int) -> Expression:
        name, own_call = self.next.text, self._unless_known(TESTS, "test")
        given: Arguments | None = None
        if self.next.text == "is":
            raise TagError("Join these tests with “and”.")
        if self.next.kind in ("path", "string", "number") or self.next.text in ("[", "{"):
            given = None if self.next.text in ("else", "or", "and") else Arguments([self._postfix()], [""])
        if name in QUICK_TESTS and not given and self.next.text != "(":
            return Predicate(TESTS[name], subject)
        return self._applied(own_call or partial(call_test, name), subject, start, given, prints_operands=False)

    def _unless_known(self, table: Any, noun: str) -> Apply | None:
        """Parse the name of a filter or a test. With one of the writer's own, return what stands for it."""
        _, name, start, end = token = self.name("function")
        if name not in table:
            near, reason = nearest(name, table, cutoff=0.7), f"Jinja has no {noun} {name}."
            if self._around.is_in_an_if and not near:
                return self._own_call(token, reason)
            message = reason if near else f"{reason} {COMPUTE_IT_FIRST}"
            self.filter_problems.append(FilterProblem("unknown-filter", message, start, end, near))
        return None

    def _own_call(self, name: Token, reason: str) -> Apply:
        message = f"{reason} {FAILS_IF_REACHED} {COMPUTE_IT_FIRST}"
        self.own_calls.append(FilterProblem("cannot-call", message, name.start, name.end))
        return failing(f"{reason} {COMPUTE_IT_FIRST}")

    def _applied(
        self, apply: Apply, subject: Expression, start: int, given: Arguments | None = None, **traits: bool
    ) -> Operation:
        """Parse any arguments, and return the operation that applies a function to the subject and to them."""
        operands, labels = given or self._arguments()
        return self._operation(binder(apply, labels), [subject, *operands], start, **traits)

    def _arguments(self) -> Arguments:
        labels: list[str] = []

        def argument() -> Expression:
            if self.next.kind == "path" and self.after_next.text == "=":
                labels.append(self.name().text)
                self.expect("=")
            elif self.next.text in ("*", "**"):
                labels.append(self.take_as("operator").text)
            elif labels and labels[-1]:
                raise TagError("An argument without a name cannot follow one that has a name.")
            else:
                labels.append("")
            return self.expression()

        return Arguments(self._items(")", argument) if self.open("(") else [], labels)

    def _operation(self, function: Callable[..., Any], operands: list[Any], start: int, **traits: Any) -> Operation:
        depth = 1 + max((each.depth for each in operands if isinstance(each, Operation)), default=0)
        if depth > MAX_CHAIN:
            raise TooDeep(f"An expression can chain {MAX_CHAIN} operators, filters and calls at most.")
        return Operation(function, operands, self._tag[start : self.previous.end], depth, **traits)
