"""Which partitioner and settings suit your moving agents, and what they cost."""
from .call import Call
from .native import Error
from .partitioner import Assignment, HaloPlan, Partitioner
from .results import Picture, Results
from .sources import Frame, frames, info, record
from .studies import benchmark, compare, tune

__all__ = ["Assignment", "Call", "Error", "Frame", "HaloPlan", "Partitioner", "Picture", "Results",
           "benchmark", "compare", "frames", "info", "record", "tune"]
