//! Finds the place on a slider's track at which it has a value, by trying places and reading it.
//!
//! A place is a share of the track: 0 at the least value, and 1 at the greatest.

/// A thumb that is held off its middle reaches the ends only a little beyond them.
const OVERSHOOT: f64 = 0.1;
/// After this many tries the scale is taken not to be linear.
const LINEAR_TRIES: usize = 3;
const MOST_TRIES: usize = 20;

#[derive(Debug)]
pub struct Search {
    wanted: f64,
    /// The least and the greatest value, where the slider tells them.
    range: Option<(f64, f64)>,
    /// The value lies between these places.
    bounds: (f64, f64),
    /// Each place that was tried, with the value there.
    tried: Vec<(f64, f64)>,
}

impl Search {
    pub fn new(wanted: f64, range: Option<(f64, f64)>) -> Self {
        let range = range.filter(|(least, most)| least < most);
        Self { wanted, range, bounds: (-OVERSHOOT, 1.0 + OVERSHOOT), tried: Vec::new() }
    }

    /// The place to try next, unless the search is over.
    pub fn guess(&self) -> Option<f64> {
        let (low, high) = self.bounds;
        if self.tried.len() >= MOST_TRIES || self.tried.last().is_some_and(|&(_, value)| value == self.wanted) {
            return None;
        }
        let linear = self.range.filter(|_| self.tried.len() < LINEAR_TRIES).map(|(least, most)| {
            let (place, value) = self.tried.last().copied().unwrap_or((0.0, least));
            place + (self.wanted - value) / (most - least)
        });
        Some(linear.filter(|&place| low < place && place < high).unwrap_or(low.midpoint(high)))
    }

    pub fn learn(&mut self, place: f64, value: f64) {
        self.tried.push((place, value));
        *(if value < self.wanted { &mut self.bounds.0 } else { &mut self.bounds.1 }) = place;
    }

    /// The first of the places that came nearest.
    pub fn best(&self) -> Option<f64> {
        let miss = |value: f64| (value - self.wanted).abs();
        self.tried.iter().min_by(|a, b| miss(a.1).total_cmp(&miss(b.1))).map(|&(place, _)| place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The value that the search ends on, and how many tries it took.
    fn search(wanted: f64, range: Option<(f64, f64)>, scale: fn(f64) -> f64) -> (f64, usize) {
        let value_at = |place: f64| scale(place.clamp(0.0, 1.0)).round();
        let mut search = Search::new(wanted, range);
        while let Some(place) = search.guess() {
            search.learn(place, value_at(place));
        }
        (value_at(search.best().unwrap()), search.tried.len())
    }

    #[test]
    fn a_linear_slider_takes_one_try() {
        assert_eq!(search(70.0, Some((20.0, 120.0)), |place| 20.0 + place * 100.0), (70.0, 1));
    }

    #[test]
    fn a_curved_or_unknown_scale_is_searched() {
        assert_eq!(search(30.0, Some((1.0, 1000.0)), |place| 1000_f64.powf(place)).0, 30.0);
        assert_eq!(search(412.0, None, |place| place * 500.0).0, 412.0);
    }

    #[test]
    fn a_value_out_of_reach_gives_the_nearest() {
        assert_eq!(search(72.0, Some((0.0, 100.0)), |place| (place * 10.0).round() * 10.0).0, 70.0);
        assert_eq!(search(900.0, Some((0.0, 100.0)), |place| place * 100.0).0, 100.0);
    }
}
