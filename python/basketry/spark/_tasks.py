"""What runs on the executors. Each method is a function for `mapInArrow`, which hands its batches to the engine."""

import os
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass

import pyarrow

from .. import _native

Batches = Iterator[pyarrow.RecordBatch]

# The engine knows items only as text.
BASKETS = pyarrow.schema({"items": pyarrow.list_(pyarrow.string())})
COUNTED = pyarrow.schema(
    {
        "item": pyarrow.string(),
        "count": pyarrow.int64(),
        "may_be_frequent": pyarrow.bool_(),
        "checksum": pyarrow.int64(),
    }
)
ROUTED = pyarrow.schema({"shard": pyarrow.int32(), "rows": pyarrow.binary(), "checksum": pyarrow.int64()})
KEYED = pyarrow.schema({"stem": pyarrow.binary(), "item": pyarrow.int32(), "count": pyarrow.int64()})
LOOKED_UP = KEYED.append(pyarrow.field("stem_count", pyarrow.int64()))


@dataclass(frozen=True)
class Request:
    is_for_rules: bool
    parameters: list[tuple[str, str]]
    memory_limit: str
    item_type: pyarrow.DataType

    def native(self) -> _native.ClusterRequest:
        return _native.ClusterRequest(self.is_for_rules, self.parameters, self.memory_limit)

    def schema(self) -> pyarrow.Schema:
        """Of the result, whose items have the type that they came in."""
        fields = pyarrow.RecordBatchReader.from_stream(self.native().columns()).schema
        items = pyarrow.list_(self.item_type)
        return pyarrow.schema(
            field.with_type(items) if pyarrow.types.is_list(field.type) else field for field in fields
        )

    def count(self, batches: Batches) -> Batches:
        return _run(self.native().counter(), batches, BASKETS, COUNTED)


@dataclass(frozen=True)
class Job:
    request: Request
    census: pyarrow.Table
    shards: int

    def route(self, batches: Batches) -> Batches:
        return _run(self.request.native().router(self.census, self.shards), batches, BASKETS, ROUTED)

    def mine(self, batches: Batches) -> Batches:
        # Spark tells its workers where it keeps its own large files.
        folder = os.environ.get("SPARK_LOCAL_DIRS", "").split(",")[0] or tempfile.gettempdir()
        miner = self.request.native().miner(self.census, self.shards, folder)
        return _run(miner, batches, ROUTED, self.mined_schema())

    def mined_schema(self) -> pyarrow.Schema:
        return KEYED if self.request.is_for_rules else self.request.schema()

    def make_rules(self, batches: Batches) -> Batches:
        return _run(self.request.native().rule_maker(self.census), batches, LOOKED_UP, self.request.schema())


def _run(task: _native.Task, batches: Batches, takes: pyarrow.Schema, gives: pyarrow.Schema) -> Batches:
    def sent(output: _native.StepOutput) -> Batches:
        for rows in output:
            yield from (batch.cast(gives) for batch in pyarrow.RecordBatchReader.from_stream(rows))

    for batch in batches:
        yield from sent(task.add(batch.cast(takes)))
    yield from sent(task.finish())
