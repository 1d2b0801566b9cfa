//! No file makes reading allocate much more than its limit. This is a program of its own, with one test,
//! because it counts all that the process allocates.

#[path = "read/parts.rs"]
mod parts;

use basketry_base::budget::{Account, Budget, Work};
use basketry_base::error::Code::{self, TooLarge, UnreadableData};
use basketry_formats::read::{self, Layout, Options};
use std::alloc::{GlobalAlloc, Layout as Allocation, System};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const LIMIT: usize = 32 << 20;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[expect(unsafe_code)]
// SAFETY: Every call goes to the system's allocator as it is.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, allocation: Allocation) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(allocation.size(), Relaxed) + allocation.size(), Relaxed);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.alloc(allocation) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, allocation: Allocation, size: usize) -> *mut u8 {
        HELD.fetch_sub(allocation.size(), Relaxed);
        PEAK.fetch_max(HELD.fetch_add(size, Relaxed) + size, Relaxed);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.realloc(pointer, allocation, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, allocation: Allocation) {
        HELD.fetch_sub(allocation.size(), Relaxed);
        // SAFETY: The caller keeps the same contract.
        unsafe { System.dealloc(pointer, allocation) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// The number of transactions, or why there are none.
fn read_within_limit(name: &str, data: &[u8], layout: Option<Layout>) -> Result<usize, Code> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(data).unwrap();
    let (budget, before) = (Budget::new(LIMIT), HELD.load(Relaxed));
    PEAK.store(before, Relaxed);
    let work = Work::new(Account::new(&budget, 0), 1);
    let reading = read::read(&file, &Options { layout, ..Options::default() }, 64 << 20, &work);
    let peak = PEAK.load(Relaxed) - before;
    assert!(peak <= LIMIT, "{name} took {peak} bytes");
    reading.map(|reading| reading.dataset.rows.len()).map_err(|error| error.code())
}

fn seeds() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "../../fuzz/seeds"].iter().collect()
}

/// A seed with the first `old` in it replaced.
fn changed(name: &str, old: &[u8], new: &[u8]) -> Vec<u8> {
    let seed = std::fs::read(seeds().join(name)).unwrap();
    let at = memchr::memmem::find(&seed, old).unwrap_or_else(|| panic!("{name} lacks {old:?}"));
    let bytes = [&seed[..at], new, &seed[at + old.len()..]].concat();
    if name.starts_with("zipped") { parts::zipped(&bytes) } else { bytes }
}

fn crafted_files_are_read_or_refused() {
    let inserted = |name, after: &str, more: String| {
        changed(name, after.as_bytes(), (after.to_owned() + &more).as_bytes())
    };
    let (xlsx, ods) = ("zipped/orders-xlsx", "zipped/orders-ods");
    let full_row = r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell
        table:number-columns-repeated="16000" office:value="1234567890123456789012345678901234567890"/></table:table-row>"#;
    // A version, and a schema of 2^17 groups that each hold the next.
    let footer =
        [&b"\x15\x02\x19\xFC\x80\x80\x08"[..], &b"\x35\x00\x18\x01a\x15\x02\x00".repeat(1 << 17), b"\0"]
            .concat();
    let deep_schema = [&b"PAR1\x15"[..], &footer, &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
    let cases = [
        ("a deep schema", deep_schema, Err(UnreadableData)),
        // After the sizes of blocks and miniblocks comes the count of lengths.
        (
            "2^31 prefixes",
            changed(
                "parquet/orders-prefixes",
                b"\x80\x01\x04\x05\0\0\0\0",
                b"\x80\x01\x04\xFF\xFF\xFF\xFF\x07",
            ),
            Err(UnreadableData),
        ),
        ("many shared strings", inserted(xlsx, "<sst>", "<si><t/></si>".repeat(1 << 20)), Err(TooLarge)),
        ("many styles", inserted(xlsx, "<cellXfs>", "<xf/>".repeat(1 << 19)), Err(TooLarge)),
        (
            "a long comment",
            inserted(xlsx, "<sheetData>", format!("<!--{}-->", "</row>".repeat(4 << 20))),
            Err(TooLarge),
        ),
        ("deep elements", inserted(xlsx, "<sheetData>", "<a>".repeat(8 << 20)), Err(TooLarge)),
        ("a large picture", changed(xlsx, b"PNG", &b"\xFF<a>".repeat(5 << 20)), Ok(3)),
        (
            "a far cell",
            changed(xlsx, b"</sheetData>", br#"<row><c r="A1048576"><v>1</v></c></row></sheetData>"#),
            Ok(3),
        ),
        (
            "a long record",
            changed("zipped/orders-xlsb", b"\x91\x01\0", b"\x91\x01\xFF\xFF\xFF\x7F"),
            Err(UnreadableData),
        ),
        ("repeated rows", inserted(ods, r#""Sales">"#, full_row.to_owned()), Err(TooLarge)),
        (
            "a far xls cell",
            changed("xls/orders", b"\xFD\0\x0A\0\x05\0\x01\0", b"\xFD\0\x0A\0\xFF\xFF\xFF\0"),
            Err(TooLarge),
        ),
        (
            "deep objects",
            format!("{}1{}", r#"{"a":"#.repeat(50_000), "}".repeat(50_000)).repeat(2).into(),
            Err(UnreadableData),
        ),
    ];
    for (name, data, expected) in cases {
        let layout = matches!(name, "repeated rows" | "deep objects").then_some(Layout::Table);
        assert_eq!(read_within_limit(name, &data, layout), expected, "{name}");
    }
}

fn damaged_files_are_read_or_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let large: [&[u8]; 4] = [b"\xFF\xFF\xFF\xFF\x07", b"\xFE\xFF\xFF\x7F", b"\0\0\0\x40", b"9999"];
    for folder in ["parquet", "arrow", "xls", "zipped"] {
        let mut paths: Vec<_> =
            seeds().join(folder).read_dir().unwrap().map(|it| it.unwrap().path()).collect();
        paths.sort();
        for (path, round) in paths.iter().flat_map(|path| (0..300).map(move |round| (path, round))) {
            let mut data = std::fs::read(path).unwrap();
            for _ in 0..random.usize(1..3) {
                let (at, byte) = (random.usize(..data.len()), [random.u8(..)]);
                let new = if random.bool() { &byte } else { large[random.usize(..large.len())] };
                data[at..].iter_mut().zip(new).for_each(|(old, new)| *old = *new);
            }
            let data = if folder == "zipped" { parts::zipped(&data) } else { data };
            _ = read_within_limit(&format!("{path:?} in round {round}"), &data, None);
        }
    }
}

#[test]
fn reading_stays_within_its_limit() {
    // The libraries' panics are caught, and printing their backtraces would take memory of its own.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    crafted_files_are_read_or_refused();
    damaged_files_are_read_or_refused();
}
