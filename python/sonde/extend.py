"""Decorators that let a study name a query function, a planner or a source of worlds.

Each returns the function unchanged. Defining a name again replaces it for the studies that are
loaded from then on. The name of something built in is refused.
"""

from collections.abc import Callable
from typing import Literal, TypeVar, overload

from sonde.definitions import Part, PlannerDefinition, QueryDefinition, WorldsDefinition

Function = TypeVar("Function", bound=Callable[..., object])
Reduction = Literal["sum", "mean", "min", "max", "count", "any", "all"]


def query_function(
    function: None = None,
    /,
    *,
    returns: Part | tuple[Part, ...] | None = None,
    over_visited: Reduction | None = None,
    linear: bool = False,
    name: str | None = None,
) -> Callable[[Function], Function]:
    """Lets a query call `function(worlds)`, which gives an array with an answer for each world.

    `returns` is `bool`, `float`, a list of labels, or a tuple of those. A parameter `visited` gets
    a mask of the sites read. Any other without a default gets an id from the query's call.

    With `over_visited`, the function gives an array of worlds by sites, each from that site's
    values alone, and the answer is that reduction over the sites visited.

    `linear` says that the answer is a constant plus a weighted sum of real attributes, which a
    Gaussian model then scores in closed form.

    Answers are kept, so the function must depend on nothing that changes during a run.
    """
    if function is not None or returns is None:
        raise TypeError(
            "say what the answer is: @sonde.query_function(returns=bool), float or a list of labels"
        )
    parts = returns

    def define(function: Function) -> Function:
        QueryDefinition(function, name, parts, over_visited, linear).register()
        return function

    return define


@overload
def planner(function: Function, /, *, name: str | None = None) -> Function: ...
@overload
def planner(*, name: str | None = None) -> Callable[[Function], Function]: ...
def planner(
    function: Function | None = None, /, *, name: str | None = None
) -> Function | Callable[[Function], Function]:
    """Makes `function(situation, **options)` a kind of `[[planner]]`.

    It returns a place, a route of which the first move is made, or None to stop.
    """

    def define(function: Function) -> Function:
        PlannerDefinition(function, name, "situation").register(reserved=("kind", "name"))
        return function

    return define if function is None else define(function)


@overload
def worlds(function: Function, /, *, name: str | None = None) -> Function: ...
@overload
def worlds(*, name: str | None = None) -> Callable[[Function], Function]: ...
def worlds(
    function: Function | None = None, /, *, name: str | None = None
) -> Function | Callable[[Function], Function]:
    """Makes `function(count, rng, sites, **options)` a kind of `[model]` or `[truth]`.

    It returns a dict with an array of worlds by sites for each attribute, and `"weight"` if the
    worlds' weights differ. For a study with one attribute, the array alone will do.
    """

    def define(function: Function) -> Function:
        definition = WorldsDefinition(function, name, "count", "rng", "sites")
        definition.register(reserved=("kind", "count", "seed", "file", "vehicle"))
        return function

    return define if function is None else define(function)
