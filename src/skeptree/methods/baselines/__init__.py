"""The methods that the two papers compare against. Each is given the whole paper."""

from collections.abc import Awaitable, Callable

from skeptree.methods.baselines.diagpaper import diagpaper
from skeptree.methods.baselines.limitations import single_skeptic, zero_shot
from skeptree.methods.baselines.marg import marg, marg_base
from skeptree.methods.baselines.reviews import dge, reviewer2, sea_e
from skeptree.methods.baselines.sort import sort
from skeptree.methods.job import Job

BASELINES: dict[str, Callable[[Job], Awaitable[None]]] = {
    "zero-shot": zero_shot,
    "single-skeptic": single_skeptic,
    "diagpaper": diagpaper,
    "dge": dge,
    "sort": sort,
    "marg": marg,
    "marg-base": marg_base,
    "sea-e": sea_e,
    "reviewer2": reviewer2,
}
