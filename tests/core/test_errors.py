"""This module tests that a fault keeps its cause, however it is reworded or passed on."""

import errno
import pickle

import pytest

from grader.core.errors import FaultCause, GraderFault, disk_full, fault_cause
from grader.sandbox.protocol import NotStarted


@pytest.mark.parametrize(
    ("error", "cause"),
    [
        (disk_full(), FaultCause.DISK_FULL),
        (OSError(errno.ENOSPC, "in any language"), FaultCause.DISK_FULL),
        (OSError(errno.EDQUOT, "in any language"), FaultCause.DISK_FULL),
        (GraderFault("gone", FaultCause.CLUSTER_LOST), FaultCause.CLUSTER_LOST),
        (OSError(errno.EACCES, "No space left on device"), None),
        (GraderFault("The disk is full."), None),
    ],
)
def test_the_cause_survives_pickling_and_rewording(error, cause):
    assert fault_cause(pickle.loads(pickle.dumps(error))) is cause
    with pytest.raises(GraderFault) as reworded:
        try:
            raise error
        except Exception:
            raise GraderFault("The checker cannot be run.") from None
    assert fault_cause(reworded.value) is cause


def test_a_program_that_cannot_start_on_a_full_disk_has_that_cause():
    assert NotStarted.because(OSError(errno.ENOSPC, "full")).cause is FaultCause.DISK_FULL
