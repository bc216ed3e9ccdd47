"""The parser for what is inside a tag: one method per precedence level, loosest first."""

from ..language.comparisons import COMPARISONS
from ..language.filters import FILTERS, Filter, Parameter, is_count
from ..language.problems import nearest
from .expressions import BoolOp, Expression, Literal, Not, Path
from .galley_expressions import Comparison, FilterCall, Filtered
from .queries import parse_query, query_end
from .token_reader import FilterProblem, TokenReader
from .tokens import TagError, is_root, split_path, tokenize, unquote

_NO_ARITHMETIC = "There is no arithmetic. Compute the value first, and pass it as a variable."
_ADVICE = {
    "is": "There are no “is” tests. Test the variable itself: {% if task.title %}.",
    "if": "There is no inline if. Write {% if … %}…{% else %}…{% endif %}, or use default(…).",
    "(": "There are no calls. Use a filter after |, such as | upper.",
    "~": "Text cannot be joined with ~. Put the tags side by side.",
    "=": "To compare, write == and not =.",
    "&&": "Write “and” in place of &&.",
    "||": "Write “or” in place of ||.",
    "!": "Write “not” in place of !.",
    "{": "Inside a tag, write a variable without braces.",
    ".": "A dot must be between two names.",
    '"': "A quotation mark is never closed.",
    "'": "A quotation mark is never closed.",
    **dict.fromkeys("+-*/%", _NO_ARITHMETIC),
}
_MAY_GO_ON_AS_QUERY = frozenset({"[", ".", "(", "|", "||"})
_BEFORE_A_VALUE = frozenset({"==", "!=", "<", "<=", ">", ">=", "||", "&&", ","})


class ExpressionParser(TokenReader):
    def __init__(self, tag: str, start: int, end: int, *, allows_queries: bool) -> None:
        super().__init__(tokenize(tag, start, end)[:-1], end)
        self._allows_queries = allows_queries
        self._chains = 0

    def operand(self) -> Expression:
        return self._filtered()

    def parse(self) -> Expression:
        expression = self._or()
        self.expect("")
        return expression

    def parse_loop_name(self) -> str:
        """Parse the `x in` that opens a `for`, and return `x`."""
        name = self.next.text
        if is_root(name) and self.tokens[1].text == ",":
            raise TagError("A loop takes one name. Over a mapping, use entry.key and entry.value.")
        if not is_root(name) or self.tokens[1].text != "in":
            raise TagError("A loop is written {% for item in list %}.")
        if name == "loop":
            raise TagError("The name “loop” is taken by loop.index, loop.first and loop.last. Choose another.")
        self.take_as("word")
        self.expect("in")
        return name

    def _or(self) -> Expression:
        return self.bool_op("or", self._and)

    def _and(self) -> Expression:
        return self.bool_op("and", self._not)

    def _not(self) -> Expression:
        negations = 0
        while self.accept("not"):
            negations += 1
        operand = self._comparison()
        if not negations:
            return operand
        return Not(operand) if negations % 2 else Not(Not(operand))

    def _comparison(self) -> Expression:
        left = self._filtered()
        links: list[Expression] = []
        left_holds_a_chain = False
        while operator := self._comparison_operator():
            if left_holds_a_chain:  # the middle of a chain is evaluated twice, so nesting would double the work
                raise TagError("Join these comparisons with “and”.")
            self._chains += bool(links)
            chains_before = self._chains
            right = self._filtered()
            links.append(Comparison(left, operator, right))
            left, left_holds_a_chain = right, self._chains > chains_before
        if not links:
            return left
        return links[0] if len(links) == 1 else BoolOp(is_or=False, operands=links)

    def _filtered(self) -> Expression:
        subject = self._primary()
        calls = []
        while self.accept("|"):
            calls.append(self._filter_call())
        return Filtered(subject, calls) if calls else subject

    def _primary(self) -> Expression:
        if self.next.kind == "path":
            return self._query() or self._path()
        if not self.open("("):
            return Literal(self._literal())
        inner = self._or()
        self.close(")")
        return inner

    def _query(self) -> Expression | None:
        following = self.tokens[self.position + 1].text
        if following not in _MAY_GO_ON_AS_QUERY:
            return None
        end = query_end(self.tokens, self.position)
        if end == self.position + 1 or (following == "(" and "." in self.next.text):
            return None
        if not self._allows_queries:
            if following == "[":
                raise TagError("JMESPath works only inside {{ … }}. Here, loop over the list and test each item.")
            return None
        if following == "." and self.tokens[self.position + 2].text != "*":
            return None
        for at in range(self.position, end):
            if self.tokens[at].kind == "path" and self.tokens[at + 1].text == "(":
                self.tokens[at] = self.tokens[at]._replace(kind="function")
            elif self.tokens[at].text[0] == '"' and self.tokens[at - 1].text in _BEFORE_A_VALUE:
                self.tokens[at] = self.tokens[at]._replace(kind="word")  # To JMESPath it is a field, not a text.
        start, self.position = self.position, end
        return parse_query(self.tokens[start:end])

    def _path(self) -> Path:
        token = self.take_as("path")
        keys = split_path(token.text)
        if not str(keys[0]).removeprefix("$")[0].isidentifier():
            raise TagError(f"“{keys[0]}” is not a name.")
        return Path(keys, token.start, token.end)

    def _literal(self) -> object:
        if self.open("["):
            items = []
            while self.next.text != "]":
                items.append(self._literal())
                if not self.accept(","):
                    break
            self.close("]")
            return items
        kind, text, _, _ = self.next
        if kind == "path":
            raise TagError("A list in brackets can hold only quoted text, numbers, true and false.")
        if kind not in ("string", "number") and text not in ("true", "false"):
            raise self.unexpected()
        self.position += 1
        if kind == "number":
            return int(text) if text.lstrip("-").isdigit() else float(text)
        return unquote(text) if kind == "string" else text == "true"

    def _filter_call(self) -> FilterCall:
        if self.next.kind != "path" or not is_root(self.next.text):
            raise TagError("A filter's name must follow |.")
        name = self.take_as("function")
        given = self._arguments()
        if self.next.text == ":":
            raise TagError(f"A filter's arguments go in round brackets: {name.text}(…).")
        filter = FILTERS.get(name.text)
        if filter is None:
            near = nearest(name.text, FILTERS)
            message = f"There is no filter {name.text}." + ("" if near else f" The filters are {', '.join(FILTERS)}.")
            self.filter_problems.append(FilterProblem("unknown-filter", message, name.start, name.end, near))
            filter = FILTERS["safe"]  # a placeholder: a tag with a filter problem is never evaluated
        elif not _arguments_match(filter, given):
            message = f"Write this filter as {filter.signature}{_argument_rule(filter)}."
            self.filter_problems.append(
                FilterProblem("syntax", message, name.start, self.tokens[self.position - 1].end)
            )
        left_out = (Literal(parameter.default) for parameter in filter.parameters[len(given) :])
        return FilterCall(filter, (*(argument for _, argument in given), *left_out))

    def _arguments(self) -> list[tuple[str | None, Expression]]:
        arguments: list[tuple[str | None, Expression]] = []
        if self.open("("):
            while self.next.text != ")":
                keyword = None
                if self.next.kind == "path" and self.tokens[self.position + 1].text == "=":
                    keyword = self.take_as("word").text
                    self.expect("=")
                arguments.append((keyword, self._or()))
                if not self.accept(","):
                    break
            self.close(")")
        return arguments

    def _comparison_operator(self) -> str | None:
        if self.accept("not"):
            self.expect("in")
            return "not in"
        text = self.next.text
        return text if text in COMPARISONS and self.accept(text) else None

    def unexpected(self) -> TagError:
        kind, text, _, _ = self.next
        if kind == "number" and text.startswith("-"):
            return TagError(_NO_ARITHMETIC)
        return TagError(_ADVICE[text]) if text in _ADVICE else super().unexpected()


def _arguments_match(filter: Filter, given: list[tuple[str | None, Expression]]) -> bool:
    if len(given) > len(filter.parameters) or any(each.default is None for each in filter.parameters[len(given) :]):
        return False
    return all(
        keyword in (None, parameter.name) and _accepts(parameter, argument)
        for parameter, (keyword, argument) in zip(filter.parameters, given, strict=False)
    )


def _accepts(parameter: Parameter, argument: Expression) -> bool:
    if not isinstance(argument, Literal):
        return True
    return is_count(argument.value) if parameter.takes is int else isinstance(argument.value, parameter.takes)


def _argument_rule(filter: Filter) -> str:
    if not filter.parameters:
        return ", without arguments"
    wanted = {int: "a whole number", str: "quoted text", object: "quoted text, a number or a variable"}
    return "".join(f", where {parameter.name} is {wanted[parameter.takes]}" for parameter in filter.parameters)
