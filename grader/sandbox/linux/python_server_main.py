"""This module turns a starting Python into a server that forks one process for each program.

`python_server` gives it to the student's Python as `sitecustomize`, the last thing that runs before
the script. In each fork it returns, and Python then runs the script in its usual way. So
tracebacks, the recursion depth, `atexit` and the exit status need no imitation.

It leaves no module loaded that a plain start would not have.
"""

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

SOCKETS = "GRADER_SOCKETS"
MAX_REQUEST = 1 << 15
_OLDEST_PYTHON = (3, 10)  # Before it, a built-in module cannot safely be unloaded.
_FEW_OBJECTS = 200_000  # More would take time and memory to list.
# These modules are not written in Python, but have nothing to write or close at the end.
_NEED_NO_CLEAN_UP = (
    "_bisect _collections _csv _datetime _functools _heapq _json _operator _random _sha2 _sha512 "
    "_sre _string _struct _typing array cmath errno itertools math"
)


def _hand_over() -> "ImportError | None":
    """Stop standing in for `sitecustomize`, and import the real one. Return the error if none."""
    folder = os.environ.pop("PYTHONPATH")
    sys.path.remove(folder)
    del sys.path_importer_cache[folder], sys.modules[__name__]
    try:
        __import__(__name__)
    except ImportError as error:
        if error.name != __name__:
            raise
        return error
    return None


def _serve(orders: int, requests: int) -> None:
    """Fork at each order, and return only in a fork that is ready to run the script."""
    loaded = set(sys.modules)
    import _socket

    # Forks can reach the server's folder and streams, so those must not be able to store anything.
    folder = os.getcwd()
    os.chdir("/")
    _move_to_streams([os.open(os.devnull, os.O_RDWR) for _ in range(3)])
    connection = _socket.socket(_socket.AF_UNIX, _socket.SOCK_SEQPACKET, 0, requests)
    _skip_needless_clean_up(loaded)
    for name in set(sys.modules) - loaded:
        del sys.modules[name]
    _wait_to_be_forked(orders)
    # Only the fork reads the request, so the server's memory never holds a part of any case.
    connection.send(b"%d" % os.getpid())
    request, ((_, _, streams),), _, _ = connection.recvmsg(MAX_REQUEST, _socket.CMSG_LEN(12))
    connection.close()
    _move_to_streams(list(memoryview(streams).cast("i")))
    os.chdir(folder)
    arguments = list(map(os.fsdecode, request.split(b"\0")[1:]))
    sys.argv += arguments
    sys.orig_argv += arguments


def _wait_to_be_forked(orders: int) -> None:
    while os.write(orders, b".") and os.read(orders, 1):
        if between := os.fork():
            os.waitpid(between, 0)
        elif os.fork():
            os._exit(0)  # The supervisor adopts the orphan.
        else:
            return os.close(orders)
    os._exit(0)


def _move_to_streams(descriptors: "list[int]") -> None:
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
        os.close(descriptor)


def _skip_needless_clean_up(loaded: "set[str]") -> None:
    """Have a fork end without freeing its objects one by one, if nobody could tell.

    For a small script, that clean-up takes longer than all the rest.
    """
    import atexit
    import gc
    import opcode

    if atexit._ncallbacks():  # `end` must be the last of them to run.
        return
    main, outputs = vars(sys.modules["__main__"]), (sys.stdout, sys.stderr)
    harmless = loaded.union(_NEED_NO_CLEAN_UP.split())
    returns = {number for name, number in opcode.opmap.items() if name.startswith("RETURN_")}
    frames = []

    def find_script(frame: "FrameType", _event: str, _argument: object) -> None:
        if frame.f_globals is main:
            frames.append(frame)
            sys.setprofile(None)

    def is_needless(script: "FrameType") -> bool:
        files = [getattr(sys.modules[name], "__file__", "") for name in set(sys.modules) - harmless]
        return (
            script.f_code.co_code[script.f_lasti] in returns  # So the exit status is 0.
            and outputs == (sys.stdout, sys.stderr)
            and all(file.endswith(".py") for file in files)
            and sys.getallocatedblocks() < _FEW_OBJECTS
            and not any(hasattr(kind, "__del__") for kind in set(map(type, gc.get_objects())))
        )

    def end() -> None:
        try:
            if is_needless(frames.pop()):
                for output in outputs:
                    output.flush()
                os._exit(0)
        except Exception:  # The script may have broken anything, and Python will report it.
            pass
        gc.unfreeze()

    atexit.register(end)
    gc.freeze()  # From here on, `get_objects` lists only the script's objects.
    sys.setprofile(find_script)


if __name__ == "sitecustomize":
    if sys.version_info < _OLDEST_PYTHON:
        os._exit(1)
    try:
        _sockets = os.environ.pop(SOCKETS).split()
        _missing = _hand_over()
        _serve(*map(int, _sockets))
    except BaseException:  # Otherwise Python would go on to run the script.
        os._exit(1)
    if _missing:
        raise _missing
