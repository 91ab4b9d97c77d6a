# One folder a benchmark, each written as a user of the package would write it.
