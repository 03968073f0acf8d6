//! The range of coordinates for which the guarantees hold.

use super::Vec3;

/// The largest magnitude of a coordinate. Products of six of them still fit an `f64`.
pub(crate) const LIMIT: f64 = f32::MAX as f64;

impl Vec3 {
    /// Whether every coordinate is a number within the limit.
    #[inline(always)]
    pub(crate) fn in_range(self) -> bool {
        self.abs().at_most(Self::all(LIMIT))
    }

    /// What is wrong with a vector that is out of range.
    #[cold]
    pub(crate) fn fault(self) -> String {
        let axis = (0..3).find(|&axis| !Self::all(self[axis]).in_range()).unwrap_or(0);
        format!("{} = {:e}, {RULE}", ["x", "y", "z"][axis], self[axis])
    }
}

pub(crate) const RULE: &str = "but coordinates must be finite and within ±3.4e38";
