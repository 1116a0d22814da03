"""Check FPGA dataflow graphs with the hwgate program."""

from hwgate import finn, hls4ml, mase
from hwgate._errors import CannotCheckError, GraphError
from hwgate._program import check, verify
from hwgate._result import Finding, Note, Result, Summary, Unchecked
from hwgate.mase import (
    verify_common_metadata_analysis_pass,
    verify_hardware_metadata_analysis_pass,
    verify_metadata_analysis_pass,
    verify_software_metadata_analysis_pass,
)

__version__ = "0.1.0"

__all__ = [
    "CannotCheckError",
    "Finding",
    "GraphError",
    "Note",
    "Result",
    "Summary",
    "Unchecked",
    "check",
    "finn",
    "hls4ml",
    "mase",
    "verify",
    "verify_common_metadata_analysis_pass",
    "verify_hardware_metadata_analysis_pass",
    "verify_metadata_analysis_pass",
    "verify_software_metadata_analysis_pass",
]
