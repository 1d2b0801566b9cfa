"""Writes the seeds of the binary formats, which the tests of reading use too.

Run it in this folder, with pyarrow and xlwt installed. Files named `orders…` hold the same three orders.
"""
import datetime
import decimal
import struct
import uuid
from pathlib import Path

import pyarrow as pa
import pyarrow.feather as feather
import pyarrow.parquet as pq
import xlwt

ORDERS = {7: ["tea", "jam"], 8: ["tea"], 9: ["figs", "jam"]}
# An order's id is in merged cells, and so only on its first row.
ROWS = [("order_id", "item")] + [(None if n else id, item) for id in ORDERS for n, item in enumerate(ORDERS[id])]
MERGED = [(1, 2), (4, 5)]
MOMENT = datetime.datetime(2010, 12, 1, 8, 26)

for folder in ("parquet", "arrow", "xls", "zipped"):
    Path(folder).mkdir(exist_ok=True)

ids = list(ORDERS)
lists = pa.table({"id": ids, "items": list(ORDERS.values())})
lines = [[{"item": item, "quantity": 1, "taxes": [1, 2]} for item in items] for items in ORDERS.values()]
lines[1].append({"item": "jam", "quantity": 0, "taxes": []})
nested = pa.table({"id": ids, "tags": [[{"x": 1}], [], None], "line_items": lines})
counts = [[(line["item"], line["quantity"]) for line in order] for order in lines]
maps = pa.table({"id": ids, "cart": pa.array(counts, pa.map_(pa.string(), pa.int32()))})
types = pa.table(
    {
        "a": pa.array([decimal.Decimal("-0.05")], pa.decimal128(9, 2)),
        "b": pa.array([decimal.Decimal(10**40)], pa.decimal256(50, 1)),
        "c": [MOMENT.date()],
        "d": [MOMENT.time()],
        "e": pa.array([MOMENT], pa.timestamp("ns", "Asia/Tokyo")),
        "f": pa.array([2**64 - 1], pa.uint64()),
        "g": pa.array([uuid.UUID(int=7).bytes], pa.uuid()),
        "h": pa.array([0.1]).cast(pa.float16()),
        "i": [{"j": 1e-7}],
        "k": pa.array(["x"]).dictionary_encode(),
        "__index_level_0__": [5],
    }
)


def parquet(name, table, **options):
    pq.write_table(table, f"parquet/{name}", store_schema=False, write_statistics=False, **options)


for codec in ("none", "snappy", "gzip", "brotli", "zstd", "lz4"):
    parquet(f"orders-{codec}", lists, compression=codec)
for name, encoding in [("prefixes", "DELTA_BYTE_ARRAY"), ("lengths", "DELTA_LENGTH_BYTE_ARRAY")]:
    encodings = {"id": "DELTA_BINARY_PACKED", "items.list.element": encoding}
    parquet(f"orders-{name}", lists, compression="none", use_dictionary=False, column_encoding=encodings)
parquet("orders-nested", nested, compression="none", data_page_version="2.0")
parquet("orders-maps", maps, compression="none", use_dictionary=False, row_group_size=2)
parquet("types", types, compression="none", use_dictionary=False, use_deprecated_int96_timestamps=True)

for name, table, codec in [("orders-lz4", lists, "lz4"), ("orders-maps", maps, "zstd"), ("types", types, "uncompressed")]:
    feather.write_feather(table, f"arrow/{name}", compression=codec)
with pa.ipc.new_stream("arrow/orders-stream", nested.schema) as stream:
    stream.write_table(nested, max_chunksize=2)

book = xlwt.Workbook()
sheet = book.add_sheet("Sales")
for row, (id, item) in enumerate(ROWS):
    if id:
        sheet.write_merge(row, dict(MERGED).get(row, row), 0, 0, id)
    sheet.write(row, 1, item)
book.save("xls/orders")


def zipped(name, files):
    files = {path: content.encode() if isinstance(content, str) else content for path, content in files.items()}
    assert not any(b"\f" in content for content in files.values())
    Path("zipped", name).write_bytes(b"".join(b"\f%s\n%s" % (path.encode(), content) for path, content in files.items()))


def relations(kind, target):
    kind = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}"
    return f'<Relationships><Relationship Id="r1" Type="{kind}" Target="{target}"/></Relationships>'


WORDS = ["order_id", "item", "tea", "jam", "figs"]


def xlsx_cell(place, value):
    if value in WORDS:
        return f'<c r="{place}" t="s"><v>{WORDS.index(value)}</v></c>'
    return f'<c r="{place}" s="0"><v>{value}</v></c>' if value else ""


cells = "".join(f"<row>{xlsx_cell(f'A{n}', id)}{xlsx_cell(f'B{n}', item)}</row>" for n, (id, item) in enumerate(ROWS, 1))
merges = "".join(f'<mergeCell ref="A{first + 1}:A{last + 1}"/>' for first, last in MERGED)
zipped(
    "orders-xlsx",
    {
        "_rels/.rels": relations("officeDocument", "xl/workbook.xml"),
        "xl/workbook.xml": '<workbook xmlns:r="r"><sheets><sheet name="Sales" r:id="r1"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": relations("worksheet", "worksheets/1.xml"),
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
        "xl/sharedStrings.xml": "<sst>" + "".join(f"<si><t>{word}</t></si>" for word in WORDS) + "</sst>",
        "xl/worksheets/1.xml": f"<worksheet><sheetData>{cells}</sheetData><mergeCells>{merges}</mergeCells></worksheet>",
        "xl/media/logo.png": b"\x89PNG</a><b \xff",
    },
)


def record(kind, data=b""):
    return (bytes([kind]) if kind < 128 else bytes([kind & 127 | 128, kind >> 7])) + bytes([len(data)]) + data


def wide(text):
    return struct.pack("<I", len(text)) + text.encode("utf-16le")


def xlsb_cell(column, value):
    if value in WORDS:
        return record(7, struct.pack("<III", column, 0, WORDS.index(value)) + b"\0")
    return record(5, struct.pack("<IId", column, 0, value)) if value else b""


cells = b"".join(record(0, struct.pack("<I21x", n)) + xlsb_cell(0, id) + xlsb_cell(1, item) for n, (id, item) in enumerate(ROWS))
merges = b"".join(record(0xB0, struct.pack("<4I", first, last, 0, 0)) for first, last in MERGED)
size = record(0x94, struct.pack("<4I", 0, len(ROWS) - 1, 0, 1))
tab = record(0x9C, struct.pack("<II", 0, 1) + wide("r1") + wide("Sales"))
strings = b"".join(record(0x13, b"\0" + wide(word)) for word in WORDS)
zipped(
    "orders-xlsb",
    {
        "_rels/.rels": relations("officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": record(0x83) + record(0x8F) + tab + record(0x90) + record(0x9D, bytes(26)) + record(0x84),
        "xl/_rels/workbook.bin.rels": relations("worksheet", "worksheets/1.bin"),
        "xl/sharedStrings.bin": record(0x9F, struct.pack("<II", len(WORDS), len(WORDS))) + strings + record(0xA0),
        "xl/worksheets/1.bin": record(0x81) + size + record(0x91) + cells + record(0x92) + merges + record(0x82),
    },
)


def ods_cell(row, value):
    if value in WORDS:
        return f"<table:table-cell><text:p>{value}</text:p></table:table-cell>"
    span = dict(MERGED).get(row, row) - row + 1
    number = f'<table:table-cell table:number-rows-spanned="{span}" office:value="{value}"/>'
    return number if value else "<table:covered-table-cell/>"


padding = '<table:table-cell table:number-columns-repeated="16382"/>'
cells = "".join(f"<table:table-row>{ods_cell(n, id)}{ods_cell(n, item)}{padding}</table:table-row>" for n, (id, item) in enumerate(ROWS))
cells += f'<table:table-row table:number-rows-repeated="1048570">{padding}</table:table-row>'
zipped(
    "orders-ods",
    {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "content.xml": f'<office:spreadsheet><table:table table:name="Sales">{cells}</table:table></office:spreadsheet>',
    },
)

zipped(
    "orders-csv",
    {
        "1.csv": "order_id,item\n7,tea\n7,jam\n8,tea\n",
        "2.csv": "item,order_id\nfigs,9\njam,9",
        "__MACOSX/._1.csv": b"\0\5\26\7",
    },
)
