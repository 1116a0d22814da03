"""Check FPGA dataflow graphs with the hwgate program."""

from hwgate import finn, hls4ml, mase
from hwgate._edit import Graph
from hwgate._errors import CannotCheckError, GraphError
from hwgate._program import check, verify
from hwgate._repair import Folding, NoFoldingError, Repair, fix, fold
from hwgate._result import Edit, Finding, Note, Result, Summary, Unchecked
from hwgate.mase import (
    verify_common_metadata_analysis_pass,
    verify_hardware_metadata_analysis_pass,
    verify_metadata_analysis_pass,
    verify_software_metadata_analysis_pass,
)

__version__ = "0.1.0"

__all__ = [
    "CannotCheckError",
    "Edit",
    "Finding",
    "Folding",
    "Graph",
    "GraphError",
    "NoFoldingError",
    "Note",
    "Repair",
    "Result",
    "Summary",
    "Unchecked",
    "check",
    "finn",
    "fix",
    "fold",
    "hls4ml",
    "mase",
    "verify",
    "verify_common_metadata_analysis_pass",
    "verify_hardware_metadata_analysis_pass",
    "verify_metadata_analysis_pass",
    "verify_software_metadata_analysis_pass",
]
