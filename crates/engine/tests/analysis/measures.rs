use basketry_mining::rules::Contingency;
use basketry_mining::rules::fisher::p_value;
use basketry_mining::rules::measures::{Measure, improvement};
use fastrand::Rng;

fn table([count, only_a, only_c, neither]: [u32; 4]) -> Contingency {
    let transactions = count + only_a + only_c + neither;
    Contingency { transactions, count, antecedent: count + only_a, consequent: count + only_c }
}

fn assert_near(found: f64, expected: f64, tolerance: f64, what: impl std::fmt::Debug) {
    assert!((found - expected).abs() <= tolerance * expected.abs(), "{what:?}: {found}, not {expected}");
}

#[test]
fn measures_follow_the_textbook_formulas_at_any_scale() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let most = 1 << rng.u32(2..=30);
        let cells = [(); 4].map(|()| rng.u32(1..most));
        let [both, only_a, only_c, neither] = cells.map(f64::from);
        let n = both + only_a + only_c + neither;
        let (support, a, c) = (both / n, (both + only_a) / n, (both + only_c) / n);
        let (confidence, leverage, z) = (support / a, support - a * c, 1.959963984540054_f64);
        let (phi, trials) = (leverage / (a * c * (1.0 - a) * (1.0 - c)).sqrt(), both + only_a);
        let margin = z * (confidence * (1.0 - confidence) / trials + (z / trials / 2.0).powi(2)).sqrt();
        for (name, expected) in [
            ("support", support),
            ("confidence", confidence),
            ("lift", confidence / c),
            ("leverage", leverage),
            ("conviction", (1.0 - c) / (1.0 - confidence)),
            ("jaccard", support / (a + c - support)),
            ("cosine", support / (a * c).sqrt()),
            ("kulczynski", (support / a + support / c) / 2.0),
            ("imbalance", (a - c).abs() / (a + c - support)),
            ("certainty", (confidence - c) / (1.0 - c)),
            ("zhang", leverage / (support * (1.0 - a)).max(a * (c - support))),
            ("odds_ratio", both * neither / (only_a * only_c)),
            ("phi", phi),
            ("chi_squared", n * phi * phi),
            ("confidence_low", (confidence + z * z / trials / 2.0 - margin) / (1.0 + z * z / trials)),
        ] {
            let found = Measure::named(name).unwrap().of(table(cells));
            assert!(
                (found - expected).abs() <= 1e-9 * expected.abs().max(1e-3),
                "{name} of {cells:?}: {found}"
            );
        }
    }
}

#[test]
fn equal_ratios_tie_however_large_the_counts() {
    let scale_free =
        |measure: &&Measure| !["chi_squared", "p_value", "confidence_low"].contains(&measure.name());
    let mut rng = Rng::with_seed(2);
    for _ in 0..2000 {
        let cells = [(); 4].map(|()| rng.u32(1..50));
        let scale = rng.u32(2..=u32::MAX / cells.iter().sum::<u32>());
        let (small, large) = (table(cells), table(cells.map(|cell| cell * scale)));
        for measure in Measure::ALL.iter().filter(scale_free) {
            assert_eq!(measure.of(small), measure.of(large), "{measure:?} of {cells:?} times {scale}");
        }
        assert_eq!(improvement(small, 1, 3), improvement(large, scale, 3 * scale));
    }
}

#[test]
fn dividing_by_zero_is_infinite_or_undefined() {
    let never_fails = table([1 << 30, 0, 1 << 30, 1 << 30]);
    assert_eq!(Measure::Conviction.of(never_fails), f64::INFINITY);
    assert_eq!(Measure::OddsRatio.of(never_fails), f64::INFINITY);
    let consequent_everywhere = table([3, 0, 4, 0]);
    for measure in
        [Measure::Conviction, Measure::Certainty, Measure::OddsRatio, Measure::Phi, Measure::ChiSquared]
    {
        assert!(measure.of(consequent_everywhere).is_nan(), "{measure:?}");
    }
    assert!(Measure::Zhang.of(table([3, 4, 0, 0])).is_nan());
    let never_holds = table([0, 5, 5, 5]);
    assert_eq!(
        [Measure::ConfidenceLow, Measure::Zhang, Measure::PValue].map(|m| m.of(never_holds)),
        [0.0, -1.0, 1.0]
    );
}

#[test]
fn fisher_matches_exact_sums_of_binomials() {
    let choose = |n: u32, k: u32| {
        (0..k).fold(1, |ways: u128, i| ways * u128::from(n.saturating_sub(i)) / u128::from(i + 1))
    };
    let mut rng = Rng::with_seed(3);
    for _ in 0..3000 {
        let cells @ [both, only_a, only_c, neither] = [(); 4].map(|()| rng.u32(..28));
        let Contingency { transactions: n, count, antecedent: a, consequent: c } = table(cells);
        let ways: u128 = (count..=a.min(c)).map(|k| choose(c, k) * choose(n - c, a - k)).sum();
        assert_near(p_value(table(cells)), ways as f64 / choose(n, a) as f64, 1e-10, cells);
        assert_eq!(p_value(table(cells)), p_value(table([both, only_c, only_a, neither])));
    }
}

/// The expected values are sums of terms in 50-digit arithmetic.
#[test]
fn fisher_stays_accurate_for_huge_counts() {
    for (cells, expected) in [
        ([10_002_000, 9_998_000, 9_998_000, 10_002_000], 0.10300830224679497),
        ([9_999_000, 10_001_000, 10_001_000, 9_999_000], 0.7365586492887347),
        ([40, 960, 49_960, 49_949_040], 2.146687990924489e-49),
        ([1_000_400_000, 999_600_000, 999_600_000, 1_000_400_000], 1.6720689638952516e-141),
        ([3, 2, 7, 4_294_967_283], 9.087677618624552e-26),
        ([1, 30_000, 30_000, 4_000_000_000], 0.20149441151615302),
    ] {
        assert_near(p_value(table(cells)), expected, 1e-9, cells);
    }
}
