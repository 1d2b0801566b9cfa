//! A threshold exactly as the user wrote it. In floating point, 7 of 100 misses 0.07.

/// A decimal number that is not negative.
#[derive(Clone, Debug, Default)]
pub struct Decimal {
    whole: u128,
    fraction: Vec<u8>,
    nearest: f64,
}

impl Decimal {
    /// Reads `0.02`, `2e-2` or `2%`.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        let (text, shift) = text.strip_suffix('%').map_or((text, 0), |text| (text.trim_end(), -2));
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
            return None;
        }
        let significant = digits.trim_start_matches('0');
        let point = i64::from(exponent.parse::<i32>().ok()?) + shift + significant.len() as i64
            - fraction.len() as i64;
        // No ratio of 64-bit counts is this small or this large, so moving the point further changes nothing.
        let point = point.clamp(-300, 30);
        let mut digits = std::iter::repeat_n(0, (-point).max(0) as usize)
            .chain(significant.bytes().map(|digit| digit - b'0'));
        Some(Self {
            whole: (0..point).fold(0, |whole, _| whole * 10 + u128::from(digits.next().unwrap_or(0))),
            fraction: digits.collect(),
            nearest: format!("0.{significant}0e{point}").parse().ok()?,
        })
    }

    pub fn nearest(&self) -> f64 {
        self.nearest
    }

    pub fn is_zero(&self) -> bool {
        self.nearest == 0.0
    }

    /// Whether `numerator / denominator` is at least this.
    #[inline]
    pub fn is_met_by(&self, numerator: u64, denominator: u64) -> bool {
        let (have, need) = (numerator as f64, self.nearest * denominator as f64);
        if (have - need).abs() > have * 1e-12 { have > need } else { self.divide(numerator, denominator) }
    }

    /// Long division, for ratios too close to call in floating point.
    fn divide(&self, numerator: u64, denominator: u64) -> bool {
        let (mut rest, denominator) = (u128::from(numerator), u128::from(denominator));
        for digit in std::iter::once(self.whole).chain(self.fraction.iter().map(|&digit| digit.into())) {
            if rest / denominator != digit {
                return rest / denominator > digit;
            }
            rest = rest % denominator * 10;
        }
        true
    }

    /// The largest total of which `count` is at least this share.
    #[inline]
    pub fn largest_total(&self, count: u32) -> u32 {
        let estimate = f64::from(count) / self.nearest;
        let near = (estimate + 0.5) as u32;
        near - u32::from(!self.is_met_by(count.into(), near.into()))
    }

    /// This times ten to the power of `places`, rounded up, or `i64::MAX` if that is less.
    pub fn scaled_up(&self, places: usize) -> i64 {
        let digit = |at| u128::from(self.fraction.get(at).copied().unwrap_or(0));
        let scaled = (0..places).fold(self.whole, |scaled, at| scaled * 10 + digit(at));
        let has_rest = self.fraction.iter().skip(places).any(|&digit| digit > 0);
        (scaled + u128::from(has_rest)).try_into().unwrap_or(i64::MAX)
    }

    /// The least count, from 1, that is at least this share of `total`. The share is at most 1.
    pub fn of(&self, total: u32) -> u32 {
        let near = (self.nearest * f64::from(total)) as u32;
        (near.saturating_sub(1).max(1)..total)
            .find(|&count| self.is_met_by(count.into(), total.into()))
            .unwrap_or(total.max(1))
    }
}

/// Without needless zeros, so that equal numbers print alike.
impl std::fmt::Display for Decimal {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits: String = self.fraction.iter().map(|digit| char::from(b'0' + digit)).collect();
        match digits.trim_end_matches('0') {
            "" => write!(formatter, "{}", self.whole),
            digits => write!(formatter, "{}.{digits}", self.whole),
        }
    }
}
