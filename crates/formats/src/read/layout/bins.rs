//! Ranges of numbers, and their names.

/// A distinct number, and how many rows have it.
type Counted = (f64, u64);

pub struct Scale {
    /// Each bin's least number and its name, in rising order.
    bins: Vec<(f64, String)>,
}

impl Scale {
    /// The name of the bin that holds `number`.
    pub fn bin(&self, number: f64) -> &str {
        &self.bins[self.bins.partition_point(|(least, _)| *least <= number).saturating_sub(1)].1
    }

    pub fn with_edges(edges: &[f64]) -> Self {
        let bin = |(at, &least): (usize, &f64)| {
            (least, format!("[{least},{})", edges.get(at + 1).unwrap_or(&f64::INFINITY)))
        };
        let below = (f64::NEG_INFINITY, format!("(-inf,{})", edges[0]));
        Self { bins: std::iter::once(below).chain(edges.iter().enumerate().map(bin)).collect() }
    }

    /// The bins that have these names, as [`Self::equal_frequency`] gives them; other names are passed over. A
    /// number that none of them holds gets the bin of its gap, so that no name is ever untrue.
    pub fn named(names: &[String]) -> Self {
        let mut known: Vec<_> = names.iter().filter_map(|name| Some((bounds(name)?, name))).collect();
        known.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0));
        // The least number that no bin holds yet, and how the name of a gap from there starts.
        let (mut bins, mut next, mut opening) = (Vec::new(), f64::NEG_INFINITY, "(-inf".to_owned());
        for ((least, end, holds_end), name) in known {
            if next < least {
                bins.push((next, format!("{opening},{least})")));
            }
            bins.push((least, name.clone()));
            (next, opening) =
                if holds_end { (end.next_up(), format!("({end}")) } else { (end, format!("[{end}")) };
        }
        bins.push((next, format!("{opening},inf)")));
        Self { bins }
    }

    /// About `count` bins with equally many rows each. A number that would fill a bin gets its own, and the
    /// rest share the others: plain quantiles of a column that is mostly 0 would put all of it in one.
    pub fn equal_frequency(numbers: &[Counted], count: usize) -> Self {
        let total = rows(numbers);
        let is_heavy = |number: &Counted| number.1 * count as u64 >= total;
        let mut stretches: Vec<(&[Counted], u64)> =
            numbers.chunk_by(|a, b| !is_heavy(a) && !is_heavy(b)).map(|stretch| (stretch, 1)).collect();
        let sizes: Vec<u64> = stretches.iter().map(|(stretch, _)| rows(stretch)).collect();
        for _ in stretches.len()..count {
            let divisible =
                stretches.iter_mut().zip(&sizes).filter(|((stretch, bins), _)| stretch.len() as u64 > *bins);
            if let Some(((_, bins), _)) = divisible.max_by_key(|((_, bins), size)| *size / *bins) {
                *bins += 1;
            }
        }
        let bins: Vec<_> = stretches.into_iter().flat_map(|(stretch, bins)| divide(stretch, bins)).collect();
        let named = |(at, bin): (usize, &&[Counted])| {
            let (least, most) = (bin[0].0, bin[bin.len() - 1].0);
            match bins.get(at + 1) {
                _ if least == most => (least, least.to_string()),
                Some(next) => (least, format!("[{least},{})", next[0].0)),
                None => (least, format!("[{least},{most}]")),
            }
        };
        Self { bins: bins.iter().enumerate().map(named).collect() }
    }
}

/// The least number of the bin with this name, its end, and whether it holds that too.
fn bounds(name: &str) -> Option<(f64, f64, bool)> {
    let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    let Some(range) = name.strip_prefix('[') else { return number(name).map(|only| (only, only, true)) };
    let (least, end) = range.strip_suffix([')', ']'])?.split_once(',')?;
    Some((number(least)?, number(end)?, range.ends_with(']')))
}

/// Whether this is the name of a bin of several numbers.
pub fn is_range(name: &str) -> bool {
    bounds(name).is_some_and(|(least, end, _)| least < end)
}

fn rows(numbers: &[Counted]) -> u64 {
    numbers.iter().map(|number| number.1).sum()
}

/// Cuts `numbers` into at most `count` runs, each as near as can be to its share of the rows that are left.
fn divide(mut numbers: &[Counted], count: u64) -> Vec<&[Counted]> {
    let (mut runs, mut left) = (Vec::new(), rows(numbers));
    for bins_left in (1..=count).rev() {
        let mut taken = 0;
        let fits = |number: &&Counted| {
            let fits = taken == 0 || (2 * taken + number.1) * bins_left <= 2 * left;
            taken += if fits { number.1 } else { 0 };
            fits
        };
        let len = numbers.iter().take_while(fits).count();
        runs.extend(numbers.split_off(..len).filter(|run| !run.is_empty()));
        left -= taken;
    }
    runs
}
