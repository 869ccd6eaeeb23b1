"""Writes the files in this folder with PyArrow, in forms that DuckDB does not write."""
from datetime import date, datetime, time, timedelta, timezone

import pyarrow as pa
import pyarrow.parquet as pq

moment = datetime(1969, 7, 20, 20, 17, 40, tzinfo=timezone.utc)
common = {
    "at": pa.array([moment, None], pa.timestamp("ms", "Europe/Oslo")),
    "day": pa.array([date(1969, 7, 20), None], pa.date64()),
    "clock": pa.array([time(1, 2, 3), None], pa.time32("ms")),
    "half": pa.array([1.5, None], pa.float32()).cast(pa.float16()),
    "nothing": pa.array([None, None]),
    "tags": pa.array([["a", None] * 40, None]),
    "kind": pa.array(["x", None]).dictionary_encode(),
}
pq.write_table(
    pa.table(common),
    "pages-v2.parquet",
    data_page_version="2.0",
    use_dictionary=["kind"],
    use_deprecated_int96_timestamps=True,
    write_page_checksum=True,
    store_schema=False,
)

table = pa.table(
    {
        "runs": pa.RunEndEncodedArray.from_arrays([2], ["r"]),
        "either": pa.UnionArray.from_sparse(pa.array([0, 0], pa.int8()), [pa.array([1, 2])]),
        **common,
        "span": pa.array([timedelta(seconds=90), None]),
    }
)
with pa.ipc.new_file("lz4.feather", table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as out:
    out.write(table)

schema = pa.schema([("kind", pa.dictionary(pa.int8(), pa.string()))])
with pa.ipc.new_stream("dictionaries.arrows", schema, options=pa.ipc.IpcWriteOptions(emit_dictionary_deltas=True)) as out:
    # The second dictionary extends the first, and the third replaces both.
    for words in (["a"], ["a", "b"], ["c"]):
        codes = pa.array([len(words) - 1], pa.int8())
        out.write(pa.record_batch([pa.DictionaryArray.from_arrays(codes, words)], schema))
