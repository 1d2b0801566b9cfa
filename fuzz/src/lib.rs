//! What the fuzz targets share. From the project's root, for a target such as `guess`:
//!
//! ```sh
//! mkdir -p fuzz/corpus/guess
//! cargo fuzz run -s none guess fuzz/corpus/guess fuzz/seeds/guess -- \
//!     -max_total_time=120 -timeout=5 -malloc_limit_mb=80 -rss_limit_mb=400
//! ```

use basketry_base::budget::{Account, Budget, Work};
use basketry_engine::dataset::Dataset;
use basketry_formats::read::{self, Options, Reading};
use std::io::Write;
use std::sync::Once;

/// Each transaction's names, in byte order.
pub fn rows(dataset: &Dataset) -> Vec<Vec<&str>> {
    let names = |row: &[u32]| {
        let mut names: Vec<_> = row.iter().map(|&item| dataset.names.get(item as usize)).collect();
        names.sort_unstable();
        names
    };
    dataset.rows.iter().map(names).collect()
}

pub fn read(data: &[u8], options: &Options) -> Option<Reading> {
    let mut file = tempfile::tempfile().unwrap();
    file.write_all(data).unwrap();
    read::read(&file, options, 1 << 20, &Work::new(Account::new(&Budget::new(64 << 20), 0), 1)).ok()
}

/// The libraries may panic on a damaged file. `read` catches that, but libFuzzer would stop at once.
/// A panic in our own code, and one that is not caught, still stop it.
fn allow_library_panics() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let abort = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let is_ours = |file: &str| file.contains("crates/") || file.starts_with("src/");
            if panic.location().is_none_or(|location| is_ours(location.file())) {
                abort(panic);
            }
        }));
    });
}

/// Any data is refused, or else gives a sound dataset that its `read_as` gives again.
pub fn check(data: &[u8]) {
    allow_library_panics();
    let Some(Reading { dataset, report }) = read(data, &Options::default()) else { return };
    assert!(dataset.names.iter().is_sorted_by(|a, b| a < b));
    assert!(dataset.counts.iter().all(|&count| count > 0));
    assert_eq!(dataset.counts.iter().sum::<u32>() as usize, dataset.rows.occurrences());
    assert!(rows(&dataset).iter().all(|row| row.is_sorted_by(|a, b| a < b)));
    let again = read(data, &report.read_as).unwrap_or_else(|| panic!("{:?} was refused", report.read_as));
    assert_eq!(rows(&again.dataset), rows(&dataset), "{:?}", report.read_as);
    assert_eq!(again.report.read_as, report.read_as);
}
