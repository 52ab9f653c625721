import pytest

from pentathlon.bench.program import Bench


@pytest.fixture
def bench(build_dir):
    def open_bench(problem):
        program = build_dir / "bin" / f"bench_{problem}"
        if not program.exists():
            pytest.skip(f"this build has no {program.name}")
        return Bench(program)

    return open_bench


@pytest.fixture
def cases(bench):
    """Each case with a definition by name, as its binary describes it at some sizes."""

    def describe(problem, sizes, operation_number=0):
        program = bench(problem)
        operation = program.description["operations"][operation_number]
        names = [case["name"] for case in operation["cases"] if "definition" in case]
        assert len(names) >= 6
        return {name: program.describe_case(name, sizes) for name in names}

    return describe
