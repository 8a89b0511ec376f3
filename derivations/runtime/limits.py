"""What one run may spend. Each is far above what real notes need; the manual lists them."""

FILE_BYTES = 50_000_000  # a notebook's pictures count too
SECONDS = 30.0  # of processor time for one attempt at one step; counted work should end it first
PAGE_SECONDS = 60.0  # of processor time, to read one file
MEMORY_BYTES = 700_000_000  # of one worker process
