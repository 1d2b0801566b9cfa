//! Finding the threshold that gives a wanted amount, by trying thresholds from above.

/// Estimates the threshold at which `total` reaches `wanted`, by trying ever lower ones from `highest`.
/// Gives none if `total` gives up, if even `lowest` gives too little, or if the total jumps past `wanted`.
///
/// Totals grow roughly as a power of the threshold, so steps are taken in its logarithm, the depth. Each
/// try aims at a few times the total of the one before, so the last try is most of the cost.
pub fn search_threshold(
    highest: u32,
    lowest: u32,
    wanted: f64,
    mut total: impl FnMut(u32) -> Option<f64>,
) -> Option<u32> {
    let depth = |count: u32| (f64::from(highest + 1) / f64::from(count)).ln();
    let (mut high, mut high_total, mut too_low) = (highest + 1, 1.0f64, 0);
    let mut next_depth = 0.02f64;
    while high > lowest.max(too_low + 1) {
        let count =
            ((f64::from(highest + 1) * (-next_depth).exp()) as u32).clamp(lowest.max(too_low + 1), high - 1);
        let found = total(count)?.max(1.0);
        let slope = (found / high_total).ln().max(0.0) / (depth(count) - depth(high));
        if found > 4.0 * wanted {
            (too_low, next_depth) = (count, depth(high).midpoint(depth(count)));
        } else if found >= wanted / 3.0 && slope > 0.0 {
            return Some((f64::from(count) * (found / wanted).powf(1.0 / slope)).min(high.into()) as u32);
        } else {
            let aim = (0.6 * wanted / found).clamp(2.0, 16.0);
            next_depth = depth(count) + (aim.ln() / slope).min(1.5 * depth(count) + 0.02).min(1.5);
            (high, high_total) = (count, found);
        }
    }
    None
}
