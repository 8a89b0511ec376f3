"""A worker process: it runs the jobs that arrive on standard input, one at a time."""

import gc
import os
import pickle
import signal
import sys
import threading
import warnings
from queue import SimpleQueue
from typing import BinaryIO

from derivations.checker.executor import failure_of

STACK_BYTES = 128 * 1024 * 1024
RECURSION_DEPTH = 10_000
# CPython maps memory for its frames 16 KB at a time, and unmaps it on return, which is slow for a
# recursion that goes to and fro. One large frame at the bottom leaves as much room above it.
FRAME_WORDS = 2**17


def main() -> None:
    # The pipes are ours alone: what a job prints must not get into them.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(nowhere, 1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    warnings.simplefilter("ignore")
    gc.set_threshold(200_000)  # SymPy's many small objects would start it all the time
    sys.setrecursionlimit(RECURSION_DEPTH)
    threading.stack_size(STACK_BYTES)
    pickle.dump(os.getpid(), replies)
    replies.flush()
    jobs: SimpleQueue[bytes] = SimpleQueue()
    _work.__code__ = _work.__code__.replace(co_stacksize=FRAME_WORDS)
    threading.Thread(target=_work, args=(jobs, replies), daemon=True).start()
    try:
        while True:
            jobs.put(pickle.load(requests))
    finally:
        os._exit(0)  # the parent has gone, perhaps in the middle of a job


def _work(jobs: SimpleQueue[bytes], replies: BinaryIO) -> None:
    modules = 0
    while True:
        if len(sys.modules) > modules:
            modules = len(sys.modules)
            gc.freeze()  # what was imported stays, and need not be searched for garbage
        try:
            function, arguments = pickle.loads(jobs.get())
            reply = pickle.dumps((function(*arguments), None))
        except BaseException as error:
            reply = pickle.dumps((None, failure_of(error)))
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    main()
