"""Runs templates so that they can reach nothing but their data, and always end.

Work is counted and not timed, so a template that passes `check` passes on every machine.
"""

from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any, cast

from jinja2 import StrictUndefined, TemplateRuntimeError, loaders, nodes, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.visitor import NodeTransformer

from appraisal.base import limits
from appraisal.letters.design import BUILT_IN_NAMES
from appraisal.letters.letter import Letter, Row

_LARGEST_NUMBER_BITS = 4096
_SIZED_FILTERS = ("batch", "center", "indent", "round", "slice")


class Sandbox(ImmutableSandboxedEnvironment):
    intercepted_binops = frozenset(("*", "**"))

    def __init__(self, source: Callable[[str], tuple[str, str, None] | None]) -> None:
        super().__init__(
            loader=loaders.FunctionLoader(source),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
            auto_reload=False,
            optimized=False,  # it would work out constants while compiling, outside the count
        )
        self.steps = 0
        self.filters |= {
            "counted value": self._counted,
            "counted size": self._size_counted,
            "counted items": self._each_counted,
        }
        del self.globals["lipsum"]

    def render(self, name: str, shared: dict[str, Any], **own: Any) -> str:
        self.steps = 0
        text = self.get_template(name).render(shared, **own)
        if len(text) > limits.LETTER_LENGTH:
            raise TemplateRuntimeError(
                f"a letter comes to over {limits.LETTER_LENGTH:,} characters, which is the limit"
            )
        return text

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A letter's own fields are plain data, and need none of the sandbox's slow checks."""
        if type(obj) in (Letter, Row) and attribute in obj.__dict__:
            return obj.__dict__[attribute]
        return super().getattr(obj, attribute)

    def call_binop(self, context: Context, operator: str, left: Any, right: Any) -> Any:
        """These two can make something huge in one step."""
        if operator == "**" and isinstance(left, int) and isinstance(right, int):
            self._spend(limits.TEMPLATE_STEPS * left.bit_length() * right // _LARGEST_NUMBER_BITS)
        for one, other in ((left, right), (right, left)):
            if operator == "*" and isinstance(one, Sized) and isinstance(other, int):
                self._spend(len(one) * other // 100)
        return super().call_binop(context, operator, left, right)

    def _generate(self, source: nodes.Template, name: str | None, *more: Any, **named: Any) -> str:
        """Jinja's hook for subclasses. The built-in templates are known to end."""
        if name not in BUILT_IN_NAMES:
            source = _Counting().visit(source).set_environment(self)
        return super()._generate(source, name, *more, **named)

    def _spend(self, steps: int) -> None:
        self.steps += max(steps, 1)
        if self.steps > limits.TEMPLATE_STEPS:
            raise TemplateRuntimeError(
                f"the template takes over {limits.TEMPLATE_STEPS:,} steps for one letter, which is "
                "the limit. Look for a loop or a macro that does not end"
            )

    @pass_context  # or else Jinja would call it on a constant while compiling
    def _counted(self, context: Context, value: Any) -> Any:
        if isinstance(value, str):
            self._spend(len(value) // 100)
        elif isinstance(value, int):
            self._spend(value.bit_length() // 10)
        else:
            self._spend(len(value) if isinstance(value, list | tuple | range) else 1)
        return value

    @pass_context
    def _size_counted(self, context: Context, size: Any) -> Any:
        self._spend(size if isinstance(size, int) else 1)
        return size

    @pass_context
    def _each_counted(self, context: Context, items: Iterable[Any]) -> Iterator[Any]:
        for item in items:
            self._spend(1)
            yield item


class _Counting(NodeTransformer):
    """Counts each turn of a loop, each template that is included, and each value that is made."""

    def generic_visit(self, node: nodes.Node, *arguments: Any, **named: Any) -> nodes.Node:
        node = super().generic_visit(node)
        if isinstance(node, nodes.Filter) and node.name in _SIZED_FILTERS:
            node.args = [_through("counted size", each) for each in node.args]
            for named_argument in node.kwargs:
                named_argument.value = _through("counted size", named_argument.value)
        if isinstance(node, nodes.For):
            node.iter = _through("counted items", node.iter)
        elif isinstance(node, nodes.Include | nodes.Import | nodes.FromImport):
            node.template = _through("counted value", node.template)
        elif isinstance(node, nodes.Output):
            node.nodes = [_through("counted value", each) for each in node.nodes]
        elif isinstance(node, nodes.CallBlock) and isinstance(node.call, nodes.Filter):
            node.call = cast(nodes.Call, node.call.node)  # it must stay a call
        elif isinstance(node, nodes.Call | nodes.Filter | nodes.Concat | nodes.BinExpr):
            return _through("counted value", node)
        return node


def _through(name: str, value: nodes.Node) -> nodes.Filter:
    return nodes.Filter(value, name, [], [], None, None, lineno=value.lineno)
