"""What became of one peer's row, and its entries in a result file."""

from dataclasses import dataclass, field
from typing import Any

from pentathlon_cli.results.rows import RowKey


@dataclass
class Outcome:
    """Only the status `ok` has samples; the others have a reason."""

    status: str
    reason: str = ""
    samples_us: list[float] = field(default_factory=list)
    note: str = ""
    bytes: int = 0
    disturbed: bool = False

    def entries(self, key: RowKey, size_unit: str, family: int) -> list[dict[str, Any]]:
        """The row as docs/formats.md defines it."""
        name = f"{key}/iterations:1/manual_time"
        samples = [round(sample, 3) for sample in self.samples_us] or [0.0]
        optional = {
            "error_occurred": self.status != "ok",
            "error_message": self.reason,
            "note": self.note,
            "disturbed": self.disturbed,
        }
        shared = {
            "name": name,
            "family_index": family,
            "per_family_instance_index": 0,
            "run_name": name,
            "run_type": "iteration",
            "repetitions": len(samples),
            "threads": 1,
            "iterations": 1,
            "time_unit": "us",
            **key._asdict(),
            "kind": "peer",
            "size_unit": size_unit,
            "status": self.status,
            "bytes": self.bytes,
            **{each: value for each, value in optional.items() if value},
        }
        return [
            shared | {"repetition_index": index, "real_time": sample, "cpu_time": sample}
            for index, sample in enumerate(samples)
        ]
