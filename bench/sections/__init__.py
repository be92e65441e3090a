"""Each module here is a section of the benchmark, found by its file name.

Its docstring is its line in --help, and `tables(bench: Bench) -> Iterator[Table]` measures it.
"""
